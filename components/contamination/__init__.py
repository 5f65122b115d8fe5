"""The contamination profile: has a model seen a benchmark, and what would it score if not?"""
