# @package _global_
# codelantern --config-dir examples/plugin/conf --plugin examples/plugin/word_overlap.py experiment=word_audit
# The audit, with answers matched by their words.
defaults:
  - audit
  - override /matcher: most_words
  - override /classifier: svm
  - _self_
