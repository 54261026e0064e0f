mathgate: 1
description: 500 competition problems from the test set of MATH.
credit: Hendrycks et al.; split by Lightman et al.
licence: MIT

dataset:
  url: https://raw.githubusercontent.com/hkust-nlp/simpleRL-reason/cf1c7858bfc145a27aa733e75d930d34f0d318a6/examples/simplelr_math_eval/data/math500/test.jsonl
  sha256: 35dc41080a3680858b27fa7e0533d2d547825316fc5dafe5d316f4ccc5a06132
  size: 446564
breakdown: [subject, level]
