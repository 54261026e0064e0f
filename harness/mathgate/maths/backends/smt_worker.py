"""The child process behind `smt`: reads one query, and writes what z3 finds."""

import operator
import os
import pickle
import sys
import threading
from fractions import Fraction
from functools import reduce
from typing import Any

import z3

from mathgate.maths.backends.smt import Found, Query
from mathgate.maths.tree import Add, Call, Div, Listing, Mul, Neg, Node, Number, Pow, Relation, Symbol, unsigned
from mathgate.maths.values.exact import Undecidable

_WORK = 600_000  # z3's own count, for each question put to it
_MEGABYTES = 450
_HIGHEST_POWER = 24
_MOST_DESCENTS = 200
_RELATIONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Terms:
    """Builds z3's terms from our trees. No text reaches its parser."""

    def __init__(self, whole: frozenset[str], prefix: str = "") -> None:
        self.whole, self.prefix = whole, prefix
        self.variables: dict[str, Any] = {}
        self.provisos: list[Any] = []
        """What must hold for the terms to have values."""

    def variable(self, name: str) -> Any:
        if name in ("pi", "°", "%", "infty") or name.startswith("const "):
            raise Undecidable("the SMT solver has only algebraic numbers")
        make = z3.Int if name in self.whole else z3.Real
        return self.variables.setdefault(name, make(self.prefix + name))

    def term(self, node: Node) -> Any:
        match node:
            case Number(value):
                return z3.IntVal(value.numerator) if value.denominator == 1 else z3.RealVal(value)
            case Symbol(name):
                return self.variable(name)
            case Neg(operand):
                return -self.term(operand)
            case Add(parts) | Mul(parts):
                return reduce(operator.add if isinstance(node, Add) else operator.mul, map(self.term, parts))
            case Div(top, bottom):
                return self.quotient(self.term(top), self.term(bottom))
            case Pow(base, exponent):
                return self.power(self.term(base), exponent)
            case Call(name, args):
                return self.call(name, *map(self.term, args))
        raise Undecidable(f"the SMT solver is not given a {type(node).__name__.lower()}")

    def quotient(self, top: Any, bottom: Any) -> Any:
        self.provisos.append(bottom != 0)
        return _real(top) / _real(bottom)

    def power(self, base: Any, exponent: Node) -> Any:
        count = unsigned(exponent)
        if not isinstance(count, Number) or count.value.denominator != 1 or count.value > _HIGHEST_POWER:
            raise Undecidable("the SMT solver takes only small whole powers")
        product = reduce(operator.mul, [base] * int(count.value), z3.IntVal(1))
        return product if count is exponent else self.quotient(z3.IntVal(1), product)

    def call(self, name: str, first: Any, *rest: Any) -> Any:
        if name == "abs":
            return z3.If(first < 0, -first, first)
        if name in ("min", "max"):
            return reduce(lambda a, b: z3.If((a < b) == (name == "min"), a, b), rest, first)
        if name == "floor":
            return z3.ToInt(_real(first))
        if name == "mod" and z3.is_int(first) and z3.is_int(rest[0]):
            self.provisos.append(rest[0] > 0)
            return first % rest[0]
        if name == "sqrt":
            root = self.variable(f"root {len(self.variables)}")
            self.provisos += [root >= 0, root * root == first]
            return root
        raise Undecidable(f"the SMT solver is not given {name}")

    def condition(self, node: Node) -> Any:
        if isinstance(node, Listing):
            parts = list(map(self.condition, node.items))
            return z3.Not(*parts) if node.joiner == "not" else z3.Or(parts) if node.joiner == "or" else z3.And(parts)
        assert isinstance(node, Relation)
        if node.operators == ("in",):
            return z3.IsInt(_real(self.term(node.operands[0])))
        left, right = map(self.term, node.operands)
        if node.modulus:
            return self.call("mod", left - right, self.term(node.modulus)) == 0
        return _RELATIONS[node.operators[0]](left, right)

    def posed(self, query: Query) -> tuple[Any, list[Any]]:
        """The conditions as one, and the terms wanted."""
        conditions, terms = list(map(self.condition, query.conditions)), list(map(self.term, query.terms))
        return z3.And(*conditions, *self.provisos), terms


def _real(term: Any) -> Any:
    return z3.ToReal(term) if z3.is_int(term) else term


def _fraction(value: Any) -> Fraction:
    if z3.is_algebraic_value(value):
        value = value.approx(40)
    return Fraction(value.as_long()) if z3.is_int_value(value) else Fraction(value.as_fraction())


def _values(facts: list[Any], terms: list[Any]) -> tuple[Any, list[Any]]:
    """z3's verdict, and the terms' values if it found any. A fresh solver chooses a stronger method than a used one."""
    solver = z3.Solver()
    solver.set("rlimit", _WORK)
    solver.add(facts)
    verdict = solver.check()
    return verdict, [solver.model().eval(term, model_completion=True) for term in terms if verdict == z3.sat]


def _all(facts: list[Any], terms: list[Any], most: int) -> Found:
    found: list[tuple[Fraction, ...]] = []
    while len(found) <= most:
        verdict, values = _values(facts, terms)
        if verdict != z3.sat:
            return Found(found, verdict == z3.unsat)
        found.append(tuple(map(_fraction, values)))
        facts = [*facts, z3.Or([term != value for term, value in zip(terms, values, strict=True)])]
    return Found(found, False)


def _least_whole(facts: list[Any], term: Any) -> list[Any]:
    """Goes down in strides that double while they succeed."""
    verdict, best = _values(facts, [term])
    stride = 1
    for _ in range(_MOST_DESCENTS if verdict == z3.sat else 0):
        verdict, lower = _values([*facts, term <= best[0] - stride], [term])
        if verdict == z3.unknown or (verdict == z3.unsat and stride == 1):
            break
        best, stride = (lower, 2 * stride) if lower else (best, stride // 2)
    return best if verdict == z3.unsat and stride == 1 else []


def _least_real(facts: list[Any], term: Any, query: Query, sign: int) -> list[Any]:
    rival = Terms(query.whole, "rival ")
    holds, (other,) = rival.posed(query)
    none_is_less = z3.ForAll(list(rival.variables.values()), z3.Implies(holds, sign * other >= term))
    return _values([*facts, none_is_less], [term])[1]


def answer(query: Query) -> Found:
    holds, terms = Terms(query.whole).posed(query)
    if query.goal not in ("min", "max"):
        return _all([holds], terms, query.most)
    sign = 1 if query.goal == "min" else -1
    term = sign * terms[0]
    least = _least_whole([holds], term) if z3.is_int(term) else _least_real([holds], term, query, sign)
    return Found([(sign * _fraction(value),) for value in least], bool(least))


def main() -> None:
    query, seconds = pickle.load(sys.stdin.buffer)  # written by our own parent, from our own trees
    alarm = threading.Timer(seconds, os._exit, [1])  # in case the parent has been killed
    alarm.daemon = True
    alarm.start()
    z3.set_param("memory_max_size", _MEGABYTES)
    try:
        found: Found | str = answer(query)
    except Undecidable as error:
        found = str(error)
    sys.stdout.buffer.write(pickle.dumps(found))


if __name__ == "__main__":
    main()
