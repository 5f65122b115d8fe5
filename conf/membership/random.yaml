component: random
