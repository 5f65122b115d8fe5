component: all
