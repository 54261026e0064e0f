mathgate: 1
description: 32 multiple-choice questions from the SAT.
credit: College Board
licence: copyright of the College Board; no open licence

dataset:
  url: https://raw.githubusercontent.com/QwenLM/Qwen2.5-Math/a45202bd16f1ec06f433442dc1152d0074773465/evaluation/data/sat_math/test.jsonl
  sha256: 96720a1dc496ea72f80db55250290cf9c48e95b657ac2183b7deb1dc4627351f
  size: 14128

prompt: |-
  {{ question }}

  Reason step by step, and put the letter of your choice in \boxed{}.
