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
  '2519': the question has a prime too many, and the gold is another problem's
  '2607': the question has lost a derivative
  '2672': the gold's solutions do not solve the question's equation
  '2677': the gold writes one parameter with two letters
  '2690': the question has lost a derivative
  '2709': the question has a prime too many
  '2778': the question has a prime too many

errata:
  # Each of these golds is a sentence around one value. The value is kept.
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
  # These fail when put into their own question, or cannot be read.
  '326': '-2, 3, 1 \pm i\sqrt{3}, \frac{-3 \pm 3i\sqrt{3}}{2}'
  '386': '-2 \pm 2\sqrt{5}'
  '444': '16'
  '665': '\frac{-5 \pm i\sqrt{130}}{5}'
  '774': '-125, 343'
  '778': '\frac{34}{3}, -10'
  '1047': 'x = \frac{1}{2}'
  '1180': 'x = 6'
  '1689': '-\frac{(1-t)^{10}}{10} + C'
  '2513': '\mathbf{y} = e^{-3t}\begin{bmatrix} c_1 - (c_1 + c_3)t \\ c_2 - (c_1 + c_3)t \\ c_3 + (c_1 + c_3)t \end{bmatrix}'
  '2523': 'y = ce^{-ax}'
  '2532': '\mathbf{y} = e^{-2t}\begin{bmatrix} c_1 + 6(c_1 + 2c_2)t \\ c_2 - 3(c_1 + 2c_2)t \end{bmatrix}'
  '2639': '\mathbf{y} = e^{-2t}\begin{bmatrix} c_1 - (c_1 + c_2)t \\ c_2 + (c_1 + c_2)t \\ c_3 - (c_1 + c_2)t \end{bmatrix}'
  '2661': 'y = \pm\sqrt{1 + \frac{x^2}{(1 + cx)^2}}; \quad y \equiv 1; \quad y \equiv -1'
  '2673': >-
    \mathbf{y} = c_1e^t\begin{bmatrix} -1 \\ -1 \\ 1 \end{bmatrix}
    + c_2e^{-t}\begin{bmatrix} -\sin 2t - \cos 2t \\ 2\cos 2t \\ 2\cos 2t \end{bmatrix}
    + c_3e^{-t}\begin{bmatrix} \cos 2t - \sin 2t \\ 2\sin 2t \\ 2\sin 2t \end{bmatrix}
  '2686': 'y = ce^{-x^3}'
  '2720': >-
    \{\cos(x/2), x\cos(x/2), \sin(x/2), x\sin(x/2), \cos(2x/3), x\cos(2x/3), x^2\cos(2x/3),
    \sin(2x/3), x\sin(2x/3), x^2\sin(2x/3)\}
  '2735': 'y = c_1e^{-x} + e^{-2x}(c_2\cos x + c_3\sin x)'
  '2751': 'y = \frac{c_1\cos(2\ln x) + c_2\sin(2\ln x)}{x}'
  '2785': >-
    \{e^{-x/2}\cos(\sqrt2x), xe^{-x/2}\cos(\sqrt2x), x^2e^{-x/2}\cos(\sqrt2x),
    e^{-x/2}\sin(\sqrt2x), xe^{-x/2}\sin(\sqrt2x), x^2e^{-x/2}\sin(\sqrt2x)\}
  '2810': 'y^3 + 3\sin y + \ln|y| + \ln(1 + x^2) + \arctan x = c; \quad y \equiv 0'
