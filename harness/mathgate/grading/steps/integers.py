"""Congruences, remainders and divisibility."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from mathgate.grading.steps.chains import Chain
from mathgate.grading.steps.claims import Finding, invalid, unchecked, valid
from mathgate.grading.steps.values import size, unknowns, value_of
from mathgate.maths.tree import Add, Call, Div, Mul, Neg, Node, Pow, integer, minus, substitute, walk
from mathgate.maths.values.exact import Undecidable, Work

_MOST_RESIDUES = 1000
_NEAR = 20  # sides of a chain over which a written "mod" is taken to hold


def whole_number(node: Node, work: Work) -> int:
    number = value_of(node, work).whole
    if number is None or abs(number) > 10**300:
        raise Undecidable("it is not a whole number of moderate size")
    return number


def residue(node: Node, modulus: int, work: Work) -> int:
    """Works modulo throughout, so that a power of any size is cheap and a quotient is by the inverse."""
    work.spend(1 + modulus.bit_length() // 4)
    try:
        match node:
            case Neg(operand):
                return -residue(operand, modulus, work) % modulus
            case Add(parts) | Mul(parts):
                combine = sum if isinstance(node, Add) else math.prod
                return int(combine(residue(part, modulus, work) for part in parts)) % modulus
            case Pow(base, exponent):
                return pow(residue(base, modulus, work), whole_number(exponent, work), modulus)
            case Div(top, bottom) if value_of(node, work).whole is None:
                return residue(top, modulus, work) * pow(residue(bottom, modulus, work), -1, modulus) % modulus
    except ValueError:
        raise Undecidable("a number in it has no inverse") from None
    number = value_of(node, work).whole
    if number is None:
        raise Undecidable("it is not a whole number")
    return number % modulus


def _remainder_of(node: Node | None) -> tuple[Node, ...]:
    """The two arguments of `a mod m`."""
    return node.args if isinstance(node, Call) and node.name == "mod" else ()


def is_modular(chain: Chain, index: int) -> bool:
    is_marked = "equiv" in chain.relations[index] or "divides" in chain.relations[index]
    return bool(chain.modulus) or is_marked or any(_remainder_of(side.tree) for side in chain.sides[:_NEAR])


def modular(chain: Chain, index: int, work: Work) -> Finding:
    """Checks a link whose sides have no variables."""
    left, right, relation = chain.sides[index].tree, chain.sides[index + 1].tree, chain.relations[index]
    assert left and right
    if "divides" in relation:
        return divisibility(whole_number(left, work), whole_number(right, work), relation != "divides")
    modulus = _modulus(chain, index)
    if modulus is None or unknowns(modulus) or relation not in ("=", "equiv", "not equiv"):
        return unchecked("Its modulus is not known.")
    number = abs(whole_number(modulus, work))
    if number == 0:
        return unchecked("Its modulus is 0.")
    x, y = (
        residue(args[0] if (args := _remainder_of(side))[1:] == (modulus,) else side, number, work)
        for side in (left, right)
    )
    verdict = valid if (x == y) == (relation != "not equiv") else invalid
    return verdict(f"Modulo {number} the left side is {x} and the right is {y}.")


def _modulus(chain: Chain, index: int) -> Node | None:
    if chain.modulus:
        return chain.modulus.tree
    written = (_remainder_of(side.tree) for side in (*chain.sides[index : index + _NEAR], chain.sides[0]))
    return next((args[1] for args in written if args), None)


class _Congruence(NamedTuple):
    gap: Node
    """Its left side less its right."""
    modulus: Node


def _as_congruence(chain: Chain) -> _Congruence | None:
    """None unless it is polynomial."""
    left, right, modulus = chain.sides[0].tree, chain.sides[-1].tree, chain.modulus and chain.modulus.tree
    if not (left and right and modulus) or "not equiv" in chain.relations:
        return None
    found = _Congruence(minus(left, right), modulus)
    return found if all(map(_is_polynomial_step, walk(Add(tuple(found))))) else None


def _is_polynomial_step(node: Node) -> bool:
    return not isinstance(node, Div | Call) and not (isinstance(node, Pow) and unknowns(node.exponent))


def congruence_follows(before: Chain, claim: Chain, work: Work) -> Finding | None:
    """For two congruences in one variable, by trying every residue."""
    old, new = _as_congruence(before), _as_congruence(claim)
    if not old or not new or re.match(r"\s*(?:,|or)", claim.rest):
        return None
    names = unknowns(old.gap)
    if len(names) != 1 or names != unknowns(new.gap):
        return None
    small, large = sorted(abs(whole_number(one.modulus, work)) for one in (old, new))
    if not 0 < small <= large <= _MOST_RESIDUES or large % small:
        return None
    return _by_residues(old, new, min(names), range(large), work)


def _by_residues(old: _Congruence, new: _Congruence, name: str, residues: range, work: Work) -> Finding | None:
    cost = size(old.gap) + size(new.gap)

    def solutions(congruence: _Congruence, among: Iterable[int]) -> list[int]:
        modulus, found = abs(whole_number(congruence.modulus, work)), []
        for value in among:
            work.spend(cost)
            if residue(substitute(congruence.gap, {name: integer(value)}), modulus, work) == 0:
                found.append(value)
        return found

    values = solutions(old, residues)
    kept = solutions(new, values)
    if values and not kept:
        return invalid(f"The congruence before it holds at {name} = {values[0]}, and this does not.")
    return valid("It holds for every residue that the congruence before it allows.") if kept == values != [] else None


def divisibility(divisor: int, number: int, is_negated: bool) -> Finding:
    if divisor == 0:
        return unchecked("Its divisor is 0.")
    left_over = number % abs(divisor)
    return (valid if (left_over == 0) != is_negated else invalid)(f"{number} divided by {divisor} leaves {left_over}.")
