component: comment_ratio
