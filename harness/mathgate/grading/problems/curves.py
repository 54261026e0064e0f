"""Reads solutions as families of curves, and picks seeded members of a family."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from flint import acb, arb

from mathgate.grading.problems.equations import USUAL_VARIABLES
from mathgate.grading.read.labels import as_assignment
from mathgate.grading.text.rules import whole
from mathgate.maths.calculus.curves import Curves, Family, Member
from mathgate.maths.precision import Ball, Budget, Unevaluable, log2_size, precision, to_ball
from mathgate.maths.tree import (
    Add,
    Apply,
    Call,
    Mul,
    Node,
    Number,
    Pow,
    Relation,
    Series,
    Symbol,
    children,
    integer,
    map_children,
    minus,
    symbols,
    walk,
)
from mathgate.maths.values.arrays import cells, is_array, with_vectors, worked_out
from mathgate.maths.values.balls import compile_ball, rational
from mathgate.maths.values.exact import Undecidable
from mathgate.maths.values.identity import sample, variables

_MOST_CONSTANTS = 12
# Positive places come first, and several sizes, since a solution may be real only on a part of the line.
_PLACES = tuple(map(Fraction, ("1", "1/3", "5/2", "1/12", "6", "-1", "-1/3", "-3")))
_SIZES = tuple(map(Fraction, ("1", "5", "-1", "30", "1/5", "-5", "1/2")))
_WIDEST_BITS = 110
_NEAR_CENTRE = Fraction(1, 256)
_STEPS = frozenset(("floor", "ceil", "frac", "mod", "sign", "min", "max", "arg"))
TRIALS = 40
_BESSEL = whole("a Bessel function", r"([JYIK])_(-?[0-9]{1,2}(?:/[1-9])?)", yes="J_1/2", no="J_n")


class WrongKind(Exception):
    """The statement is understood, and is not of the kind that solves the problem."""


@dataclass(frozen=True)
class Setting:
    """What the letters of a solution stand for. All others are its arbitrary constants."""

    unknowns: tuple[str, ...]
    variable: str | None
    letters: frozenset[str]

    def curves(self, family: Family, budget: Budget) -> Curves:
        return Curves(family, {name: sample(name, 0) for name in sorted(self.letters)}, budget)


def read_families(items: list[Node], setting: Setting) -> list[Family]:
    """Raises WrongKind, Mismatch or Undecidable."""
    if len(setting.unknowns) == 1:
        return [_scalar(item, setting) for item in items]
    named = [assignment for item in items if (assignment := as_assignment(item))]
    values = [worked_out(with_vectors(_value(item))) for item in items]
    labels = [assignment.label for assignment in named]
    if len(named) == len(items) == len(setting.unknowns) and not any(map(is_array, values)):
        by_name = dict(zip(map(stem, labels), values, strict=True))
        is_named = set(by_name) == set(setting.unknowns)
        return [_family([by_name[name] for name in setting.unknowns] if is_named else values, labels, setting)]
    if any(len(cells(value)) != len(setting.unknowns) for value in values):
        raise WrongKind(f"it does not give {len(setting.unknowns)} functions")
    return [_family(list(cells(value)), labels, setting) for value in values]


def _value(item: Node) -> Node:
    """The right side, if the left only names it, as a column of unknowns may."""
    return item.operands[-1] if isinstance(item, Relation) and item.operators == ("=",) else item


def stem(label: Node) -> str | None:
    return label.name if isinstance(label, Symbol | Apply) else None


def _scalar(item: Node, setting: Setting) -> Family:
    (unknown,) = setting.unknowns
    labels = [item.operands[0]] if isinstance(item, Relation) else []
    item = _bare(item, unknown)
    if any("'" in name or "dot " in name for name in symbols(item)):
        raise WrongKind("it still holds a derivative")
    if not isinstance(item, Relation):
        if unknown in variables(item):
            raise Undecidable(f"it holds {unknown}, and is not an equation")
        return _family([item], labels, setting)
    if item.operators != ("=",) or item.modulus:
        raise WrongKind("it is not a function or an equation")
    left, right = item.operands
    if unknown not in variables(right) and stem(left) not in (None, setting.variable):
        return _family([right], labels, setting)
    if unknown not in variables(item):
        raise WrongKind(f"it says nothing of {unknown}")
    return _family([minus(left, right)], labels, setting, implicit_in=unknown)


def _bare(node: Node, unknown: str) -> Node:
    """With y for y(x), a product for x(y), and Bessel's functions for their letters."""
    node = map_children(node, lambda child: _bare(child, unknown))
    match node:
        case Apply(name, (Symbol(argument),)) if unknown in (name, argument):
            return Symbol(name) if name == unknown else Mul((Symbol(name), Symbol(unknown)))
        case Apply(name, (argument,)) if found := _BESSEL.find(name):
            return Call(f"bessel{found[1].lower()}", (Number(Fraction(found[2])), argument))
    return node


