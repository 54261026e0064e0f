mathgate: 1
description: The integrals that Cleo answered. First make the data with `mathgate cleo fetch`, `build` and `validate`.
credit: Cleo and the other authors on Mathematics Stack Exchange
licence: CC BY-SA

kind: integral
tracks: [full_question, integral_only]
# The posts can be edited, so there is no file to pin. The report holds a checksum of the items.
dataset:
  path: data/processed/cleo_bench.jsonl
  optional: true
