# All 974 tasks of MBPP, of every split.
component: mbpp
split: all
