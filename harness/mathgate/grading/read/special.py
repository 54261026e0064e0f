"""A constant as `evaluate` reads it, where J_0(3) is a Bessel function and gamma is Euler's constant."""

from functools import lru_cache

from mathgate.grading.question import Question
from mathgate.grading.text.rules import anywhere
from mathgate.maths.syntax.special_spellings import CONSTANT_LETTERS
from mathgate.maths.tree import Node
from mathgate.maths.values.identity import variables

_LONGEST = 4000
_SIGN = anywhere(
    "a sign of calculus, a special function or a named constant",
    r"\\(?:i*nt|intop|sum|prod|[gG]amma|zeta|[pP]si|(?:var)?phi|Phi|beta|eta|chi|Pi|varpi|Omega|operatorname|underset)"
    r"|[∫∑γζψφϕΓ]|(?<![A-Za-z\\])(?:[GACK](?![A-Za-z_])|(?P<letter>[B-FH-NP-UWY])\}?(?:[_^']|\s*(?:\\left)?\()"
    r"|Catalan|Li|Cl|Ti|Ei|[SCsc]h?i\b|[AB]i|[bk]e[ri]\b)",
    yes="2J_0(3)",
    no="2x + 3y",
)
_SPECIAL_SUBJECT = anywhere(
    "a question about calculus or special functions",
    r"\\int|\\sum|integral|bessel|elliptic|euler|catalan|golden|closed form|digamma|zeta",
    yes="find a closed form",
    no="let g be the centroid",
)


@lru_cache(maxsize=256)  # the replies to one question share a gold
def may_be_special(text: str) -> bool:
    return len(text) < _LONGEST and bool(_SIGN.find(text))


def read_constant(text: str, question: Question) -> Node | None:
    """None if it has a variable, or if the question uses one of its letters for something of its own."""
    from mathgate.maths.precision import Unevaluable
    from mathgate.maths.syntax.posts import read_sides

    if any(_is_own(found["letter"], question) for found in _SIGN.find_all(text) if found["letter"]):
        return None
    try:
        sides = read_sides(text)
    except Unevaluable:
        return None
    exact = [side for side, is_approximate in sides if not is_approximate]
    value = exact[-1] if exact else sides[0][0]  # T ≈ 300 has no exact side
    names = variables(value)
    if not names <= CONSTANT_LETTERS | {"C", "K"} or any(_is_own(name, question) for name in names):
        return None
    return value


def _is_own(letter: str, question: Question) -> bool:
    return question.has_variable(letter) and not question.says(_SPECIAL_SUBJECT)
