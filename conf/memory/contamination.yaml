# codelantern experiment=bench memory=contamination data.path=BANK memory.controls=FILE
defaults:
  - /model@_global_.reference: hf
  - /signal@_global_.likelihood: likelihood
  - /signal@_global_.ratio: ratio
  - /signal@_global_.recall: recall
  - /signal@_global_.recitation: recitation

component: contamination
