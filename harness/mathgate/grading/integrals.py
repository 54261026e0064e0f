"""Checks the reference answer of an integral, and scores an answer against it in both modes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

import mpmath

from mathgate.errors import MathgateError
from mathgate.grading.extract import extract_claim
from mathgate.grading.extract.typeset import without_layout
from mathgate.grading.read.cleaning import cleaned
from mathgate.grading.text.chains import outer_split
from mathgate.grading.text.chains import sides as chain_sides
from mathgate.grading.text.latex import plain
from mathgate.grading.text.rules import anywhere, whole
from mathgate.grading.text.words import has_prose
from mathgate.grading.verdict import BEST_FIRST, Status
from mathgate.maths.evaluate import DEFAULT_BUDGET, Evaluation, check_options, evaluate, evaluate_tree
from mathgate.maths.precision import Unevaluable
from mathgate.maths.syntax.posts import read_sides
from mathgate.maths.syntax.readings import USUAL, Elliptic, readings
from mathgate.maths.tree import INFINITY, Node, Number, unsigned, walk
from mathgate.maths.values.balls import is_calculus, rational

__all__ = ["Mark", "Options", "Reference", "Score", "check_reference", "closed_reference", "extract_answer", "score"]

STRICT_DIGITS = 20
_MOST_DIGITS = 1000
# A decimal with fewer significant digits than this, such as 0.25, is meant exactly.
_ROUNDED_FROM = 6
_DECIMAL = whole("a decimal", r"[+-]?(?P<digits>[0-9]*\.[0-9]+)(?:[eE][+-]?[0-9]{1,6})?", yes="0.25", no="25")
_BETWEEN_CANDIDATES = anywhere(
    "what parts two candidates", r"\s(?:or|and)\s|\\text\{\s*or\s*\}|(?<!\\),\s(?=\S)", yes="1 or 2", no=r"1\, x"
)
_NO_ANSWER = whole(
    "a word in place of an answer",
    r"(?i)(?:\\text\w*\s*\{)?\s*(?:unresolved|unknown|none|null|n/a|<[^<>]{0,99}>)\s*\}?",
    yes=r"\text{UNRESOLVED}",
    no=r"\text{Li}_2(1)",
)
# A context of our own, so that mpmath's global precision is neither read nor changed.
_MP = mpmath.MPContext()
_MP.dps = _MOST_DIGITS + 20


@dataclass(frozen=True)
class Options:
    """`digits` is the precision sought; `tolerance` is that of the cleo mode.

    A letter with several meanings that neither `elliptic`, `notation` nor the `question` settles is tried under each.
    """

    digits: int = 30
    tolerance: float = 1e-6
    elliptic: Elliptic | None = None
    notation: tuple[tuple[str, str], ...] = ()
    question: str = ""

    def __post_init__(self) -> None:
        check_options(self.digits, self.elliptic or "modulus", dict(self.notation))
        if not 0 <= self.tolerance < float("inf"):
            raise MathgateError(f"tolerance is {self.tolerance!r}. Give a number that is not negative, such as 1e-6.")

    @property
    def meanings(self) -> dict[str, str]:
        return dict(self.notation) | ({"K": self.elliptic} if self.elliptic else {})

    def readings(self, *trees: Node) -> list[tuple["Options", str]]:
        """These options with each usual meaning of the trees' letters, and how a reason would name that meaning."""
        found = readings(trees, self.meanings, self.question)
        return [(replace(self, notation=(*self.notation, *one.notation.items())), one.described) for one in found]

    @property
    def working_digits(self) -> int:
        return min(max(self.digits, STRICT_DIGITS + 5), _MOST_DIGITS)


DEFAULTS = Options()


@dataclass(frozen=True)
class Reference:
    """What answers are compared with. It can be used whenever it has a `value`, which "disagrees" never does."""

    status: Literal["agrees", "disagrees", "unconfirmed"]
    reason: str
    value: str | None = None
    digits: int = 0
    source: Literal["reference", "integral"] | None = None
    # The absolute difference between the reference and its integral.
    error: str | None = None
    # The closed form, from which more digits can be had.
    latex: str | None = None
    # The meanings of letters under which it held, which answers then share.
    notation: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Mark:
    status: Status
    reason: str


