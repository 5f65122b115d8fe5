component: basic
