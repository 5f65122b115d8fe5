# Every experiment starts from this file. Components add their own keys, from their signatures.
defaults:
  - _self_
  - logger: none
  - launcher: basic
  - sweep: grid
  - experiment: null

seed: 0
threads: null    # every available core; the number is saved with the run
run_dir: null    # outputs/<experiment>-<config hash>
cache_dir: null  # ~/.cache/codelantern
