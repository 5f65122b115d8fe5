# Train on several CUDA GPUs of one machine, with DDP.
component: lightning
accelerator: gpu
devices: 2
precision: bf16-mixed
