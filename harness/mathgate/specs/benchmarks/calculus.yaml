mathgate: 1
description: 66 fresh problems of calculus and linear algebra, from 22 templates. Each answer is put into its problem.
credit: mathgate
licence: MIT

# Model-written. Each `answer` is one right answer of many: `lint` checks it, and the report shows it.
variants: 3

items:
  - id: by-parts
    tags: [antiderivatives]
    question: Find $\int (<<a>>x + <<b>>)e^{<<k>>x}\,dx$.
    variables: {a: 2..9, b: 1..9, k: 2..7}
    check: {antiderivative: '(<<a>>x + <<b>>)e^{<<k>>x}'}
    answer: (<<a/k>>x + <<b/k - a/k^2>>)e^{<<k>>x} + C
  - id: damped-wave
    tags: [antiderivatives]
    question: Find $\int e^{-<<a>>x}\cos(<<b>>x)\,dx$.
    variables: {a: 2..9, b: 2..9}
    check: {antiderivative: 'e^{-<<a>>x}\cos(<<b>>x)'}
    answer: \frac{e^{-<<a>>x}(<<b>>\sin(<<b>>x) - <<a>>\cos(<<b>>x))}{<<a^2 + b^2>>} + C
  - id: partial-fractions
    tags: [antiderivatives]
    question: Find $\int \frac{<<p + q>>x + <<p*b + q*a>>}{x^2 + <<a + b>>x + <<a*b>>}\,dx$.
    variables: {a: 1..9, b: 1..9, p: 1..7, q: 1..7}
    constraints: [a < b]
    check: {antiderivative: '\frac{<<p + q>>x + <<p*b + q*a>>}{x^2 + <<a + b>>x + <<a*b>>}'}
    answer: <<p>>\ln|x + <<a>>| + <<q>>\ln|x + <<b>>| + C
  - id: completed-square
    tags: [antiderivatives]
    question: Find $\int \frac{x}{x^2 + <<2*a>>x + <<a^2 + b^2>>}\,dx$.
    variables: {a: 1..9, b: 2..9}
    check: {antiderivative: '\frac{x}{x^2 + <<2*a>>x + <<a^2 + b^2>>}'}
    answer: \frac12\ln((x + <<a>>)^2 + <<b^2>>) - <<a/b>>\arctan\frac{x + <<a>>}{<<b>>} + C
  - id: root-substitution
    tags: [antiderivatives]
    question: Find $\int x\sqrt{<<a>>x + <<b>>}\,dx$.
    variables: {a: 2..9, b: 1..12}
    check: {antiderivative: 'x\sqrt{<<a>>x + <<b>>}'}
    answer: \frac{2(<<3*a>>x - <<2*b>>)(<<a>>x + <<b>>)^{3/2}}{<<15*a^2>>} + C
  - id: product-of-waves
    tags: [antiderivatives]
    question: Find $\int \sin(<<a>>x)\cos(<<b>>x)\,dx$.
    variables: {a: 3..12, b: 2..11}
    constraints: [b < a]
    check: {antiderivative: '\sin(<<a>>x)\cos(<<b>>x)'}
    answer: -\frac{\cos(<<a + b>>x)}{<<2*(a + b)>>} - \frac{\cos(<<a - b>>x)}{<<2*(a - b)>>} + C

  - id: separable
    tags: [first-order]
    question: Find the general solution of $y' = \frac{<<a>>x^<<m>>}{y^<<n>>}$. An implicit one will do.
    variables: {a: 2..12, m: 2..5, n: [2, 4]}
    check: {solves: 'y'' = \frac{<<a>>x^<<m>>}{y^<<n>>}', general: true}
    answer: y^{<<n + 1>>} = <<a*(n + 1)/(m + 1)>>x^{<<m + 1>>} + C
  - id: linear
    tags: [first-order]
    question: Find the general solution of $xy' + <<a>>y = <<b>>x^<<n>>$ for $x > 0$.
    variables: {a: 2..7, b: 2..12, n: 2..5}
    check: {solves: 'xy'' + <<a>>y = <<b>>x^<<n>>', general: true}
    answer: y = <<b/(a + n)>>x^<<n>> + Cx^{-<<a>>}
  - id: logistic
    tags: [first-order]
    question: Solve $y' = <<r>>y(<<k>> - y)$ with $y(0) = <<s>>$, for $y$ as a function of $t$.
    variables: {r: 2..6, k: 3..12, s: 1..11}
    constraints: [s < k]
    check: {solves: ['\frac{dy}{dt} = <<r>>y(<<k>> - y)', y(0) = <<s>>]}
    answer: y = \frac{<<k*s>>}{<<s>> + <<k - s>>e^{-<<r*k>>t}}
  - id: exact
    tags: [first-order]
    question: Find the general solution of $(<<2*a>>xy + <<b>>\cos x)\,dx + (<<a>>x^2 + <<3*k>>y^2)\,dy = 0$.
    variables: {a: 2..9, b: 2..9, k: 1..6}
    check: {solves: '(<<2*a>>xy + <<b>>\cos x)\,dx + (<<a>>x^2 + <<3*k>>y^2)\,dy = 0', general: true}
    answer: <<a>>x^2y + <<b>>\sin x + <<k>>y^3 = C

  - id: complex-roots
    tags: [second-order]
    question: Find the general solution of $y'' + <<2*a>>y' + <<a^2 + b^2>>y = 0$.
    variables: {a: 1..9, b: 2..9}
    check: {solves: 'y'''' + <<2*a>>y'' + <<a^2 + b^2>>y = 0', general: true}
    answer: y = e^{-<<a>>x}(c_1\cos <<b>>x + c_2\sin <<b>>x)
  - id: resonance
    tags: [second-order]
    question: Find the general solution of $y'' + <<w^2>>y = <<a>>\cos <<w>>x$.
    variables: {w: 2..9, a: 2..20}
    check: {solves: 'y'''' + <<w^2>>y = <<a>>\cos <<w>>x', general: true}
    answer: y = c_1\cos <<w>>x + (c_2 + <<a/(2*w)>>x)\sin <<w>>x
  - id: double-root
    tags: [second-order]
    question: Solve $y'' - <<2*r>>y' + <<r^2>>y = 0$ with $y(0) = <<a>>$ and $y'(0) = <<b>>$.
    variables: {r: 2..7, a: 1..9, b: -9..9}
    check: {solves: ['y'''' - <<2*r>>y'' + <<r^2>>y = 0', y(0) = <<a>>, y'(0) = <<b>>]}
    answer: y = (<<a>> + <<b - r*a>>x)e^{<<r>>x}
  - id: euler
    tags: [second-order]
    question: Find the general solution of $x^2y'' - <<m + n - 1>>xy' + <<m*n>>y = 0$ for $x > 0$.
    variables: {m: 1..8, n: 2..9}
    constraints: [m < n]
    check: {solves: 'x^2y'''' - <<m + n - 1>>xy'' + <<m*n>>y = 0', general: true}
    answer: y = c_1x^<<m>> + c_2x^<<n>>
  - id: fundamental-set
    tags: [second-order]
    question: Give a fundamental set of solutions of $y'' + <<b - a>>y' - <<a*b>>y = 0$, as functions of $x$.
    variables: {a: 2..7, b: 4..12}
    constraints: [a + 1 < b]
    check: {span: ['e^{<<a>>x}', 'e^{-<<b>>x}'], general: true}
    answer: \{e^{<<a>>x}, e^{-<<b>>x}\}
  - id: system
    tags: [systems]
    question: Find the general solution of $x' = <<a>>x + <<k*b>>y$, $y' = <<k*d>>x + <<a>>y$, as functions of $t$.
    variables: {a: 2..9, k: 2..4, p: 1..3, q: 1..3, b: p^2, d: q^2}
    constraints: [p != q]
    check: {solves: ['x'' = <<a>>x + <<k*b>>y', 'y'' = <<k*d>>x + <<a>>y'], general: true}
    answer: >-
      x = <<p>>c_1e^{<<a + k*p*q>>t} + <<p>>c_2e^{<<a - k*p*q>>t},
      y = <<q>>c_1e^{<<a + k*p*q>>t} - <<q>>c_2e^{<<a - k*p*q>>t}

  - id: plane-basis
    tags: [linear-algebra]
    question: Find a basis of the plane $<<a>>x + <<b>>y - <<k>>z = 0$. Give each vector as $(x, y, z)$.
    variables: {a: 2..9, b: 2..9, k: 2..9}
    check: {span: ['(<<k>>, 0, <<a>>)', '(0, <<k>>, <<b>>)'], general: true}
    answer: (<<k>>, 0, <<a>>), (0, <<k>>, <<b>>)
  - id: eigenvector
    tags: [linear-algebra]
    question: >-
      Find an eigenvector of $\begin{pmatrix} <<a>> & <<b>> \\ <<k>> & <<a + b - k>> \end{pmatrix}$
      for the eigenvalue $<<a - k>>$.
    variables: {a: 1..9, b: 1..9, k: 1..9}
    check: {span: '(<<b>>, -<<k>>)', general: true}
    answer: (<<b>>, -<<k>>)
  - id: line-of-solutions
    tags: [linear-algebra]
    question: Find all solutions $(x, y, z)$ of $x + <<a>>y + z = <<p>>$ and $y - <<b>>z = <<q>>$.
    variables: {a: 2..7, b: 2..7, p: 1..20, q: 1..9}
    check: {solves: [x + <<a>>y + z = <<p>>, y - <<b>>z = <<q>>], general: true}
    answer: (<<p - a*q>> - <<a*b + 1>>t, <<q>> + <<b>>t, t)
  - id: matrix-root
    tags: [linear-algebra]
    question: Find a matrix $B$ with $B^2 = \begin{pmatrix} <<a^2>> & <<b*(a + d)>> \\ 0 & <<d^2>> \end{pmatrix}$.
    variables: {a: 1..9, b: 1..6, d: 1..9}
    check: {solves: 'B^2 = \begin{pmatrix} <<a^2>> & <<b*(a + d)>> \\ 0 & <<d^2>> \end{pmatrix}'}
    answer: \begin{pmatrix} <<a>> & <<b>> \\ 0 & <<d>> \end{pmatrix}

  - id: rational-inequality
    tags: [algebra]
    question: Find all real $x$ with $\frac{x^2 - <<a + b>>x + <<a*b>>}{x + <<k>>} \ge 0$.
    variables: {a: 1..9, b: 2..12, k: 1..9}
    constraints: [a < b]
    check: {solves: '\frac{x^2 - <<a + b>>x + <<a*b>>}{x + <<k>>} \ge 0', general: true}
    answer: (-<<k>>, <<a>>] \cup [<<b>>, \infty)
  - id: congruences
    tags: [algebra]
    question: Find all integers $x$ with $x \equiv <<r>> \pmod{<<m>>}$ and $x \equiv <<s>> \pmod{<<n>>}$.
    variables: {m: [5, 7, 9], n: [8, 11, 13], k: 14..39, r: 'Mod(k, m)', s: 'Mod(k, n)'}
    check: {solves: ['x \equiv <<r>> \pmod{<<m>>}', 'x \equiv <<s>> \pmod{<<n>>}'], general: true}
    answer: x \equiv <<k>> \pmod{<<m*n>>}
