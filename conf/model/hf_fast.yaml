# A Hugging Face model, in bfloat16 on a GPU that has it, and in float32 on a CPU.
component: hf
dtype: auto
