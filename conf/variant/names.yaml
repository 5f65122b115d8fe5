component: names
