"""The child process behind `symbolic`: reads pairs of trees and answers each with one byte."""

import os
import pickle
import sys
import threading
import time
from contextlib import suppress
from typing import Any

import sympy

from mathgate.maths import tree
from mathgate.maths.functions.table import FUNCTIONS
from mathgate.maths.values.identity import sample

MEMORY_BYTES = 450 * 2**20

_CONSTANTS = {
    "pi": sympy.pi,
    "e": sympy.E,
    "i": sympy.I,
    "infty": sympy.oo,
    "%": sympy.Rational(1, 100),
    "°": sympy.pi / 180,
}
_SAME_NAME = ("gamma", "zeta", "polylog", "polygamma", "erf", "erfc", "harmonic", "besselj", "fibonacci", "beta")


def to_sympy(node: tree.Node, bound: frozenset[str] = frozenset()) -> Any:
    """The tree as a SymPy expression. It is built from objects: no text reaches SymPy's parser."""

    def convert(child: tree.Node) -> Any:
        return to_sympy(child, bound)

    match node:
        case tree.Number(value):
            return sympy.Rational(value.numerator, value.denominator)
        case tree.Symbol(name):
            return _CONSTANTS[name] if name in _CONSTANTS and name not in bound else _symbol(name)
        case tree.Neg(operand):
            return -convert(operand)
        case tree.Add(terms):
            return sympy.Add(*map(convert, terms))
        case tree.Mul(factors):
            return sympy.Mul(*map(convert, factors))
        case tree.Div(top, bottom):
            return convert(top) / convert(bottom)
        case tree.Pow(base, exponent):
            return convert(base) ** convert(exponent)
        case tree.Call(name, args) if name in FUNCTIONS or name in _SAME_NAME:
            function = getattr(sympy, (FUNCTIONS[name].sympy if name in FUNCTIONS else None) or name)
            return function(*map(convert, reversed(args) if name in ("log", "root") else args))
        case tree.Apply(name, args):
            return sympy.Function(name)(*map(convert, args))
        case tree.Derivative(tree.Symbol(name), variable, order) if name != variable:
            return sympy.Function(name)(_symbol(variable)).diff(_symbol(variable), order)
        case tree.Derivative(body, variable, order):
            return sympy.diff(convert(body), _symbol(variable), order)
        case tree.Series(body, variable, lower, upper, product):
            limits = (_symbol(variable), convert(lower), convert(upper))
            return (sympy.Product if product else sympy.Sum)(to_sympy(body, bound | {variable}), limits)
        case tree.Integral(body, variable, tree.Node() as lower, tree.Node() as upper, False):
            limits = (_symbol(variable), convert(lower), convert(upper))
            return sympy.Integral(to_sympy(body, bound | {variable}), limits)
    raise ValueError(f"SymPy is not given a {type(node).__name__}")


def _symbol(name: str) -> Any:
    return sympy.Symbol(name, real=True)


def decide(left: tree.Node, right: tree.Node) -> bytes:
    a, b = to_sympy(left).doit(), to_sympy(right).doit()
    if a.has(sympy.nan, sympy.zoo) or b.has(sympy.nan, sympy.zoo):
        return b"?"
    if a == b:
        return b"="
    difference = a - b
    if difference.has(sympy.Sum, sympy.Product, sympy.Integral):
        return b"?"
    point = {symbol: sympy.Rational(*sample(symbol.name, 0).as_integer_ratio()) for symbol in difference.free_symbols}
    with suppress(ArithmeticError, TypeError):
        value = difference.subs(point).evalf(30, strict=True)
        if value.is_number and value.is_zero is False and (value.is_real or not point):
            return b"#"
    return b"=" if sympy.simplify(difference) == 0 else b"?"


def _leave_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(0)


def main() -> None:
    threading.Thread(target=_leave_with_parent, args=(os.getppid(),), daemon=True).start()
    x = _symbol("x")
    # SymPy imports much of itself on first use, which should not count against the first deadline.
    sympy.simplify(sympy.integrate(sympy.sin(x) * x, (x, 0, 1)) + sympy.Sum(1 / x**2, (x, 1, sympy.oo)).doit())
    with suppress(ImportError, ValueError, OSError):  # not every system can limit memory
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    reply = b"r"
    while True:
        sys.stdout.buffer.write(reply)
        sys.stdout.buffer.flush()
        try:
            left, right = pickle.load(sys.stdin.buffer)  # written by our own parent, from our own trees
        except EOFError:
            return
        try:
            reply = decide(left, right)
        except Exception:  # SymPy raises many kinds on input that it cannot handle
            reply = b"?"


if __name__ == "__main__":
    main()
