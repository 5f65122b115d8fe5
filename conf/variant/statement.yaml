component: statement
