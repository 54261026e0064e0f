"""Exact arithmetic with what number theory and recurrences need."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from flint import fmpz

from mathgate.grading.formalization.conditions import is_wholeness
from mathgate.maths.tree import Add, Apply, Call, Listing, Mul, Neg, Node, Pow, Relation, minus, symbols
from mathgate.maths.values.exact import Exact, Undecidable, Work

_LARGEST_FACTORED = 10**15
_LAST_TERM = 5000
_OF_DIVISORS: dict[str, Callable[[fmpz], fmpz]] = {
    "phi": fmpz.euler_phi,
    "varphi": fmpz.euler_phi,
    "sigma": lambda n: n.divisor_sigma(1),
    "tau": lambda n: n.divisor_sigma(0),
    "mu": fmpz.moebius_mu,
}
_SEQUENCES: dict[str, Callable[[int], int | Fraction]] = {
    "fibonacci": lambda n: int(fmpz.fib_ui(n)),
    "lucas": lambda n: int(2 * fmpz.fib_ui(n + 1) - fmpz.fib_ui(n)),
    "catalan": lambda n: math.comb(2 * n, n) // (n + 1),
    "harmonic": lambda n: sum(Fraction(1, k) for k in range(1, n + 1)),
    "derangement": lambda n: sum((-1) ** k * math.perm(n, n - k) for k in range(n + 1)),
}


def whole(value: Fraction) -> int:
    if value.denominator != 1:
        raise Undecidable("a number that must be whole is not")
    return value.numerator


class Arithmetic(Exact):
    def __init__(self, rules: Sequence[Relation], work: Work) -> None:
        super().__init__({}, work)
        self.rules = rules
        self.terms: dict[tuple[str, int], Fraction] = {}

    def at(self, node: Node, point: Mapping[str, Fraction]) -> Fraction:
        outer, self.point = self.point, {**self.point, **point}
        try:
            return Fraction(self.value(node))
        finally:
            self.point = outer

    def applied(self, node: Node) -> Fraction:
        if isinstance(node, Call) and node.name == "mod" and isinstance(node.args[0], Pow | Mul | Add):
            modulus = self.value(node.args[1])
            if modulus.denominator == 1 and modulus > 0:
                return Fraction(self.residue(node.args[0], int(modulus)))
        return Fraction(super().applied(node))

    def residue(self, node: Node, modulus: int) -> Fraction:
        """Works modulo throughout, so that a power of any size is cheap."""
        self.work.spend(1 + modulus.bit_length() // 16)
        if isinstance(node, Pow) and (exponent := self.value(node.exponent)) >= 0 and exponent.denominator == 1:
            self.work.spend(exponent.numerator.bit_length() * (1 + modulus.bit_length() // 64))
            return Fraction(pow(whole(self.residue(node.base, modulus)), int(exponent), modulus))
        if isinstance(node, Neg):
            return -self.residue(node.operand, modulus) % modulus
        if isinstance(node, Add):
            return Fraction(sum(self.residue(term, modulus) for term in node.terms)) % modulus
        if isinstance(node, Mul):
            return Fraction(math.prod(whole(self.residue(factor, modulus)) for factor in node.factors) % modulus)
        return Fraction(self.value(node)) % modulus

    def generic(self, node: Apply) -> Fraction:
        if len(node.args) != 1:
            raise Undecidable(f"{node.name} is not a function that is known")
        number = whole(self.value(node.args[0]))
        if any(_name(rule) == node.name and symbols(rule.operands[0]) for rule in self.rules):
            return self.term(node.name, number)
        if node.name in _OF_DIVISORS and 0 < number < _LARGEST_FACTORED:
            self.work.spend(number.bit_length() ** 2 // 20)
            return Fraction(int(_OF_DIVISORS[node.name](fmpz(number))))
        if node.name in _SEQUENCES and 0 <= number <= _LAST_TERM // 5:
            return self.named_term(node.name, number)
        raise Undecidable(f"{node.name} is not a function that is known there")

    def named_term(self, name: str, index: int) -> Fraction:
        self.work.spend(20 * index)
        for rule in self.rules:
            if _name(rule) == name and self.value(rule.operands[1]) != _SEQUENCES[name](self.index_of(rule) % 100):
                raise Undecidable("it starts a well-known sequence in another way, and gives no recurrence")
        return Fraction(_SEQUENCES[name](index))

    def index_of(self, rule: Relation, variable_at: int = 0) -> int:
        call = rule.operands[0]
        assert isinstance(call, Apply)
        return whole(self.at(call.args[0], dict.fromkeys(symbols(call), Fraction(variable_at))))

    def term(self, name: str, index: int) -> Fraction:
        """Works upwards from the first terms, so that nothing nests deeply."""
        if (name, index) in self.terms:
            return self.terms[name, index]
        starts, general = self.recurrence(name)
        first, shift = min(starts, default=index + 1), self.index_of(general)
        if not first <= index <= first + _LAST_TERM or self.index_of(general, 1) != shift + 1:
            raise Undecidable(f"the recurrence for {name} does not lead from its first terms to term {index}")
        for place in range(first, index + 1):
            if (name, place) not in self.terms:
                point = dict.fromkeys(symbols(general.operands[0]), Fraction(place - shift))
                self.terms[name, place] = self.at(starts.get(place, general.operands[1]), point)
        return self.terms[name, index]

    def recurrence(self, name: str) -> tuple[dict[int, Node], Relation]:
        """The first terms by their indices, and the rule for the rest."""
        own = [rule for rule in self.rules if _name(rule) == name]
        starts = {self.index_of(rule): rule.operands[1] for rule in own if not symbols(rule.operands[0])}
        return starts, next(rule for rule in own if symbols(rule.operands[0]))

    def holds(self, condition: Node) -> bool:
        if isinstance(condition, Listing) and condition.joiner == "not":
            return not self.holds(condition.items[0])
        if isinstance(condition, Relation) and is_wholeness(condition):
            return bool(self.value(condition.operands[0]).denominator == 1)
        if isinstance(condition, Relation) and condition.modulus:
            modulus, gap = abs(whole(self.value(condition.modulus))), minus(*condition.operands)
            return not (self.residue(gap, modulus) if modulus else self.value(gap))
        return super().holds(condition)


def _name(rule: Relation) -> str:
    call = rule.operands[0]
    return call.name if isinstance(call, Apply) else ""
