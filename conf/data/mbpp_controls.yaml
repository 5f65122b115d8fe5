component: mbpp_controls
