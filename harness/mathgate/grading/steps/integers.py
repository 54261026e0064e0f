"""Congruences, remainders and divisibility."""

import math
import re

from mathgate.grading.steps.chains import Chain
from mathgate.grading.steps.claims import Finding, invalid, unchecked, valid
from mathgate.grading.steps.values import unknowns, value_of
from mathgate.maths.tree import Add, Call, Div, Mul, Neg, Node, Pow, integer, minus, substitute, walk
from mathgate.maths.values.exact import Undecidable, Work

_MOST_RESIDUES = 1000
_NEAR = 20  # sides of a chain over which a written "mod" is taken to hold


def whole(node: Node, work: Work) -> int:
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
                return pow(residue(base, modulus, work), whole(exponent, work), modulus)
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
        return divisibility(whole(left, work), whole(right, work), relation != "divides")
    written = [
        args[1] for side in (*chain.sides[index : index + _NEAR], chain.sides[0]) if (args := _remainder_of(side.tree))
    ]
    modulus = chain.modulus.tree if chain.modulus else next(iter(written), None)
    if modulus is None or unknowns(modulus) or relation not in ("=", "equiv", "not equiv"):
        return unchecked("Its modulus is not known.")
    number = abs(whole(modulus, work))
    if number == 0:
        return unchecked("Its modulus is 0.")
    x, y = (
        residue(args[0] if (args := _remainder_of(side))[1:] == (modulus,) else side, number, work)
        for side in (left, right)
    )
    verdict = valid if (x == y) == (relation != "not equiv") else invalid
    return verdict(f"Modulo {number} the left side is {x} and the right is {y}.")


def congruence_follows(before: Chain, claim: Chain, work: Work) -> Finding | None:
    """For two congruences in one variable, by trying every residue."""
    parts = [[side and side.tree for side in (one.sides[0], one.sides[-1], one.modulus)] for one in (before, claim)]
    trees = [tree for part in parts for tree in part if tree]
    if len(trees) < 6 or "not equiv" in before.relations + claim.relations or re.match(r"\s*(?:,|or)", claim.rest):
        return None
    names = unknowns(Add(tuple(trees[:2])))
    nodes = [node for tree in trees for node in walk(tree)]
    is_polynomial = not any(isinstance(n, Div | Call) or (isinstance(n, Pow) and unknowns(n.exponent)) for n in nodes)
    if len(names) != 1 or names != unknowns(Add(tuple(trees[3:5]))) or not is_polynomial:
        return None
    (name,) = names
    old, new = abs(whole(trees[2], work)), abs(whole(trees[5], work))
    if not 0 < max(old, new) <= _MOST_RESIDUES or not min(old, new) or max(old, new) % min(old, new):
        return None

    def holds(left: Node, right: Node, modulus: int, value: int) -> bool:
        work.spend(len(nodes))
        return residue(substitute(minus(left, right), {name: integer(value)}), modulus, work) == 0

    values = [value for value in range(max(old, new)) if holds(trees[0], trees[1], old, value)]
    kept = [value for value in values if holds(trees[3], trees[4], new, value)]
    if values and not kept:
        return invalid(f"The congruence before it holds at {name} = {values[0]}, and this does not.")
    return valid("It holds for every residue that the congruence before it allows.") if kept == values != [] else None


def divisibility(divisor: int, number: int, is_negated: bool) -> Finding:
    if divisor == 0:
        return unchecked("Its divisor is 0.")
    left_over = number % abs(divisor)
    return (valid if (left_over == 0) != is_negated else invalid)(f"{number} divided by {divisor} leaves {left_over}.")
