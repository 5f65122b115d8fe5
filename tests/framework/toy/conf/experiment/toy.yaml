# @package _global_
model:
  component: counting
study:
  component: toy
