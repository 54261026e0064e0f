"""Facts about numbers that are stated in words, such as "91 is prime" or "the sum of 3 and 4 is 8"."""

import math
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from flint import fmpz

from mathgate.grading.steps.chains import Notation, read_side
from mathgate.grading.steps.claims import Finding, invalid, unchecked, valid
from mathgate.grading.steps.integers import divisibility, whole_number
from mathgate.grading.text.rules import Rule, anywhere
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
_STOP = r"(?= number|[.,;)]| and| so|$)"
_POWER = r"\d{1,12}(?:\^\{?\d{1,3}\}?)?"
_PRODUCT = rf"({_POWER}(?: ?(?:\\times|\\cdot|[*×]) ?{_POWER}){{1,12}})(?=\.(?![.\d])|,|$)"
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


def _root(number: int, said: int) -> Finding:
    return (
        _is("Its square root", math.isqrt(number), said)
        if number >= 0 <= said and math.isqrt(number) ** 2 == number
        else unchecked("It may be rounded.")
    )


def _binary(first: int, second: int, digits: int) -> Finding:
    return _is("In binary it", int(f"{first or second:b}"), digits)


def _fact(pattern: str, check: Check, yes: str, no: str) -> tuple[Rule, Check]:
    return anywhere(f'a fact such as "{yes}"', f"(?m){pattern}", yes=yes, no=no), check


