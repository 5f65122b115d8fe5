component: examples
