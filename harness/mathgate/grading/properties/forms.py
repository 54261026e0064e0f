"""The forms that an answer can be required to have."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from mathgate.errors import MathgateError, suggestion
from mathgate.grading.read.labels import as_assignment
from mathgate.grading.verdict import Finding, different, equal, every, unresolved
from mathgate.maths.tree import (
    Add,
    Bracketed,
    Call,
    Derivative,
    Div,
    Integral,
    Listing,
    Matrix,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Quantity,
    Ratio,
    Relation,
    Series,
    Symbol,
    children,
    unsigned,
    walk,
)
from mathgate.maths.values.exact import Undecidable
from mathgate.maths.values.identity import variables

_ALIASES = {"factorised": "factored", "factorized": "factored", "prime_factorization": "prime_factorisation"}
_LARGEST_PRIME_BITS = 1024


def form_name(form: str) -> str:
    """The name in FORMS, given with spaces, hyphens or underscores, in British or American spelling."""
    name = str(form).strip().lower().replace(" ", "_").replace("-", "_")
    name = _ALIASES.get(name, name)
    if name not in _CHECKS:
        raise MathgateError(f"There is no form {form!r}. {suggestion(name, FORMS)}")
    return name


def check_form(form: str, answer: Node) -> Finding:
    """Equal when every value in the answer has the form."""
    shown = form.replace("_", " ")

    def check(value: Node) -> Finding:
        try:
            fault = _CHECKS[form](value)
        except Undecidable as limit:
            return unresolved(f"the value is right, but the required form ({shown}) could not be checked: {limit}")
        return different(f"the value is right, but not in the required form ({shown}): {fault}") if fault else equal("")

    return every(map(check, _values(answer)), f"it is in the required form ({shown})")


def _values(node: Node) -> Iterator[Node]:
    match node:
        case Listing(_, parts) | Bracketed(_, parts):
            for part in parts:
                yield from _values(part)
        case Matrix(rows):
            yield from (entry for row in rows for entry in row)
        case Quantity(value):
            yield value
        case Relation():
            for side in _sides_to_check(node):
                yield from _values(side)
        case _:
            yield node


def _sides_to_check(node: Relation) -> tuple[Node, ...]:
    """Not a name, the working before a result, or an approximation after it."""
    operators, operands = node.operators, node.operands
    if named := as_assignment(node):
        return (named.value,)
    if "approx" in operators:
        return (operands[operators.index("approx")],)
    if set(operators) == {"="} and (len(operands) > 2 or not isinstance(operands[1], Number)):
        return operands[-1:]
    return operands


def _whole(node: Node) -> int | None:
    node = unsigned(node)
    return int(node.value) if isinstance(node, Number) and node.places is None and node.value.denominator == 1 else None


def _factors(node: Node) -> Iterator[Node]:
    """The bases of a product or quotient of whole powers."""
    match unsigned(node):
        case Mul(parts):
            for part in parts:
                yield from _factors(part)
        case Div(top, bottom):
            yield from (*_factors(top), *_factors(bottom))
        case Pow(base, exponent) if _whole(exponent) is not None:
            yield from _factors(base)
        case other:
            yield other


def _polynomials(*nodes: Node) -> list[Any]:
    from mathgate.maths.values.polynomials import as_polynomials

    return as_polynomials(nodes)


def _is_sum_with_variables(node: Node) -> bool:
    return isinstance(node, Add) and bool(variables(node))


def _factored(node: Node) -> str | None:
    if not variables(node):
        return _prime_factorisation(node) if _whole(node) is not None else None
    return _first(map(_reducible, filter(_is_sum_with_variables, _factors(node))))


def _first(faults: Iterable[str | None]) -> str | None:
    return next(filter(None, faults), None)


def _reducible(factor: Node) -> str | None:
    if any(_is_sum_with_variables(part) for term in children(factor) for part in _factors(term)):
        return "it has a sum of bracketed terms"
    content, parts = _polynomials(factor)[0].factor()
    if sum(power for _, power in parts) > 1:
        return "a polynomial in it can be factored further"
    return f"a common factor of {abs(content.p)} is left" if abs(content.p) > 1 and content.q == 1 else None


def _terms(node: Node) -> list[Node]:
    return [term for part in node.terms for term in _terms(part)] if isinstance(node, Add) else [node]


def _expanded(node: Node) -> str | None:
    terms, is_number = _terms(node), not variables(node)
    return _first(_unexpanded(unsigned(term), is_number) for term in terms) or _uncollected(terms)


def _unexpanded(term: Node, is_number: bool) -> str | None:
    top = term.numerator if isinstance(term, Div) and variables(term.denominator) else term
    if _has_bracket(term, top, is_number):
        return "a bracket is not multiplied out"
    if isinstance(term, Call) and term.name in ("ln", "log") and len(list(_factors(term.args[-1]))) > 1:
        return "the logarithm of a product is not split"
    letters = [factor for factor in _factors(top) if isinstance(factor, Symbol)]
    return "a term repeats a variable" if len(set(letters)) < len(letters) else None


def _has_bracket(term: Node, top: Node, is_number: bool) -> bool:
    sums = [part for part in _factors(top) if isinstance(part, Add) and (is_number or variables(part))]
    if isinstance(term, Div) and sums == [term.numerator]:  # a numerator needs no brackets
        return bool(_expanded(term.numerator))
    return bool(sums)


def _uncollected(terms: list[Node]) -> str | None:
    try:
        monomials = [polynomial.monoms() for polynomial in _polynomials(*terms)]
    except Undecidable:
        return None
    single = [tuple(found) for found in monomials if len(found) == 1]
    return "like terms are not collected" if len(set(single)) < len(single) else None


def _lowest_terms(node: Node) -> str | None:
    node = unsigned(node)
    if isinstance(node, Number):
        return "it is a decimal" if node.value.denominator != 1 else None
    if isinstance(node, Ratio):
        sizes = list(map(_whole, node.terms))
        return None if None not in sizes and math.gcd(*filter(None, sizes)) == 1 else "the ratio can be reduced"
    is_arithmetic = all(isinstance(part, Number | Add | Mul | Div | Neg) for part in walk(node))
    if is_arithmetic and not _is_single_fraction(node):
        return "it is not a single fraction of whole numbers"
    return _first(map(_unreduced, walk(node)))


def _is_single_fraction(node: Node) -> bool:
    match node:
        case Add((first, Div() as fraction)) if _whole(first) is not None:  # a mixed number
            return _is_single_fraction(fraction)
        case Div(top, bottom):
            return None not in (_whole(top), _whole(bottom))
    return False


def _unreduced(node: Node) -> str | None:
    if not isinstance(node, Div):
        return None
    if _whole(node.denominator) == 1:
        return "a denominator is 1"
    top, bottom = _polynomials(node.numerator, node.denominator)
    common = math.gcd(*(int(number.p) for number in (*top.coeffs(), *bottom.coeffs())))
    if common > 1 or not top.gcd(bottom).is_constant():
        return "a numerator and its denominator have a common factor"
    return None


def _prime_factorisation(node: Node) -> str | None:
    from flint import fmpz

    for factor in _factors(node):
        value = _whole(factor)
        if value is None:
            return "it is not a product of powers of whole numbers"
        if value.bit_length() > _LARGEST_PRIME_BITS:
            raise Undecidable(f"a factor has more than the limit of {_LARGEST_PRIME_BITS} bits")
        if not fmpz(value).is_probable_prime():
            return f"{value} is not prime"
    return None


def _exact(node: Node) -> str | None:
    decimals = any(
        type(part) is Number and part.places is not None and part.value.denominator != 1 for part in walk(node)
    )
    return "it has a decimal" if decimals else None


def _closed_form(node: Node) -> str | None:
    if any(isinstance(part, Integral | Series | Derivative) for part in walk(node)):
        return "it has a sum, product, integral or derivative left to work out"
    return _exact(node)


_CHECKS: dict[str, Callable[[Node], str | None]] = {
    "factored": _factored,
    "expanded": _expanded,
    "lowest_terms": _lowest_terms,
    "prime_factorisation": _prime_factorisation,
    "exact": _exact,
    "closed_form": _closed_form,
}
FORMS = tuple(_CHECKS)
