mathgate: 1
description: 675 olympiad problems in English, with no figures and a final answer.
credit: He et al.
licence: that of OpenBMB/OlympiadBench; the problems belong to their competitions

dataset:
  url: https://raw.githubusercontent.com/QwenLM/Qwen2.5-Math/a45202bd16f1ec06f433442dc1152d0074773465/evaluation/data/olympiadbench/test.jsonl
  sha256: bb8c1e38a16ea9eacb77530315a674d883f267fbff79183effc53681b4fcc416
  size: 1493870
breakdown: [subfield]

errata:
  '2045': (0, 4]  # the gold has lost the sign between t and its interval