def _family(formulas: list[Node], labels: list[Node], setting: Setting, implicit_in: str | None = None) -> Family:
    if any(map(is_array, formulas)):
        raise WrongKind("it is a vector or a list, not one function")
    if functions := sorted(part.name for one in formulas for part in walk(one) if type(part) is Apply):
        raise Undecidable(f"the function {functions[0]} is not known")
    if any(map(_has_extreme_number, formulas)):
        raise Undecidable(f"it has a number beyond 2^±{_WIDEST_BITS}, which could hide a fault")
    names = variables(*formulas) - setting.letters - {implicit_in}
    arguments = [name for label in labels if isinstance(label, Apply) for name in sorted(variables(label) & names)]
    variable = setting.variable or next((name for name in (*arguments, *USUAL_VARIABLES) if name in names), "x")
    constants = tuple(sorted(names - {variable}))
    if len(constants) > _MOST_CONSTANTS:
        raise Undecidable(f"it has more than the limit of {_MOST_CONSTANTS} constants")
    return Family(variable, tuple(formulas), constants, implicit_in)


def _has_extreme_number(node: Node) -> bool:
    if type(node) is Symbol or (type(node) is Number and node.value.denominator == 1 and node.value < 10**9):
        return False
    if variables(node) or "infty" in symbols(node) or isinstance(node, Series):
        return any(map(_has_extreme_number, children(node)))
    with suppress(Unevaluable), precision(64):
        value = compile_ball(node, (), Budget(2000))()
        return value.is_finite() and not value.contains(0) and abs(log2_size(value)) > _WIDEST_BITS
    return False


def may_jump(family: Family) -> bool:
    """A step has no slope on either side, so derivatives at sample points cannot show it."""
    parts = (part for formula in family.formulas for part in walk(formula))
    return any(type(part) is Call and part.name in _STEPS and family.variable in symbols(part) for part in parts)


def seeded_constants(family: Family, trial: int) -> tuple[Ball, ...]:
    sizes = (_SIZES[(trial + index * (trial // 3)) % len(_SIZES)] for index in range(len(family.constants)))
    return tuple(to_ball(sample(name, trial) * size) for name, size in zip(family.constants, sizes, strict=True))


def seeded_place(family: Family, trial: int) -> Ball:
    if family.has_series:
        return to_ball(_centre(family) + sample("place", trial) * _NEAR_CENTRE)
    return to_ball(sample("place", trial) * _PLACES[trial % len(_PLACES)])


def beyond_kinks(*trees: Node) -> list[Ball]:
    """Places outside the usual ones, where a formula with bars and large numbers may change."""
    parts = [part for tree in trees for part in walk(tree)]
    inside = (inner for part in parts if type(part) is Call and part.name == "abs" for inner in walk(part))
    sizes = sorted({part.value for part in inside if type(part) is Number and part.value})
    reaches = {size for literal in sizes[-3:] for size in (literal, literal**2, 1 / literal) if size > 1}
    return [to_ball(sign * (reach + 1) * (1 + sample("place", 0))) for reach in sorted(reaches) for sign in (1, -1)]


def squares_a_constant(family: Family) -> bool:
    """A^2 e^x has a constant, and still lacks half of the curves. Under a root a square loses none."""
    parts = [part for formula in family.formulas for part in walk(formula)]
    if family.implicit_in or any(type(part) is Call and part.name in ("sqrt", "root") for part in parts):
        return False
    return any(
        parts.count(letter) == parts.count(Pow(letter, integer(2))) + parts.count(Call("abs", (letter,)))
        for letter in map(Symbol, family.constants)
    )


def _centre(family: Family) -> Fraction:
    """The 3 of a series in powers of x - 3."""
    series = (part for formula in family.formulas for part in walk(formula) if type(part) is Series)
    for index, part in ((one.variable, part) for one in series for part in walk(one.body)):
        if type(part) is Pow and isinstance(part.base, Add) and index in symbols(part.exponent):
            first, *rest = part.base.terms
            if first == Symbol(family.variable):
                return -(rational(Add(tuple(rest))) or Fraction(0))
    return Fraction(0)


def members(curves: Curves, trial: int) -> Iterator[Member]:
    """The curves to test in one trial; none if the family has no real one there."""
    family = curves.family
    x, constants = seeded_place(family, trial), seeded_constants(family, trial)
    if not family.implicit_in:
        yield Member(x, constants)
    elif not constants:
        yield from curves.above(x, ())
    else:
        height = to_ball(sample("height", trial) * _PLACES[(3 * trial + trial // 8) % len(_PLACES)])
        if type(curves.gap(x, tuple(map(abs, constants)), height)) is not acb:
            yield from _first(curves.through(x, height, constants[:-1]))


def _first(found: Iterator[Member]) -> list[Member]:
    return next(([member] for member in found), [])


def is_usable(values: list[Ball], may_be_complex: bool) -> bool:
    return all(value.is_finite() and (may_be_complex or type(value) is arb) for value in values)


def shown(value: Ball) -> str:
    real, imaginary = (0.0 if part.contains(0) else float(part.mid()) for part in (value.real, value.imag))
    return f"{real:.5g}" + (f"{imaginary:+.5g}i" if imaginary else "")


def witness(family: Family, member: Member) -> str:
    """As in "x = 0.71, c = 1.3"."""
    names = (family.variable, *([family.implicit_in] if family.implicit_in else []), *family.constants)
    values = (member.x, *([member.height] if family.implicit_in else []), *member.constants)
    return ", ".join(f"{name} = {shown(value)}" for name, value in zip(names, values, strict=True))
