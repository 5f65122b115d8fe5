# Train with DDP in two CPU processes, to try it without a GPU.
component: lightning
devices: 2
