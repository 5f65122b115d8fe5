# wandb sweep examples/wandb_sweep.yaml, and then the `wandb agent` command that it prints.
name: audit-exposure
project: codelantern
program: codelantern
method: grid
parameters:
  study.exposure:
    values: [0, 1, 4, 16]
  seed:
    values: [0, 1, 2]
command:
  - ${env}
  - ${program}
  - experiment=audit
  - logger=wandb
  - logger.mode=online
  - ${args_no_hyphens}
