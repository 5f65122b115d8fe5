# Train in one process on the CPU.
component: lightning
