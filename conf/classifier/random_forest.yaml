component: random_forest
