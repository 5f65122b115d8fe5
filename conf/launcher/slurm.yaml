component: slurm
