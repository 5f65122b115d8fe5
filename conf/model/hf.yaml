component: hf
