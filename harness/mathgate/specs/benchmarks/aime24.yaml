mathgate: 1
description: The 30 problems of AIME 2024, each sampled 8 times.
credit: Mathematical Association of America
licence: copyright of the MAA; no open licence

dataset:
  url: https://raw.githubusercontent.com/QwenLM/Qwen2.5-Math/a45202bd16f1ec06f433442dc1152d0074773465/evaluation/data/aime24/test.jsonl
  sha256: af2b8bd2aa911b6333ad0df32f3ca05c7ae8ed10f1731f4372c8ae26990bf7ac
  size: 156944

# One problem is worth over 3 points, so the score is a mean over samples. They are drawn at temperature 0.7.
repeats: 8
