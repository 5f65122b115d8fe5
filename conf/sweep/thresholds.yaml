# codelantern experiment=audit sweep=thresholds
# For the audit: five thresholds by three classifiers, on one model and one set of its answers.
component: grid
params:
  matcher.threshold: [20, 40, 60, 80, 100]
  classifier: [random_forest, svm, xgboost]
