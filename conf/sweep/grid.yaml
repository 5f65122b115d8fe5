component: grid
