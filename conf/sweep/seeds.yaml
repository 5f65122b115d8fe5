# codelantern experiment=audit sweep=seeds
# Seeds 0 to 9 of any experiment.
component: grid
params:
  seed: range(10)
