component: xgboost
