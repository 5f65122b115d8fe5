component: likelihood
