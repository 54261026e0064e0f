"""Fresh variants of an item that is a template: variables with ranges, constraints, and a computed answer."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import count

from mathgate.errors import MathgateError, clip
from mathgate.maths.syntax.parser import ParseError, parse
from mathgate.maths.tree import Node, Relation, symbols, walk
from mathgate.maths.values.exact import Exact, Inexact, Undecidable, Undefined, Work

MOST_DRAWS = 20_000
_NUMBER = r"\s*(-?\d+(?:\.\d+)?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?:step{_NUMBER})?")
_PLACEHOLDER = re.compile(r"<<(.+?)>>")
Values = dict[str, Fraction | str]


class Template:
    """Each variable is a range such as `2..9`, a list to choose from, or a formula in the earlier ones."""

    def __init__(self, variables: Mapping[str, str | list[str]], constraints: Sequence[str]) -> None:
        self._variables = variables
        self._constraints = constraints
        for name, domain in variables.items():
            if not domain:
                raise MathgateError(f"the variable {name} has nothing to choose from. Give a range such as 2..9.")

    def original(self, given: Mapping[str, str]) -> Values:
        free = [
            name for name, domain in self._variables.items() if isinstance(domain, list) or _RANGE.fullmatch(domain)
        ]
        if sorted(given) != sorted(free):
            raise MathgateError(f"`original` gives {', '.join(given) or 'nothing'}. Give exactly {', '.join(free)}.")
        values = self._completed({name: _literal(text) for name, text in given.items()}, iter(()))
        if broken := "a formula with no value" if values is None else self._broken(values):
            raise MathgateError(f"`original` does not meet {broken}. Change its values.")
        assert values is not None
        return values

    def draws(self, seed: str) -> Iterator[Values]:
        """Values that meet the constraints. Raises MathgateError when it has gone long without finding any."""
        # SHA-256 of a counter is the same in every Python on every machine, which `random` does not promise.
        chance = (int.from_bytes(hashlib.sha256(f"{seed} {n}".encode()).digest()) for n in count())
        failures: dict[str, int] = {}
        for _ in range(MOST_DRAWS):
            values = self._completed({}, chance)
            if values is not None and not (broken := self._broken(values)):
                yield values
            else:
                broken = "a formula with no value" if values is None else broken
                failures[str(broken)] = failures.get(str(broken), 0) + 1
        if sum(failures.values()) == MOST_DRAWS:
            raise MathgateError(
                f"none of {MOST_DRAWS:,} draws met the constraints; most failed "
                f"{max(failures, key=failures.__getitem__)}. "
                "Widen the ranges, or define a variable by a formula so that the constraint always holds."
            )

    def _completed(self, given: Values, chance: Iterator[int]) -> Values | None:
        values: Values = {}
        for name, domain in self._variables.items():
            if name in given:
                values[name] = given[name]
            elif isinstance(domain, list):
                values[name] = _literal(domain[next(chance) % len(domain)])
            elif found := _RANGE.fullmatch(domain):
                low, high, step = (Fraction(part) for part in (found[1], found[2], found[3] or "1"))
                if step <= 0 or high < low:
                    raise MathgateError(
                        f"the range {domain!r} of {name} is empty. Write LOW..HIGH, with a positive step."
                    )
                values[name] = low + step * (next(chance) % ((high - low) // step + 1))
            else:
                try:
                    values[name] = computed(domain, values)
                except Undefined:
                    return None
        return values

    def _broken(self, values: Values) -> str | None:
        return next((repr(constraint) for constraint in self._constraints if not _holds(constraint, values)), None)


def _literal(text: str) -> Fraction | str:
    return Fraction(text) if re.fullmatch(r"-?\d+(\.\d+|/[1-9]\d*)?", text) else text


@lru_cache(maxsize=4096)
def _tree(formula: str, names: tuple[str, ...]) -> Node:
    """Each name becomes one subscripted letter, since the parser would take `price` for a product or a word."""
    slots = {name: f" {{v_{{{index}}}}} " for index, name in enumerate(names)}
    text = re.sub(r"(?<![\\A-Za-z_])[A-Za-z]\w*", lambda word: slots.get(word[0], word[0]), formula.replace("==", "="))
    try:
        # A name before a bracket multiplies it; the parser would read a function.
        return parse(re.sub(r"(v_\{\d+\}\}) +\(", r"\1 * (", text))
    except ParseError as error:
        raise MathgateError(f"cannot read the formula {clip(formula)!r} ({error}). Mend it.") from None


def _bound(formula: str, values: Values) -> tuple[Node, dict[str, Fraction]]:
    numbers = {name: value for name, value in values.items() if isinstance(value, Fraction)}
    tree, point = _tree(formula, tuple(numbers)), {f"v_{index}": value for index, value in enumerate(numbers.values())}
    if symbols(tree) - point.keys() - {"pi", "e", "infty", "°", "%"}:
        raise MathgateError(
            f"the formula {clip(formula)!r} uses a name that is not one of its numbers "
            f"({', '.join(numbers) or 'none'}). "
            "Put * between names, and define each before it is used."
        )
    return tree, point


def computed(formula: str, values: Values) -> Fraction:
    tree, point = _bound(formula, values)
    try:
        value: Fraction = Exact(point, Work()).value(tree)
    except (Inexact, Undecidable):
        return _recognised(formula, tree, point)
    return value


def _recognised(formula: str, tree: Node, point: dict[str, Fraction]) -> Fraction:
    """The rational value of an integral or series, from 60 digits of it."""
    from mathgate.maths.evaluate import evaluate_tree

    result = evaluate_tree(tree, 60, bindings=point)
    if result.status == "ok" and not result.value.imag and (result.digits >= 60 or result.error < 1e-55):
        digits = Fraction(str(result)) if result.digits else Fraction(0)
        value = digits.limit_denominator(10**12)
        if abs(value - digits) <= (abs(value) + 1) / 10**50:
            return value
    raise MathgateError(
        f"the formula {clip(formula)!r} has no rational value. Keep what is irrational outside it, as in "
        f"\\sqrt{{<<a*b>>}}."
    )


def _holds(constraint: str, values: Values) -> bool:
    if whole := re.fullmatch(r"(.+) is (not )?(?:an integer|whole)", constraint):
        tree, point = _bound(whole[1], values)
        try:
            return bool(Exact(point, Work()).value(tree).denominator == 1) != bool(whole[2])
        except Inexact:
            return bool(whole[2])
        except (Undefined, Undecidable):
            return False
    tree, point = _bound(re.sub(r" % ", r" \\bmod ", constraint), values)
    if not any(isinstance(node, Relation) for node in walk(tree)):
        raise MathgateError(
            f"the constraint {clip(constraint)!r} states nothing. Write one such as a < b, or a/b is whole."
        )
    try:
        return Exact(point, Work()).holds(tree)
    except Undefined:
        return False
    except (Inexact, Undecidable):
        raise MathgateError(
            f"the constraint {clip(constraint)!r} cannot be decided exactly. Use rational values."
        ) from None


def shown(value: Fraction | str, *, as_decimal: bool) -> str:
    if isinstance(value, str) or value.denominator == 1:
        return str(value)
    places = next((places for places in range(1, 7) if (value * 10**places).denominator == 1), None)
    if as_decimal and places:
        digits = str(abs(value) * 10**places).zfill(places + 1)
        return f"{'-' * (value < 0)}{digits[:-places]}.{digits[-places:]}"
    return f"{'-' * (value < 0)}\\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def filled(text: str, values: Values, *, is_answer: bool = False, is_exact: bool = False) -> str:
    """The text with each `<<formula>>` worked out. An answer with none is one formula.

    Only a question, unless it `is_exact`, may show a fraction as a decimal.
    """
    if is_answer and not _PLACEHOLDER.search(text):
        text = f"<<{text}>>"

    def value_of(found: re.Match[str]) -> str:
        formula = found[1].strip()
        value = values[formula] if formula in values else computed(formula, values)
        written = shown(value, as_decimal=not (is_answer or is_exact))
        if text[: found.start()].endswith(("^", "_")) and len(written) > 1:
            return f"{{{written}}}"  # LaTeX raises only the first character of x^12
        # -3^2 is not (-3)^2, and 2 - -3 is not how people write.
        is_base = text[found.end() :].startswith(("^", "!"))
        follows_sign = re.search(r"[-+*] ?$", text[: found.start()])
        needs_brackets = (written.startswith("-") and follows_sign) or (is_base and written.startswith(("-", "\\frac")))
        return f"({written})" if needs_brackets else written

    return _PLACEHOLDER.sub(value_of, text)
