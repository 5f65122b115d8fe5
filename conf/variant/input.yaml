component: input
