mathgate: 1
description: 2,818 exercises from nine college textbooks.
credit: Tang et al., and the textbooks' authors
licence: each book's own, named in its rows; some forbid commercial use

dataset:
  url: https://raw.githubusercontent.com/QwenLM/Qwen2.5-Math/a45202bd16f1ec06f433442dc1152d0074773465/evaluation/data/college_math/test.jsonl
  sha256: 91131bc4a355b884fc63ef7c4f048c35adb030004a4cb07b1475698f120aa4a6
  size: 1188309
breakdown: [data_topic]

# Model-labelled. The ids are the rows' positions.
exclude:
  '282': the gold is in a shorthand that no reply would use
  '298': the question does not say how the angles are related
  '320': the gold is in a shorthand that no reply would use
  '429': the gold is in a shorthand that no reply would use
  '522': the gold is in a shorthand that no reply would use
  '576': the gold is in a shorthand that no reply would use
  '1012': the gold is prose that answers several questions
  '1182': the gold is prose that answers several questions
  '1191': the gold is prose that answers several questions
  '1441': the gold is prose that answers several questions
  '1632': the gold describes a curve in words
  '1644': the gold is prose that answers several questions
  '1674': the gold describes a curve in words
  '1710': the gold describes a curve in words
  '1731': the gold is prose that answers several questions
  '1737': the gold describes a curve in words
  '1757': the gold is a family of angles, partly in words
  '1873': the gold is a family of angles, partly in words
  '1911': the gold describes a curve in words
  '1968': the gold describes a curve in words
  '1992': the gold is a family of angles, partly in words
  '2052': the gold is prose, with no single value
  '2169': the gold is prose that answers several questions
  '2185': the gold is prose that answers several questions
  '2216': the gold is prose, with no single value
  '2234': the gold is prose that answers several questions
  '2327': the gold is prose, with no single value
  '2385': the gold is prose that answers several questions
  '2407': the gold is a piece of working
  '2410': the gold answers only one of two questions
  '2456': the gold is prose that answers several questions

# Each of these golds is a sentence around one value. The value is kept.
errata:
  '1035': '10 \cos(5^{\circ}) \approx 9.962'
  '1086': '\frac{4}{\cos(12^{\circ})} \approx 4.089'
  '1139': '\frac{117.42}{\sin(59^{\circ})} \approx 136.99'
  '1338': '12.25'
  '1415': '10 \sin(5^{\circ}) \approx 0.872'
  '2278': 'x - 2y - 3z + 2w = 0'
  '2295': '\begin{bmatrix} 0 & 6 & 0 \\ 2 & -2 & 2 \end{bmatrix}'
  '2311': '\begin{bmatrix} -2 \\ 5 \\ 2 \end{bmatrix}'
  '2334': '\begin{bmatrix} 1 \\ 3 \\ -2 \\ 4 \end{bmatrix}'
  '2369': '2x + 3y - z = 0'
