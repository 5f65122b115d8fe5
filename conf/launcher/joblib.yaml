component: joblib
