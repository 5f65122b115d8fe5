component: one
