mathgate: 1
description: 1,319 word problems from primary school.
credit: Cobbe et al., OpenAI
licence: MIT

dataset:
  url: https://raw.githubusercontent.com/openai/grade-school-math/3101c7d5072418e28b9008a6636bde82a006892c/grade_school_math/data/test.jsonl
  sha256: 3730d312f6e3440559ace48831e51066acaca737f6eabec99bccb9e4b3c39d14
  size: 749738
examples:
  url: https://raw.githubusercontent.com/openai/grade-school-math/3101c7d5072418e28b9008a6636bde82a006892c/grade_school_math/data/train.jsonl
  sha256: 17f347dc51477c50d4efb83959dbb7c56297aba886e5544ee2aaed3024813465
  size: 4166206

# With --api completions --shots 5, the request of vLLM's GSM8K test. SGLang's has the same format and stops.
completions:
  prompt: |-
    Question: {{ question }}
    Answer:
  stop: [Question, 'Assistant:', <|separator|>]
  max_tokens: 256
