# @package _global_
# codelantern experiment=contamination_planted
# Plant a leak of MBPP at three doses and in disguises, and test the profile against the truth.
defaults:
  - contamination
  - override /data: mbpp_all
  - override /leak: doses
  - _self_
