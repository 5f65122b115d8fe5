component: optuna
