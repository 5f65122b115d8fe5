component: edit
