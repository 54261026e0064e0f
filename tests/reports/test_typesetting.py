import html
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathgate.kinds.display import solving_display
from mathgate.reports.html.formulas import formulas_in
from mathgate.reports.html.mathml import mathml
from mathgate.reports.html.typesetting import formula_html, passage_html, prose_html, sentence_html


def shown(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup)).strip()


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"\log_264", r"\log_{2}64"),
        ("6^210^2", "6^{2}10^{2}"),
        ("10^-2", "10^{-2}"),
        ("x^(1/2)", "x^{1/2}"),
        ("2^10", "2^{10}"),
        (r"\int_0^12x", r"\int_0^{1}2x"),
        (r"\sin^230", r"\sin^{2}30"),
        ("50% of", r"50\% of"),
        (r"a \\[4pt] b", r"\begin{gathered}a \\ b\end{gathered}"),
        (r"\begin{align}a &= 1 \label{x}\end{align}", r"\begin{aligned}a &= 1\end{aligned}"),
        (r"x \tag{2}", r"x \qquad\text{(2)}"),
        (r"\text{if $x$ is}", r"{\text{if }{x}\text{ is}}"),
        ("√2", r"\sqrt{2}"),
        (r"\frac{1", r"\frac{1}{\ldots}"),
    ],
)
def test_latex_is_read_as_it_was_meant(written, meant):
    assert mathml(written) == mathml(meant) is not None


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\lVert \mathbf{v} \rVert", "‖𝐯‖"),
        (r"\begin{Vmatrix}1\end{Vmatrix}", "‖1‖"),
        (r"a \not\equiv b", "a≢b"),
        (r"n \choose k", "(nk)"),
        (r"\cancel{x}", "x"),
        (r"\underbrace{a}_{b}", "a⏟b"),
    ],
)
def test_commands_are_typeset(latex, text):
    assert shown(mathml(latex)) == text


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("so $ x $ and $y$", [" x ", "y"]),
        ("$5,$ then $2 : 3$, $3! + 1$ and $ABCD$", ["5,", "2 : 3", "3! + 1", "ABCD"]),
        ("the $x-$axis", ["x-"]),
        ("It costs $5 and $7.", []),
        ("from $5-$10, or 5$ and 7$", []),
        ("$20+$2=$<<20+2=22>>22\nShe has $65", []),
        (r"She has $12. \[ 3 \] So $x$ is left", [" 3 ", "x"]),
        (r"It is $5, so $\frac{1}{2}$ of \$4", [r"\frac{1}{2}"]),
        ("每个$5，共$ 20", []),
        ("`$x$` and\n```\n\\(y\\)\n```", []),
        (r"The answer is \boxed{\frac{1}{2}}.", [r"\boxed{\frac{1}{2}}"]),
        (r"- 2 \times 3 = 6 apples", [r"2 \times 3 = 6"]),
        (r'{"final": "\\pi^2"}', [r"\pi^2"]),
        (r"\(a so \(b\)", ["b"]),
    ],
)
def test_formulas_are_told_from_prices_and_code(text, formulas):
    assert [found.latex for found in formulas_in(text)] == formulas


def test_markdown_is_rendered_and_arithmetic_is_not_markdown():
    page = prose_html(
        "## Plan\n\n- **a** $x_1 * y_1$\n- 2*3*4 and 2**3**2\n\n| p | q |\n|-|-|\n| $|x|$ | 1 |\n\n#### 42"
    )
    assert [page.count(f"<{tag}>") for tag in ("h2", "li", "strong", "em", "td", "h4")] == [1, 2, 1, 0, 2, 0]
    assert "2*3*4 and 2**3**2" in page and "#### 42" in page


def test_a_reason_shows_no_backticks():
    assert sentence_html("Compared `a<b` with `7…") == "Compared <code>a&lt;b</code> with <code>7…</code>"


@pytest.mark.parametrize(
    ("reply", "answer", "marked"),
    [
        ("The answer is 9. Check: 5 × 9 = 45, not 19.", "9", "The answer is [9]. Check: 5 × 9 = 45, not 19."),
        ("She has 2, or so: 12.5 and 2.5", "2", "She has [2], or so: 12.5 and 2.5"),
        (r"Thus $x = \boxed{1 + y}$ holds", "1+y", "Thus [x=1+y] holds"),
        ("<think>7</think>- It is **7**", "7", "It is [7]"),
    ],
)
def test_the_answer_is_marked_where_it_is_given(reply, answer, marked):
    page = passage_html(solving_display({"item": {}, "response": reply, "answer": answer}).reply[-1])
    assert shown(re.sub("<mark.*?</small>", "[", page).replace("</mark>", "]")) == marked


@pytest.mark.parametrize(
    "text",
    [
        r"$\def\a#1{\a{#1#1}}\a{x}$",
        "$" + "{" * 5000 + "$",
        "$" + r"\sqrt" * 1100 + " x$",
        *(
            piece * 20_000
            for piece in ("$", "$1 ", r"\(", r"\begin{a}", "{", r"\x{", "*a ", "> ", "[asy]", '":"', "^(")
        ),
    ],
    ids=lambda text: text[:12],
)
def test_endless_input_gives_a_page_of_bounded_size(text):
    assert len(prose_html(text)) < 100 * len(text)


PIECES = [
    *("$", "$$", r"\(", r"\)", "{", "}", "`", "```", "\n", "**", "|", "&", "<", ">", '"', "x", " ", "\u2e000\u2e01"),
    *(r"\text{", r"\href{//a}{b}", r"\eqref{a}", r"\label{a}", r"\color{", r"\operatorname{", r"\tag{", "&lt;"),
    *("<img src=x>", "<script>", "![a](//b)", "[a](//b)", "<http://a>", "[a]: //b", "[asy]", "[/asy]"),
]
SAFE = re.compile(
    r"m(?!eta)[a-z]+|p|br|hr|code|pre|span|strong|em|b|i|ul|ol|li|h\d|blockquote|t[rhd]|table|thead|tbody"
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_text_becomes_markup(text):
    for page in (prose_html(text), formula_html(text), sentence_html(text)):
        closed = re.sub(r"&\w+;", "", re.sub("<([bh]r)>", r"<\1/>", page))
        for node in ElementTree.fromstring(f"<p>{closed}</p>").iter():
            assert SAFE.fullmatch(node.tag) and not {"href", "src", "id"} & set(node.attrib)
