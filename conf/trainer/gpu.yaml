# Train on one CUDA GPU, in mixed precision.
component: lightning
accelerator: gpu
precision: bf16-mixed
