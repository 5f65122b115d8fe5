component: none
