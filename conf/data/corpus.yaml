component: corpus
