"""Training a model on gaps to fill or on whole texts: full tuning, LoRA and QLoRA."""