# fmt: off
_FACTS = (
    _fact(
        rf"{_START}{_N}{_IS} (?:divisible by|a multiple of) {_N}{_END}", lambda n, no, d: divisibility(d, n, no),
        "12 is divisible by 4", "x + 12 is divisible by 4",
    ),
    _fact(
        rf"{_START}{_N}{_IS} a (?:factor|divisor) of {_N}{_END}", lambda d, no, n: divisibility(d, n, no),
        "4 is a factor of 12", "4 is a factor of 12n",
    ),
    _fact(
        rf"{_START}{_N}( does not)? divides? {_N}{_END}", lambda d, no, n: divisibility(d, n, no),
        "4 divides 12", "4 divides 12 + n",
    ),
    _fact(
        rf"{_START}{_N}{_IS} (?:a )?prime(?= number|[.,;)]| and| so| itself|$)", _prime,
        "7 is prime", "7 is a prime factor",
    ),
    _fact(
        rf"{_START}{_N}{_IS} a perfect square(?! mod)", _square,
        "9 is a perfect square", "2 is a perfect square mod 7",
    ),
    _fact(
        rf"(?:{_START}|(?<== )){_N} ?(?:\\div|÷|/|divided by) ?{_N}{_GIVES}{_N}{_REMAINDER}{_N}{_END}", _division,
        "7 / 2 = 3 remainder 1", "7 / 2 = 3.5",
    ),
    _fact(
        rf"remainder (?:when|of) {_N} (?:is )?divided by {_N} is {_N}{_END}", _remainder,
        "remainder when 7 is divided by 2 is 1", "remainder when n is divided by 2 is 1",
    ),
    _fact(
        rf"(?:greatest common (?:divisor|factor)|GC[DF]|gcd)(?: \(\w+\))? of {_N} and {_N}{_GIVES}{_N}{_END}",
        lambda a, b, said: _is("Their greatest common divisor", math.gcd(a, b), said),
        "gcd of 4 and 6 is 2", "gcd of 4 and n is 2",
    ),
    _fact(
        rf"(?:least common multiple|LCM|lcm)(?: \(\w+\))? of {_N} and {_N}{_GIVES}{_N}{_END}",
        lambda a, b, said: _is("Their least common multiple", math.lcm(a, b), said),
        "lcm of 4 and 6 is 12", "lcm of 4 and 6 is 2^2 * 3",
    ),
    _fact(
        rf"(?<!of the )(?<!digit )sum of {_N} and {_N}{_GIVES}{_N}{_END}", lambda a, b, c: _is("Their sum", a + b, c),
        "sum of 4 and 6 is 10", "half of the sum of 4 and 6 is 5",
    ),
    _fact(
        rf"(?<!of the )product of {_N} and {_N}{_GIVES}{_N}{_END}", lambda a, b, c: _is("Their product", a * b, c),
        "product of 4 and 6 is 24", "half of the product of 4 and 6 is 12",
    ),
    _fact(
        rf"[Aa]dd(?:ing)? {_N} (?:to|and) {_N}{_GIVES}{_N}{_END}", lambda a, b, c: _is("Their sum", a + b, c),
        "adding 4 to 6 gives 10", "adding 4 to 6x gives 10",
    ),
    _fact(
        rf"[Ss]ubtract(?:ing)? {_N} from {_N}{_GIVES}{_N}{_END}", lambda a, b, c: _is("The difference", b - a, c),
        "subtracting 4 from 6 gives 2", "subtracting 4 from 6 gives 2x",
    ),
    _fact(
        rf"[Mm]ultiply(?:ing)? {_N} by {_N}{_GIVES}{_N}{_END}", lambda a, b, c: _is("Their product", a * b, c),
        "multiplying 4 by 6 gives 24", "multiplying 4 by 6 gives 2.4",
    ),
    _fact(
        rf"{_START}{_N}% of {_N} is {_N}{_END}", lambda a, b, c: _is("That share", Fraction(a * b, 100), c),
        "50% of 6 is 3", "50% of 6 is 1 less",
    ),
    _fact(
        rf"{_START}{_N}(?: is)? divided by {_N},? (?:leaves|gives|has|the remainder is)(?: a remainder(?: of)?)?"
        rf"(?<!gives)(?<!has) {_N}{_END}", _remainder,
        "7 divided by 2 leaves a remainder of 1", "7 divided by 2 gives 3",
    ),
    _fact(
        rf"{_START}{_N}{_IS} (?:an )?odd{_STOP}", lambda n, no: divisibility(2, n, not no),
        "7 is odd", "x + 7 is odd",
    ),
    _fact(
        rf"{_START}{_N}{_IS} (?:an )?even{_STOP}", lambda n, no: divisibility(2, n, no),
        "8 is even", "8 is even larger",
    ),
    _fact(
        rf"sum of the digits of {_N} is {_N}{_END}", lambda n, said: _is("It", sum(map(int, str(abs(n)))), said),
        "sum of the digits of 12 is 3", "sum of the digits of 12 is 1 + 2",
    ),
    _fact(
        rf"(?<!of the )square root of {_N} is {_N}{_END}", _root,
        "square root of 9 is 3", "square root of 8 is 2.83",
    ),
    _fact(
        rf"{_START}{_N} squared is {_N}{_END}", lambda n, said: _is("Its square", n * n, said),
        "3 squared is 9", "3 squared is 1 more",
    ),
    _fact(
        rf"(?:binary representation of {_N}|{_START}{_N} in binary) is ([01]{{2,30}})(?:_\{{?2\}}?)?{_END}", _binary,
        "5 in binary is 101", "5 in binary is short",
    ),
    _fact(
        rf"prime factorization of {_N} is:? {_PRODUCT}", lambda n, said: _is("That product", said, n),
        "prime factorization of 12 is 2^2 * 3.", "prime factorization of 12 is 12 = 2^2 * 3.",
    ),
    _fact(
        rf"{_START}[Hh]alf of {_N} is {_N}{_END}", lambda a, c: _is("Half of it", Fraction(a, 2), c),
        "Half of 6 is 3", "Half of 6 is 1 more",
    ),
)
# fmt: on
_MARKUP = anywhere(
    "LaTeX's dress", r"\\(?:text|boxed)\s*\{([^{}]*)\}|\\[\[\]() ,;]|\\quad|\\?\$", yes=r"\boxed{7}", no=r"\sqrt{7}"
)


class Fact(NamedTuple):
    text: str
    before: str
    after: str
    check: Callable[[Work], Finding]
    position: int
    numbers: list[str]
    has_result: bool
    """Its last number is worked out from the others."""


def stated_facts(text: str) -> Iterator[Fact]:
    text = re.sub(r"[ \t]+", " ", _MARKUP.replace(text, r" \1 "))
    text = re.sub(r"(?m)^ | (?=[.,;)])|(?<=\() ", "", text)
    for rule, check in _FACTS:
        for found in rule.find_all(text):
            before, after = text[max(found.start() - 200, 0) : found.start()], text[found.end() : found.end() + 200]
            numbers = [part for part in found.groups() if part and "not" not in part]
            has_result = len(numbers) == len(found.groups()) and "not" not in rule.pattern
            yield Fact(
                found[0], before, after, partial(_checked, check, found.groups()), found.start(), numbers, has_result
            )


def _checked(check: Check, parts: tuple[str | None, ...], work: Work) -> Finding:
    """`parts` are the groups of its pattern: numbers, and an optional "not"."""
    work.spend(200)
    return check(*(_number(part, work) if part and "not" not in part else bool(part) for part in parts))


def _number(text: str, work: Work) -> int:
    if tree := read_side(text, Notation()).tree:
        return whole_number(tree, work)
    raise Undecidable("it is not a number")
