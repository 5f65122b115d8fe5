component: wandb
