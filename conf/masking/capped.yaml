# Hide every occurrence of a name, for at most 32 seeded elements of each file.
component: all
cap: 32