@dataclass(frozen=True)
class Score:
    answer: str | None
    strict: Mark
    cleo: Mark
    absolute_error: str | None = None
    value: str | None = None


@dataclass(frozen=True)
class _Known:
    """A value and a bound on its absolute error."""

    value: Any
    error: Any

    @staticmethod
    def of(result: Evaluation) -> "_Known":
        return _Known(_MP.convert(result.value), _MP.convert(result.error))

    @staticmethod
    def written(value: str, digits: int) -> "_Known":
        number = _MP.convert(value)
        return _Known(number, _MP.mpf(10) ** (1 - digits) * (abs(number) or 1))

    def differs_from(self, other: "_Known") -> bool:
        return bool(abs(self.value - other.value) > self.error + other.error)


def _text(value: Any, digits: int = 25) -> str:
    return str(_MP.nstr(+value, digits))


def _places(result: Evaluation) -> int:
    """Its significant digits, or for a zero the decimal places to which it is known."""
    return result.digits or min(int(-_MP.log10(_MP.convert(result.error))), _MOST_DIGITS)


def closed_reference(reference: str | None, options: Options = DEFAULTS) -> Reference:
    """The reference taken on trust, which costs no quadrature. It has no value while its notation is in doubt."""
    settled, *others = options.readings(*_trees(reference))
    if others:
        return Reference("unconfirmed", "The reference's notation is in doubt. Set `notation`.")
    return replace(_closed_reference(reference, settled[0]), notation=settled[0].notation)


def _trees(*formulas: str | None) -> Iterator[Node]:
    for formula in filter(None, formulas):
        with suppress(Unevaluable):
            yield read_sides(formula)[0][0]


def _closed_reference(reference: str | None, options: Options) -> Reference:
    if reference is None or not reference.strip():
        return Reference("unconfirmed", "There is no reference answer.")
    reason = "The reference was not compared with the integral."
    if decimal := _DECIMAL.find(reference.strip()):
        digits = len(decimal["digits"].replace(".", "").lstrip("0"))
        if digits >= _ROUNDED_FROM and len(reference) < _MOST_DIGITS:
            return Reference("unconfirmed", reason, decimal[0], digits, "reference")
    result = evaluate(reference, options.working_digits, notation=options.meanings)
    if result.status != "ok":
        return Reference("unconfirmed", f"The reference could not be evaluated. {result.reason}")
    return Reference("unconfirmed", reason, str(result), _places(result), "reference", latex=reference)


@lru_cache(maxsize=1024)
def check_reference(integral: str | None, reference: str | None, options: Options = DEFAULTS) -> Reference:
    """Compare a reference, in LaTeX or as a decimal, with its integral. Without one, the integral's value stands."""
    found = []
    for settled, described in (tried := options.readings(*_trees(integral, reference))):
        checked = replace(_checked(integral, reference, settled), notation=settled.notation)
        found.append(replace(checked, reason=f"{checked.reason[:-1]}, with {described}.") if described else checked)
        if checked.status == "agrees" and (len(tried) == 1 or checked.error is not None):
            return found[-1]
    if len(found) == 1 or all(one.status == "disagrees" for one in found):
        return found[0]
    if {letter for one in found for letter, _ in one.notation} <= {*USUAL, *options.meanings} and found[0].value:
        return found[0]  # nothing speaks against the usual meaning
    return Reference("unconfirmed", "Its notation is in doubt, and no usual reading was confirmed. Set `notation`.")


def _checked(integral: str | None, reference: str | None, options: Options) -> Reference:
    given = _closed_reference(reference, options)
    if integral is None or not integral.strip():
        return given
    result = evaluate(integral, options.working_digits, notation=options.meanings)
    if result.status == "diverges":
        return Reference("disagrees", f"The integral diverges, so no value is right. {result.reason}")
    if result.status != "ok":
        problem = f"The integral could not be evaluated. {result.reason}"
        return replace(given, reason=problem if given.value else f"{given.reason} {problem}")
    own = Reference("agrees", "The integral's own value is used.", str(result), _places(result), "integral")
    if given.value is None:
        unread = reference is not None and reference.strip()
        return replace(own, status="unconfirmed", reason=f"{given.reason} {own.reason}") if unread else own
    return _confirmed(given, _Known.written(given.value, given.digits), own, _Known.of(result))


