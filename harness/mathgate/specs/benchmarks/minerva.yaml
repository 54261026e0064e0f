mathgate: 1
description: 272 problems from university courses in science and engineering.
credit: Lewkowycz et al.; MIT OpenCourseWare
licence: CC BY-NC-SA 4.0, as MIT OpenCourseWare is

dataset:
  url: https://raw.githubusercontent.com/QwenLM/Qwen2.5-Math/a45202bd16f1ec06f433442dc1152d0074773465/evaluation/data/minerva_math/test.jsonl
  sha256: 0e656b430d3a0a1dab6aa853f453ba3805e28e2cabe4fc72486a897cc09d8ba2
  size: 247267
