mathgate: 1
description: 1,000 short arithmetic word problems, varied to defeat shallow reading.
credit: Patel et al.
licence: MIT

dataset:
  url: https://raw.githubusercontent.com/QwenLM/Qwen2.5-Math/a45202bd16f1ec06f433442dc1152d0074773465/evaluation/data/svamp/test.jsonl
  sha256: d0826ff1264f3860e46fc4e71db9e31d2d188960db87090e22677f9493e67a0d
  size: 280029
