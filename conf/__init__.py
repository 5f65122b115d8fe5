"""The Hydra configs that ship with Codelantern."""