def _confirmed(given: Reference, stated: _Known, own: Reference, computed: _Known) -> Reference:
    error = _text(abs(stated.value - computed.value))
    if stated.differs_from(computed):
        reason = f"The reference is {_text(stated.value)}, but the integral is {_text(computed.value)}."
        return Reference("disagrees", reason, error=error)
    reason = f"The reference agrees with the integral to {min(given.digits, own.digits)} digits."
    best = own if given.latex is None and own.digits > given.digits else given
    return replace(best, status="agrees", reason=reason, error=error)


def extract_answer(reply: str) -> str | None:
    """The LaTeX of the last answer that the reply commits to, or None."""
    claim = extract_claim(reply)
    if claim is None or not claim.committed or _NO_ANSWER.find(claim.text.strip("$ ")):
        return None
    return (claim.whole if claim.whole and not has_prose(plain(claim.whole)) else claim.text).strip("$ ")


def score(answer: str | None, reference: Reference, options: Options = DEFAULTS) -> Score:
    """Mark an answer, as `extract_answer` gives it.

    strict: a closed form that agrees to at least 20 significant digits, and to all others that are known.
    cleo: anything whose absolute or relative error is within the tolerance.
    """
    if answer is None:
        return _both(None, Mark("different", "The reply gives no final answer."))
    try:
        sides = _sides_of_answer(answer)
    except Unevaluable as error:
        unread = _both(answer, Mark("unresolved", f"The answer has no value: {error}."))
        handed_back = re.search(r"\\i+nt(?![A-Za-z])|∫", answer.rpartition("=")[2])
        return replace(unread, strict=Mark("different", "The answer holds an integral.")) if handed_back else unread
    # In "integral = closed form = decimal" the closed forms are the answer, and all of them must be right.
    closed = [side for side, approximate in sides if not approximate and _fault(side) is None]
    options = replace(options, notation=(*options.notation, *reference.notation))
    scores = [_best_score(answer, side, reference, options) for side in closed[-4:] or [sides[-1][0]]]
    return max(reversed(scores), key=lambda found: BEST_FIRST.index(found.strict.status))


def _sides_of_answer(answer: str) -> list[tuple[Node, bool]]:
    """As it is written, or else without its remarks, or else without its name too. Raises Unevaluable."""
    try:
        return _sides_of_candidates(answer)
    except Unevaluable:
        bare = cleaned(without_layout(answer))
        _, *unnamed = chain_sides(bare)
        for text in (bare, "=".join(unnamed)):
            with suppress(Unevaluable):
                return _sides_of_candidates(text)
        raise


def _sides_of_candidates(text: str) -> list[tuple[Node, bool]]:
    """Of several candidates every one must be right, so a hedge earns nothing."""
    return [side for candidate in outer_split(text, _BETWEEN_CANDIDATES) for side in read_sides(candidate)]


def _best_score(answer: str, tree: Node, reference: Reference, options: Options) -> Score:
    """Under whichever meaning of the answer's own letters suits it best."""
    scores = []
    for settled, described in options.readings(tree):
        found = _score(answer, tree, reference, settled)
        if described and found.strict.status == "equal":
            return replace(found, strict=Mark("equal", f"{found.strict.reason[:-1]}, with {described}."))
        scores.append(found)
    return min(scores, key=lambda one: (BEST_FIRST.index(one.strict.status), BEST_FIRST.index(one.cleo.status)))


def _both(answer: str | None, mark: Mark) -> Score:
    return Score(answer, mark, mark)


def _fault(tree: Node) -> str | None:
    """Why the tree is not a closed form."""
    for node in walk(tree):
        if is_calculus(node):
            return "The answer holds an integral or an infinite series, so it is not a closed form."
        if isinstance(node, Number) and (node.places or 0) > 0 and _significant(node) >= _ROUNDED_FROM:
            return "The answer holds a rounded decimal, so it is not a closed form."
    return None


def _significant(number: Number) -> int:
    return int((abs(number.value) * 10 ** max(number.places or 0, 0)).numerator.bit_length() * 0.302) + 1


