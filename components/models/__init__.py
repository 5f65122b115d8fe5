"""Language-model back ends and their training."""
