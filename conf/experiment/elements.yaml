# @package _global_
# codelantern experiment=elements
# List the names, strings, comments and docstrings that an audit would mask. Needs no model.
defaults:
  - /data: corpus
  - /masking: one

study:
  component: elements
