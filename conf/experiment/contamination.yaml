# @package _global_
# codelantern experiment=contamination data=humaneval model.name=MODEL
# Find whether a model has seen a benchmark, and estimate its score if it had not.
defaults:
  - /data: problems
  - /model: hf_fast
  - /model@reference: hf_fast
  - /sandbox: local
  - /signal@likelihood: likelihood
  - /signal@ratio: ratio
  - /signal@recall: recall
  - /signal@recitation: recitation
  - /signal@occurrence: occurrence
  - /variant@other_names: names
  - /variant@other_examples: examples
  - /variant@reworded: statement
  - /variant@new_input: input
  # These three are used only if no model is named.
  - /leak: small
  - /tuning: full_documents
  - /trainer: cpu_fast

study:
  component: contamination
