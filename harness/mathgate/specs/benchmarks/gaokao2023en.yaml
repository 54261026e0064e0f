mathgate: 1
description: 385 examination problems of 2023, from the Gaokao, AMC and ACT, in English.
credit: Liao et al.
licence: none is stated beside the pinned file

dataset:
  url: https://raw.githubusercontent.com/QwenLM/Qwen2.5-Math/a45202bd16f1ec06f433442dc1152d0074773465/evaluation/data/gaokao2023en/test.jsonl
  sha256: 654d8f49bdb86f578c171dbc0dd8f4d9f1bf3d7a7438f60359fda7d643df4951
  size: 139740

exclude:
  HMMT2023General_9: the gold is empty as published
  052023SATS4_11: the gold is empty as published

errata:
  PurpleMeet2023_16: 145  # the heading of its solution has run into the gold
