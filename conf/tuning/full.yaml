component: full
