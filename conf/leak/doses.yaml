# A leak of 60 of 150 tasks: at 1, 4 and 16 copies, and in disguises.
component: planted
