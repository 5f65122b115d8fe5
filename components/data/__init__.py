"""Readers for the inputs of a study."""
