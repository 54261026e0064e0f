mathgate: 1
description: 146 problems, scored on the form of the answer, the answer, and the steps that lead to it.
credit: Arnav Sharma, Drishti Sharma and Ahmed Wez
licence: MIT

dataset:
  url: https://raw.githubusercontent.com/ArnavSharma938/SYNTEXIS/1c80d50/data/dataset.json
  sha256: 94ec578ce6871000e469cbae78ee61607da732e2d88aadd186840c5a7a14552f
  size: 78503

seed: 42
max_tokens: 1024
metrics: [fsr, faa, pss]

prompt:
  system: >-
    Solve the mathematics problem by rigorous deduction, one step to a paragraph, with no small talk.
    End with the final answer in \boxed{}.
  user: |-
    {% set shapes = {
      "number": "one exact number, such as 12, 3/4 or 2 pi",
      "integer": "one whole number",
      "expr": "one expression, simplified",
      "set": "a set, with its members between braces",
      "interval": "an interval, or a union of intervals",
      "bool": "True or False",
      "string": "your conclusion, in as few words as will do",
    } %}
    {{ question }}
    {% if "[Final-format]" not in question and metadata.get("answer_type") in shapes %}
    [Final-format]: In the box, write {{ shapes[answer_type] }}.
    {% endif %}

# Golds that mathematics cannot hold a reply to (model-labelled). A mismatch there is unresolved, for --mg-judge.
flagged:
  Graduate-Algebra-Group-Homomorphism-Kernel: prose
  Graduate-Algebra-Isomorphism-Theorems-2024: prose
  Graduate-Algebra-Normal-Subgroups-2024: prose
  Graduate-Algebra-Ring-Theory-2024: prose
  Graduate-Algebra-Sylow-Theorems-2024: prose
  Graduate-Analysis-Compactness-2024: prose
  Graduate-Analysis-Metric-Spaces-2024: prose
  Graduate-Analysis-Pointwise-Convergence-2024: prose
  Graduate-Analysis-Sequence-Convergence-2024: prose
  Graduate-Analysis-Uniform-Convergence: prose
  Graduate-Topology-Axiom-Proof: prose
  Graduate-Topology-Hausdorff-Spaces-2024: prose
  Graduate-Topology-Homeomorphism-2024: prose
  Graduate-Topology-Quotient-Spaces-2024: prose
  Logic-Construction-FSA-2024: prose
  Logic-Construction-Graph-Properties-2024: prose
  Logic-Construction-Tiling-Puzzle-2024: prose
  Logic-Puzzle-Knights-Knaves-Advanced-2024: prose
  Logic-Puzzle-Smith-Jones-Robinson-2024: prose
  Logic-Puzzle-Truth-Tellers-2024: prose
  Smullyan-Style-Knights-And-Knaves-Unique-Solution: prose
  Logic-Construction-Latin-Square-Variant: one of several right answers
  Logic-Construction-XO-Grid-2024: one of several right answers
  Logic-Puzzle-Number-Placement-2024: one of several right answers
  Logic-Puzzle-Card-Deduction-2024: the question is ill-posed
  Putnam-Style-Functional-Equation-2024: right only for continuous functions