def _score(answer: str, tree: Node, reference: Reference, options: Options) -> Score:
    fault = _fault(tree)
    if reference.value is None:
        return _both(answer, Mark("unresolved", reference.reason))
    if unsigned(tree) == INFINITY:
        return _both(answer, Mark("different", "The answer is infinite, but the integral is not."))
    digits = options.working_digits if fault else _digits_to_compare(tree, options)
    result = evaluate_tree(tree, digits, notation=options.meanings, budget=DEFAULT_BUDGET / 4)
    if result.status != "ok":
        status: Status = "different" if result.status == "diverges" else "unresolved"
        mark = Mark(status, f"The answer has no value. {result.reason}")
        return Score(answer, Mark("different", fault) if fault else mark, mark)
    given, wanted = _Known.of(result), _Known.written(reference.value, reference.digits)
    if fault:
        strict = Mark("different", fault)
    else:
        wanted = _sharpened(wanted, given, reference, digits, options)
        copied = reference.source == "reference" and reference.latex is None
        strict = _strict(given, wanted, _fitted_digits(tree), copied)
    value = _text(given.value, min(max(result.digits, 1), options.working_digits))
    return Score(answer, strict, _cleo(given, wanted, options.tolerance), _text(abs(given.value - wanted.value)), value)


def _numerals(tree: Node) -> list[int]:
    return [_significant(node) for node in walk(tree) if isinstance(node, Number)]


def _digits_to_compare(tree: Node, options: Options) -> int:
    """Numerals of n digits in all can be fitted to about n digits of anything, so the comparison goes further."""
    return min(max(options.working_digits, 60, sum(_numerals(tree)) + 30), _MOST_DIGITS)


def _fitted_digits(tree: Node) -> int:
    numerals = _numerals(tree)
    return sum(numerals) if rational(tree) is not None or max(numerals, default=0) > 8 else 0


def _sharpened(wanted: _Known, given: _Known, reference: Reference, digits: int, options: Options) -> _Known:
    """More digits of the reference are worked out only for an answer that has all the first ones right."""
    if reference.latex is None or given.differs_from(wanted):
        return wanted
    return _sharper(reference.latex, digits, tuple(options.meanings.items())) or wanted


@lru_cache(maxsize=256)
def _sharper(latex: str, digits: int, notation: tuple[tuple[str, str], ...]) -> _Known | None:
    result = evaluate(latex, digits, notation=dict(notation), budget=DEFAULT_BUDGET / 10)
    return _Known.of(result) if result.status == "ok" and _places(result) >= digits else None


def _strict(given: _Known, wanted: _Known, fitted: int, copied: bool) -> Mark:
    """`fitted` counts digits that the answer's numerals could match by design; `copied` marks a decimal reference."""
    gap, error, size = abs(given.value - wanted.value), given.error + wanted.error, abs(wanted.value) or 1
    agreed = int(-_MP.log10(max(gap, error) / size)) if gap or error else _MOST_DIGITS
    # The last digits of someone's decimal are not trusted to refute a closed form that has twenty right.
    if gap > error and not (copied and agreed >= STRICT_DIGITS and not fitted):
        shown = min(max(agreed, 0) + 8, 60)
        return Mark("different", f"The answer is {_text(given.value, shown)}, not {_text(wanted.value, shown)}.")
    if agreed < STRICT_DIGITS:
        return Mark("unresolved", f"The values agree, but only {agreed} of {STRICT_DIGITS} digits could be compared.")
    if fitted + 5 > agreed:
        return Mark("unresolved", f"The answer's long numerals may be fitted to the {agreed} digits that are known.")
    return Mark("equal", f"The closed form agrees to {agreed} significant digits.")


def _cleo(given: _Known, wanted: _Known, tolerance: float) -> Mark:
    gap, allowed = abs(given.value - wanted.value), _MP.mpf(tolerance) * max(1, abs(wanted.value))
    error = given.error + wanted.error
    if gap - error > allowed:
        return Mark("different", f"The error is {_text(gap, 3)}, more than the {_text(allowed, 3)} allowed.")
    if gap <= allowed or not error > allowed / 100:
        status: Status = "equal" if gap <= allowed else "different"
        return Mark(status, f"The error is {_text(gap, 3)}; {_text(allowed, 3)} is allowed.")
    return Mark("unresolved", "Too few digits are known to tell whether the error is within the tolerance.")
