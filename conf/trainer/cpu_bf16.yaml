# Train on the CPU in mixed precision. That is quick where it has bfloat16 instructions.
component: lightning
precision: bf16-mixed
