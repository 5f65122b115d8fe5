component: occurrence
