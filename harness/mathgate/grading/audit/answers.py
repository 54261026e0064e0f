"""Compares a delivered answer, with its units and stray words, with the one that the audit worked out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations

from mathgate.errors import clip
from mathgate.grading.audit.algebra import coefficients, differences, prime_powers, unknowns
from mathgate.grading.audit.wording import Unchecked, without_layout
from mathgate.grading.verify import verify
from mathgate.maths.syntax.parser import parse
from mathgate.maths.tree import Call, Div, Listing, Mul, Node, Number, Pow, Quantity, Relation, walk

_ASIDES = re.compile(
    r"\(?중근\)?|\(double root\)|(?<=[\d)}]) ?(?:개|원|명|[cm]?m\b|이다|입니다)\.?|^(?:정답|답|해|근)(?:은|는|:)|\.$"
)
_LABELS = {
    cue: re.compile(rf"(?:(?:the )?(?:{label}))(?:은|는| is| ?[:=])?", re.IGNORECASE)
    for cue, label in {
        "slope": "기울기|slope",
        "x_intercept": "x ?절편|x-intercept",
        "y_intercept": "y ?절편|y-intercept",
        "vertex": "꼭[짓지]점(?:의 좌표)?|vertex",
        "axis": "축의 방정식|대칭축|axis(?: of symmetry)?",
        "maximum": "최[댓대]값|maximum(?: value)?",
        "minimum": "최[솟소]값|minimum(?: value)?",
        "sum": "(?:두 근의 )?합|sum",
        "product": "(?:두 근의 )?곱|product",
        "difference": "두 근의 차",
        "gcd": "최대공약수",
        "lcm": "최소공배수",
    }.items()
}
_PLACE = re.compile(r"x ?= ?([^가-힣,]+?) ?(?:일 ?때|에서),? ?")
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
    if expected.place and (stated := _PLACE.match(text)):
        if not _agrees(Expected("the place", [expected.place]), stated[1]):
            return False
        text = text[stated.end() :]
    if expected.parts:
        return _each_matches(expected.parts, text)
    if len(labels := [label for label in _LABELS.values() if label.search(text)]) == 1:
        text = labels[0].sub("", text, count=1)
    text = _ASIDES.sub("", text).strip()
    if expected.word:
        text, _, last = text.rpartition(",")
        said = [word for word, pattern in _WORDS.items() if re.fullmatch(pattern, last.strip().lower())]
        if not said or bool(text) != bool(expected.spellings):
            raise Unchecked(f"the answer {clip(answer, 40)!r} is worded in a way that the audit does not know")
        if said != [expected.word] or not text:
            return said == [expected.word]
    if expected.form == "prime_factorisation":
        text = re.sub(r"(?<=[\d}]) +(?=\d)", r" \\times ", text.rpartition("=")[2])
    elif re.search(r"\d +\d", text):
        raise Unchecked(f"the answer {clip(answer, 40)!r} may have lost a multiplication sign")
    if re.search(r"[가-힣①-⑤]|^\(?[A-E]\)?$", text) or any(isinstance(node, Quantity) for node in walk(parse(text))):
        raise Unchecked(f"the answer {clip(answer, 40)!r} has words or a choice that the audit cannot read")
    return _agrees(expected, _without_working(text, expected))


def _each_matches(parts: Mapping[str, Expected], text: str) -> bool:
    pieces = re.split(r"(?:[,;]| and )(?![^()]*\))", text)
    if len(pieces) != len(parts):
        raise Unchecked("the answer does not give one value for each thing that is asked")
    labels = [next((cue for cue, label in _LABELS.items() if label.search(piece)), None) for piece in pieces]
    if set(labels) == set(parts):
        return all(matches(parts[str(cue)], piece) for cue, piece in zip(labels, pieces, strict=True))
    if any(labels):
        raise Unchecked("the answer does not name the things that are asked")
    in_order, *reordered = (all(map(matches, parts.values(), order)) for order in permutations(pieces))
    if any(reordered) and not in_order:
        raise Unchecked("the answer has the right values in another order, and does not say which is which")
    return in_order


def _has_simplest_roots(value: Node, rationalised: bool) -> bool:
    roots = [node for node in walk(value) if isinstance(node, Call) and node.name == "sqrt"]
    below = [part for node in walk(value) if isinstance(node, Div) for part in walk(node.denominator)]
    if rationalised and any(root in below for root in roots):
        return False
    whole = [int(n.value) for (n,) in (root.args for root in roots) if isinstance(n, Number) and n.value % 1 == 0]
    is_square_free = all(power == 1 for number in whole if number for _, power in prime_powers(number))
    return is_square_free and (len(whole) == len(roots) or not rationalised)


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
    boxed = f"\\boxed{{{text}}}"
    verdicts = [verify(spelling, boxed, form=expected.form) for spelling in expected.spellings]
    if any(verdicts):
        value = parse(text.rpartition("=")[2])
        if expected.is_finished_number and any(isinstance(node, Call | Pow | Mul | Listing) for node in walk(value)):
            raise Unchecked("the answer has the right value, but is not worked out")
        if expected.is_value and not _has_simplest_roots(value, expected.needs_simplest_root):
            if expected.needs_simplest_root:
                return False
            raise Unchecked("the answer has the right value, but its root is not simplified")
        return True
    if unresolved := next((verdict for verdict in verdicts if verdict.status == "unresolved"), None):
        raise Unchecked(unresolved.reason.rstrip("."))
    if any(verify(other, boxed) for other in expected.doubtful if _shape(other) == _shape(text)):
        raise Unchecked("the answer is right on one reading and wrong on another")
    if (
        re.search(r"\d\.\d", text)
        and not expected.form
        and any(verify(one, boxed, rounding=2) for one in expected.spellings)
    ):
        raise Unchecked("the answer is rounded, and the question does not say whether it may be")
    return False
