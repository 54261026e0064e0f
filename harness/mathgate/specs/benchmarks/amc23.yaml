mathgate: 1
description: 40 problems of AMC 12 2023, each sampled 8 times.
credit: Mathematical Association of America
licence: copyright of the MAA; no open licence

dataset:
  url: https://raw.githubusercontent.com/QwenLM/Qwen2.5-Math/a45202bd16f1ec06f433442dc1152d0074773465/evaluation/data/amc23/test.jsonl
  sha256: 43707e1ca784602d8479de24ee8ce36609dbebc46dd152b0b12a46611aa898a4
  size: 27631

# One problem is worth over 2 points, so the score is a mean over samples. They are drawn at temperature 0.7.
repeats: 8
