"""Compares a delivered answer, with its units and stray words, with the one that the audit worked out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations

from mathgate.errors import clip
from mathgate.grading.audit.algebra import coefficients, differences, prime_powers, unknowns
from mathgate.grading.audit.wording import Unchecked, without_layout
from mathgate.grading.text.rules import Rule, anywhere, opening
from mathgate.grading.verify import verify
from mathgate.maths.syntax.parser import parse
from mathgate.maths.tree import Call, Div, Listing, Mul, Node, Number, Pow, Quantity, Relation, walk

_ASIDES = anywhere(
    "a unit or a remark beside the value",
    r"\(?중근\)?|\(double root\)|(?<=[\d)}]) ?(?:개|원|명|[cm]?m\b|이다|입니다)\.?|^(?:정답|답|해|근)(?:은|는|:)|\.$",
    yes="3개",
    no="3x",
)


def _label(example: str, korean: str, english: str = "(?!)") -> Rule:
    pattern = rf"(?i)(?:(?:the )?(?:{korean}|{english}))(?:은|는| is| ?[:=])?"
    return anywhere(f"the label {example}", pattern, yes=f"{example}: 2", no="2")


_LABELS = {
    "slope": _label("slope", "기울기", "slope"),
    "x_intercept": _label("x-intercept", "x ?절편", "x-intercept"),
    "y_intercept": _label("y-intercept", "y ?절편", "y-intercept"),
    "vertex": _label("vertex", "꼭[짓지]점(?:의 좌표)?", "vertex"),
    "axis": _label("axis", "축의 방정식|대칭축", "axis(?: of symmetry)?"),
    "maximum": _label("maximum", "최[댓대]값", "maximum(?: value)?"),
    "minimum": _label("minimum", "최[솟소]값", "minimum(?: value)?"),
    "sum": _label("sum", "(?:두 근의 )?합", "sum"),
    "product": _label("product", "(?:두 근의 )?곱", "product"),
    "difference": _label("두 근의 차", "두 근의 차"),
    "gcd": _label("최대공약수", "최대공약수"),
    "lcm": _label("최소공배수", "최소공배수"),
}
_PLACE = opening(
    "where a value is taken", r"x ?= ?([^가-힣,]+?) ?(?:일 ?때|에서),? ?", yes="x = 2일 때 5", no="x = 2, 5"
)
_WORDS = {
    "up": r"위로?(?: 열[린려립][가-힣 ]*)?|아래로 볼록[가-힣]*|(?:it )?(?:opens )?up(?:wards?)?",
    "down": r"아래로?(?: 열[린려립][가-힣 ]*)?|위로 볼록[가-힣]*|(?:it )?(?:opens )?down(?:wards?)?",
    "increasing": r"증가(?:한다|함)?|increasing",
    "decreasing": r"감소(?:한다|함)?|decreasing",
}


@dataclass(frozen=True)
class Expected:
    task: str
    spellings: Sequence[str]
    """Ways to give the right answer; the first is the one shown."""
    form: str | None = None
    word: str | None = None
    """A key of _WORDS that the answer must also say."""
    doubtful: Sequence[str] = ()
    """Answers that are right on another fair reading, and so are neither confirmed nor refuted."""
    working: Sequence[Node] = ()
    """Formulas that the answer may show on its way, such as the equation factored."""
    is_finished_number: bool = False
    is_value: bool = False
    """The task is to work out an expression, so handing it back is no answer."""
    needs_simplest_root: bool = False
    place: str | None = None
    """The x at which the value is taken, which the answer may also give."""
    parts: Mapping[str, "Expected"] = field(default_factory=dict)
    """When several things are asked for: each by its cue, in the order asked."""

    @property
    def shown(self) -> str:
        if self.parts:
            return ", ".join(part.shown for part in self.parts.values())
        return ", ".join([*self.spellings[:1], *filter(None, [self.word])])


def matches(expected: Expected, answer: str) -> bool:
    """Raises Unchecked unless the answer is clearly right or clearly wrong."""
    text = re.sub(r" ?(?:또는|그리고|이고|(?<=[\d)}])[와과]) ?", ", ", without_layout(answer))
    if expected.place and (stated := _PLACE.find(text)):
        if not _agrees(Expected("the place", [expected.place]), stated[1]):
            return False
        text = text[stated.end() :]
    if expected.parts:
        return _each_matches(expected.parts, text)
    text = _without_label(text)
    if expected.word:
        text, word = _closing_word(text, answer, has_value=bool(expected.spellings))
        if word != expected.word or not text:
            return word == expected.word
    return _agrees(expected, _without_working(_readable(text, answer, expected.form), expected))


def _without_label(text: str) -> str:
    labels = [label for label in _LABELS.values() if label.find(text)]
    if len(labels) == 1:
        text = labels[0].compiled.sub("", text, count=1)
    return _ASIDES.replace(text, "").strip()


def _closing_word(text: str, answer: str, has_value: bool) -> tuple[str, str]:
    """The text before its last item, and the key of _WORDS that this item says."""
    text, _, last = text.rpartition(",")
    said = [word for word, pattern in _WORDS.items() if re.fullmatch(pattern, last.strip().lower())]
    if not said or bool(text) != has_value:
        raise Unchecked(f"the answer {clip(answer, 40)!r} is worded in a way that the audit does not know")
    return text, said[0]


def _readable(text: str, answer: str, form: str | None) -> str:
    if form == "prime_factorisation":
        text = re.sub(r"(?<=[\d}]) +(?=\d)", r" \\times ", text.rpartition("=")[2])
    elif re.search(r"\d +\d", text):
        raise Unchecked(f"the answer {clip(answer, 40)!r} may have lost a multiplication sign")
    if re.search(r"[가-힣①-⑤]|^\(?[A-E]\)?$", text) or any(isinstance(node, Quantity) for node in walk(parse(text))):
        raise Unchecked(f"the answer {clip(answer, 40)!r} has words or a choice that the audit cannot read")
    return text


def _each_matches(parts: Mapping[str, Expected], text: str) -> bool:
    pieces = re.split(r"(?:[,;]| and )(?![^()]*\))", text)
    if len(pieces) != len(parts):
        raise Unchecked("the answer does not give one value for each thing that is asked")
    labels = [next((cue for cue, label in _LABELS.items() if label.find(piece)), None) for piece in pieces]
    if set(labels) == set(parts):
        return all(matches(parts[str(cue)], piece) for cue, piece in zip(labels, pieces, strict=True))
    if any(labels):
        raise Unchecked("the answer does not name the things that are asked")
    in_order, *reordered = (all(map(matches, parts.values(), order)) for order in permutations(pieces))
    if any(reordered) and not in_order:
        raise Unchecked("the answer has the right values in another order, and does not say which is which")
    return in_order


def _roots(node: Node) -> list[Call]:
    return [part for part in walk(node) if isinstance(part, Call) and part.name == "sqrt"]


def _has_simplest_roots(value: Node, rationalised: bool) -> bool:
    radicands = [_whole(root.args[0]) for root in _roots(value)]
    has_root_below = any(_roots(node.denominator) for node in walk(value) if isinstance(node, Div))
    if rationalised and (has_root_below or None in radicands):
        return False
    return all(power == 1 for number in filter(None, radicands) for _, power in prime_powers(number))


def _whole(node: Node) -> int | None:
    return int(node.value) if isinstance(node, Number) and node.value.denominator == 1 else None


def _without_working(text: str, expected: Expected) -> str:
    first, _, rest = text.partition(",")
    if not expected.working or not rest or not re.search(r"\) ?[(^]|[a-z] ?\(", first):
        return text
    step, (name,) = parse(first), unknowns(*expected.working)
    shown, given = (
        coefficients(differences(n)[0] if isinstance(n, Relation) else n, name) for n in (step, *expected.working)
    )
    if shown * given.leading_coefficient() != given * shown.leading_coefficient():
        raise Unchecked("the answer shows a step that does not follow from the equation")
    return rest


def _shape(text: str) -> tuple[bool, bool]:
    return "=" in text, bool(re.fullmatch(r"\(.*,.*\)", text.strip()))


def _agrees(expected: Expected, text: str) -> bool:
    verdicts = [verify(spelling, f"\\boxed{{{text}}}", form=expected.form) for spelling in expected.spellings]
    if any(verdicts):
        return _is_finished(expected, parse(text.rpartition("=")[2]))
    for verdict in verdicts:
        if verdict.status == "unresolved":
            raise Unchecked(verdict.reason.rstrip("."))
    _rule_out_fair_readings(expected, text)
    return False


def _is_finished(expected: Expected, value: Node) -> bool:
    if expected.is_finished_number and any(isinstance(node, Call | Pow | Mul | Listing) for node in walk(value)):
        raise Unchecked("the answer has the right value, but is not worked out")
    if not expected.is_value or _has_simplest_roots(value, expected.needs_simplest_root):
        return True
    if expected.needs_simplest_root:
        return False
    raise Unchecked("the answer has the right value, but its root is not simplified")


def _rule_out_fair_readings(expected: Expected, text: str) -> None:
    boxed = f"\\boxed{{{text}}}"
    if any(verify(other, boxed) for other in expected.doubtful if _shape(other) == _shape(text)):
        raise Unchecked("the answer is right on one reading and wrong on another")
    may_be_rounded = re.search(r"\d\.\d", text) and not expected.form
    if may_be_rounded and any(verify(one, boxed, rounding=2) for one in expected.spellings):
        raise Unchecked("the answer is rounded, and the question does not say whether it may be")
