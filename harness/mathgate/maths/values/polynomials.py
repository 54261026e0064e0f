"""Trees as polynomials with rational coefficients. Whatever is not polynomial, such as sin x, counts as a variable."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from mathgate.maths.tree import Add, Div, Mul, Neg, Node, Number, PlusMinus, Pow
from mathgate.maths.values.exact import Undecidable

MAX_VARIABLES = 8
MAX_DEGREE = 100
MAX_TERMS = 500
MAX_COEFFICIENT_BITS = 2000


def as_polynomials(nodes: Sequence[Node]) -> list[Any]:
    """python-flint polynomials over one set of variables. Raises Undecidable past the limits."""
    ring = fmpq_mpoly_ctx.get(("x", MAX_VARIABLES), "lex")
    generators: dict[Node, Any] = {}

    def times(left: Any, right: Any) -> Any:
        product = left * right
        bits = max((number.height_bits() for number in product.coeffs()), default=0)
        if len(product) > MAX_TERMS or product.total_degree() > MAX_DEGREE or bits > MAX_COEFFICIENT_BITS:
            raise Undecidable(f"a polynomial is beyond the limits of degree {MAX_DEGREE} and {MAX_TERMS} terms")
        return product

    def convert(node: Node) -> Any:
        result = ring.constant(1)
        match node:
            case Number(value):
                return times(result, fmpq(value.numerator, value.denominator))
            case Neg(operand) | PlusMinus(operand):  # either sign has the same form
                return -convert(operand)
            case Add(terms):
                return times(result, sum(map(convert, terms)))
            case Mul(factors):
                for factor in factors:
                    result = times(result, convert(factor))
                return result
            case Div(top, Number(value)) if value:
                return times(convert(top), fmpq(value.denominator, value.numerator))
            case Pow(base, Number(value)) if value.denominator == 1 and value <= MAX_DEGREE:
                polynomial = convert(base)
                for _ in range(int(value)):
                    result = times(result, polynomial)
                return result
            case Pow(_, Number(value)) if value > MAX_DEGREE:
                raise Undecidable(f"a power is beyond the limit of {MAX_DEGREE}")
        if node not in generators:
            if len(generators) == MAX_VARIABLES:
                raise Undecidable(f"it has more than the limit of {MAX_VARIABLES} variables")
            generators[node] = ring.gen(len(generators))
        return generators[node]

    return [convert(node) for node in nodes]
