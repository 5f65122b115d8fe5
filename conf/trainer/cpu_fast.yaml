# Train on the CPU, in mixed precision if it has bfloat16 instructions.
component: lightning
precision: auto
