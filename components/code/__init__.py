"""Languages, parsing, and the elements of a source file."""
