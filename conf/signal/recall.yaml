component: recall
