"""Reads the `check` of an item, and says what is wrong with a bad one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from mathgate.errors import MathgateError, clip, suggestion
from mathgate.grading.problems.equations import Equations, read_equations, with_fractions
from mathgate.grading.problems.statements import flattened, solutions, statement
from mathgate.grading.read.formula import read
from mathgate.grading.read.gold import gold_text
from mathgate.grading.text.rules import whole
from mathgate.maths.syntax.parser import ParseError
from mathgate.maths.tree import Apply, Derivative, Integral, Listing, Node, Relation, walk
from mathgate.maths.values.exact import Undecidable
from mathgate.maths.values.identity import variables

_KINDS = ("solves", "antiderivative", "span")
_LONE_DIFFERENTIAL = whole(
    "an integrand with its differential and no sign",
    r"(?!.*(?:\\int|∫)).*(?:[\s)},;]|\bmathrm\{)d\}?\s?[a-z]\$?",
    yes="x dx",
    no="dx^2",
)
_EXAMPLE = """{"solves": "y'' = 4y", "general": True}"""


@dataclass(frozen=True)
class Check:
    """Exactly one of the last four is set."""

    text: str
    general: bool
    equations: Equations | None = None
    conditions: tuple[Node, ...] = ()
    integral: Integral | None = None
    span: tuple[Node, ...] = ()

    @property
    def letters(self) -> set[str]:
        """All that the problem has. A differential equation may leave its variable unnamed."""
        if self.equations:
            return {*self.equations.letters, *self.equations.orders, self.equations.variable or "x", "t"}
        return variables(*self.conditions, *self.span, *filter(None, [self.integral]))


def read_check(check: object) -> Check:
    if not isinstance(check, Mapping):
        raise MathgateError(f"check is a mapping, such as {_EXAMPLE}, not {type(check).__name__}.")
    # A table of several kinds of check has an empty cell for each of the others.
    given = {key: value for key, value in check.items() if value is not None}
    if unknown := [key for key in given if key not in (*_KINDS, "general")]:
        raise MathgateError(f"check has the key {unknown[0]!r}. {suggestion(str(unknown[0]), (*_KINDS, 'general'))}")
    kinds, general = [kind for kind in _KINDS if kind in given], given.get("general", False)
    if len(kinds) != 1:
        raise MathgateError(f"check has {' and '.join(kinds) or 'no problem'}. Give one of: {', '.join(_KINDS)}.")
    if not isinstance(general, bool):
        raise MathgateError(f"check has general: {general!r}. Give true or false.")
    value = given[kinds[0]]
    parts = value if isinstance(value, list | tuple) else [value]
    return _read(kinds[0], tuple(gold_text(part, nested=True) for part in parts), general)


@lru_cache(maxsize=256)
def _read(kind: str, texts: tuple[str, ...], general: bool) -> Check:
    text, texts = ", ".join(texts), tuple(map(with_fractions, texts))
    try:
        if not texts or not all(texts):
            raise Undecidable("it is empty")
        if "<<" in text:
            raise Undecidable("it has <<…>>, and the item has no `variables`")
        if kind == "span":
            return Check(text, general, span=tuple(item for one in texts for item in solutions(statement(one))))
        if kind == "antiderivative":
            return Check(
                text, general, integral=_integral(statement(rf"\int {text}" if _LONE_DIFFERENTIAL.find(text) else text))
            )
        return replace(_solves(texts, general), text=text)
    except (ParseError, Undecidable) as error:
        raise MathgateError(f"check has {kind}: {clip(text)!r}, which cannot be used: {error}. Mend it.") from None


def _solves(texts: tuple[str, ...], general: bool) -> Check:
    text = ", ".join(texts)
    conditions = tuple(item for one in texts for item in flattened(read(one)))
    if not all(isinstance(part, Relation) for one in conditions for part in flattened(one, ("or", "and"))):
        raise Undecidable("a part of it is not an equation, an inequality or a congruence")
    is_partial = len({part.variable for one in conditions for part in walk(one) if type(part) is Derivative}) > 1
    if not is_partial and (equations := read_equations(list(texts))):
        if equations.ignored:
            raise Undecidable("a part of it is neither a differential equation nor a value at a point")
        return Check(text, general, equations=equations)
    if not variables(*conditions) and not any(type(part) is Apply for one in conditions for part in walk(one)):
        raise Undecidable("it has no unknown")
    return Check(text, general, conditions=conditions)


def _integral(node: Node) -> Integral:
    if isinstance(node, Integral) and node.lower is None:
        return node
    if any(isinstance(part, Integral | Relation | Listing) for part in walk(node)):
        raise Undecidable("it is not one expression, or one integral without limits")
    names = variables(node)
    if len(names) > 1 and "x" not in names:
        raise Undecidable(r"it has several letters, so write it as \int ... du to name the variable")
    return Integral(node, "x" if "x" in names or not names else min(names))
