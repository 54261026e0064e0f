"""Facts about numbers that are stated in words, such as "91 is prime" or "the sum of 3 and 4 is 8"."""

import math
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from flint import fmpz

from mathgate.grading.steps.chains import Notation, read_side
from mathgate.grading.steps.claims import Finding, invalid, unchecked, valid
from mathgate.grading.steps.integers import divisibility, whole
from mathgate.maths.values.exact import Undecidable, Work

Check = Callable[..., Finding]
_N = r"(-?\d{1,3}(?:,\d{3}){1,8}|-?\d{1,30}(?:\^\{?\d{1,2}\}?|!)?)"
_START = r"(?:^|(?<=[.:;(] )|(?<=[^\d], )|(?<=\()|(?<=[Ss]ince )|(?<=cause )|(?<=that )|(?<=[Bb]ut )|(?<=[Ss]o ))"
_END = (
    r"(?![\d^!/{_%]|[.,]\d|[a-z]| ?[-+*\\×=^(] ?[\d(a-z]"
    r"| (?:or|times|plus|minus|more|less|fewer|greater|larger|bigger|smaller|away|short|above|below|and \D))"
)
_IS = r"(?:,? which)? is( not)?(?: also| indeed| evenly)?"
_GIVES = r",? ?(?:=|(?:which )?(?:is|equals|gives(?: us)?)|to get|we get) ?"
_REMAINDER = r",? \(?(?:with |and )?(?:an? )?(?:remainder|R|r)(?: of)? ?"


def _is(what: str, found: Fraction | int, said: int) -> Finding:
    if found == said:
        return valid(f"{what} is {found}.")
    return unchecked("It may be rounded.") if -1 < found - said < 1 else invalid(f"{what} is {found}, not {said}.")


def _division(number: int, divisor: int, quotient: int, remainder: int) -> Finding:
    return _is(f"{divisor} * {quotient} + {remainder}", divisor * quotient + remainder, number)


def _remainder(number: int, divisor: int, said: int) -> Finding:
    return (
        _is("The remainder", number % divisor, said)
        if divisor > 0 <= min(number, said)
        else unchecked("It has a negative number.")
    )


def _prime(number: int, is_negated: bool) -> Finding:
    if not 1 < number < 10**18:
        return unchecked("Its number is out of range.")
    factor = min(int(prime) for prime, _ in fmpz(number).factor())
    reason = f"{number} is prime." if factor == number else f"{number} is {factor} * {number // factor}."
    return (valid if (factor == number) != is_negated else invalid)(reason)


def _square(number: int, is_negated: bool) -> Finding:
    root = math.isqrt(abs(number))
    reason = f"{root}^2 is {root**2} and {root + 1}^2 is {(root + 1) ** 2}."
    return (valid if (root**2 == number) != is_negated else invalid)(reason)


_FACTS: dict[str, Check] = {
    rf"{_START}{_N}{_IS} (?:divisible by|a multiple of) {_N}{_END}": lambda n, no, d: divisibility(d, n, no),
    rf"{_START}{_N}{_IS} a (?:factor|divisor) of {_N}{_END}": lambda d, no, n: divisibility(d, n, no),
    rf"{_START}{_N}( does not)? divides? {_N}{_END}": lambda d, no, n: divisibility(d, n, no),
    rf"{_START}{_N}{_IS} (?:a )?prime(?= number|[.,;)]| and| so| itself|$)": _prime,
    rf"{_START}{_N}{_IS} a perfect square(?! mod)": _square,
    rf"(?:{_START}|(?<== )){_N} ?(?:\\div|÷|/|divided by) ?{_N}{_GIVES}{_N}{_REMAINDER}{_N}{_END}": _division,
    rf"remainder (?:when|of) {_N} (?:is )?divided by {_N} is {_N}{_END}": _remainder,
    rf"(?:greatest common (?:divisor|factor)|GC[DF]|gcd)(?: \(\w+\))? of {_N} and {_N}{_GIVES}{_N}{_END}": (
        lambda a, b, said: _is("Their greatest common divisor", math.gcd(a, b), said)
    ),
    rf"(?:least common multiple|LCM|lcm)(?: \(\w+\))? of {_N} and {_N}{_GIVES}{_N}{_END}": (
        lambda a, b, said: _is("Their least common multiple", math.lcm(a, b), said)
    ),
    rf"(?<!of the )(?<!digit )sum of {_N} and {_N}{_GIVES}{_N}{_END}": lambda a, b, c: _is("Their sum", a + b, c),
    rf"(?<!of the )product of {_N} and {_N}{_GIVES}{_N}{_END}": lambda a, b, c: _is("Their product", a * b, c),
    rf"[Aa]dd(?:ing)? {_N} (?:to|and) {_N}{_GIVES}{_N}{_END}": lambda a, b, c: _is("Their sum", a + b, c),
    rf"[Ss]ubtract(?:ing)? {_N} from {_N}{_GIVES}{_N}{_END}": lambda a, b, c: _is("The difference", b - a, c),
    rf"[Mm]ultiply(?:ing)? {_N} by {_N}{_GIVES}{_N}{_END}": lambda a, b, c: _is("Their product", a * b, c),
    rf"{_START}{_N}% of {_N} is {_N}{_END}": lambda a, b, c: _is("That share", Fraction(a * b, 100), c),
    rf"{_START}[Hh]alf of {_N} is {_N}{_END}": lambda a, c: _is("Half of it", Fraction(a, 2), c),
}
_PATTERNS = [(re.compile(pattern, re.MULTILINE), check) for pattern, check in _FACTS.items()]
_MARKUP = re.compile(r"\\(?:text|boxed)\s*\{([^{}]*)\}|\\[\[\]() ,;]|\\quad|\\?\$")


def stated_facts(text: str) -> Iterator[tuple[str, str, str, Callable[[Work], Finding]]]:
    """Each fact, the words before it, the words after it, and how to check it."""
    text = re.sub(r"[ \t]+", " ", _MARKUP.sub(r" \1 ", text))
    text = re.sub(r"(?m)^ | (?=[.,;)])|(?<=\() ", "", text)
    for pattern, check in _PATTERNS:
        for found in pattern.finditer(text):
            before, after = text[max(found.start() - 200, 0) : found.start()], text[found.end() : found.end() + 200]
            yield found[0], before, after, partial(_checked, check, found.groups())


def _checked(check: Check, parts: tuple[str | None, ...], work: Work) -> Finding:
    """`parts` are the groups of its pattern: numbers, and an optional "not"."""
    work.spend(200)
    return check(*(_number(part, work) if part and "not" not in part else bool(part) for part in parts))


def _number(text: str, work: Work) -> int:
    if tree := read_side(text, Notation()).tree:
        return whole(tree, work)
    raise Undecidable("it is not a number")
