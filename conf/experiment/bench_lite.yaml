# @package _global_
# codelantern experiment=bench_lite model.name=MODEL
# The full search for where a model fails, on a bank of challenges and with no analysers.
defaults:
  - /data: problems
  - /sandbox: local
  - /model: smollm2_360m_instruct
  - /tree: td
  - /policy: ucb
  - /reward@reward1: success
  - /reward@reward2: struggle
  - /phase@phase1: mapping
  - /phase@phase2: discovery
  - /phase@phase3: variation
  - /agent@designer: designer
  - /agent@tester: tester
  - /agent@solver: solver
  - /agent@fixer: fixer
  - /agent@validator: validator
  - /agent@error_analyser: error_analyser
  - /agent@pattern_analyser: pattern_analyser
  - /model@designer_model: null
  - /model@tester_model: null
  - /model@fixer_model: null
  - /model@analyst_model: null
  - /model@validator_model: null
  - /model@error_model: null
  - /model@pattern_model: null
  - /memory: null

study:
  component: bench
