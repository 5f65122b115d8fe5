component: ratio
