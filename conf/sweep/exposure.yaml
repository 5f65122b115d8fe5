# codelantern experiment=audit sweep=exposure launcher=joblib
# For the audit: how AUC grows with passes over the members, for both kinds of training span.
component: grid
params:
  study.spans: [elements, random]
  study.exposure: [0, 1, 4, 16]
  seed: [0, 1, 2]
