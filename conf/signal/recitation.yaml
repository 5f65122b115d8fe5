component: recitation
