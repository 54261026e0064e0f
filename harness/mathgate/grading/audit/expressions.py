"""Questions about an expression or about numbers, with no equation in them."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import gcd, lcm, prod

from mathgate.grading.audit import algebra
from mathgate.grading.audit.answers import Expected
from mathgate.grading.audit.values import constant, value_of
from mathgate.grading.audit.wording import Question, Unchecked
from mathgate.maths.tree import Node

_LARGEST_TO_LIST = 10_000


def about_expressions(question: Question, nodes: Sequence[Node]) -> Expected | None:
    cues = question.cues
    if question.states_a_result:
        raise Unchecked("its formula is given as a result, so the question may run backwards")
    if "coefficient" in cues:
        return _coefficient(question, nodes)
    if len(nodes) == 1:
        return _about_expression(question, nodes[0])
    if not nodes or cues - {"natural", "simplify"} not in ({"gcd"}, {"lcm"}):
        return None
    numbers = [constant(node) for node in nodes]
    if any(number.denominator != 1 or number < 1 for number in numbers):
        return None
    if "gcd" in cues:
        return Expected("the greatest common divisor", [str(gcd(*map(int, numbers)))])
    return Expected("the least common multiple", [str(lcm(*map(int, numbers)))])


def _coefficient(question: Question, nodes: Sequence[Node]) -> Expected | None:
    term = question.beside("coefficient", -1 if question.is_korean else 1)
    rest = [node for node in nodes if node != term]
    if question.cues - {"expand", "simplify"} != {"coefficient"} or not isinstance(term, Node) or len(rest) != 1:
        return None
    names = algebra.unknowns(rest[0])
    terms = list(algebra.polynomial(term, names).terms())
    # With a letter that the term lacks, the coefficient could be an expression in that letter.
    if len(terms) != 1 or terms[0][1] != 1 or algebra.unknowns(term) != names:
        return None
    return Expected("the coefficient", [str(dict(algebra.polynomial(rest[0], names).terms()).get(terms[0][0], 0))])


def _about_expression(question: Question, node: Node) -> Expected | None:
    names = algebra.unknowns(node)
    if not names:
        return _about_number(question, node)
    found, cues = algebra.polynomial(node, names), question.cues
    if cues == {"roots"} and len(names) == 1:
        roots = algebra.real_roots(algebra.coefficients(node, names[0]))
        return Expected("the roots", [", ".join(root.text for root in roots)])
    if cues == {"factor"}:
        return Expected("the factors", [algebra.factored(found, names)], "factored")
    if cues - {"expand", "simplify"} == {"constant_term"} and len(names) == 1:
        return Expected("the constant term", [str(algebra.coefficients(node, names[0])[0])])
    expanded = algebra.written(found, names)
    if cues and cues <= {"expand", "simplify"}:
        return Expected("the expansion", [expanded], "expanded", doubtful=[] if "expand" in cues else [expanded])
    return None


def _about_number(question: Question, node: Node) -> Expected | None:
    cues = question.cues
    if cues <= {"simplify"}:
        return value_of(node)
    if cues - {"simplify"} == {"radical"}:
        return replace(value_of(node), needs_simplest_root=True)
    number = constant(node)
    if cues & {"square_roots", "square_root"}:
        return _square_roots(question, node, number) if number > 0 else None
    cues -= {"natural", "factor", "distinct"}
    if number.denominator != 1 or number < 2 or not cues & {"primes", "prime_factors", "divisors"}:
        return None
    return _about_whole_number(cues, int(number))


def _square_roots(question: Question, node: Node, number: Fraction) -> Expected | None:
    # "The positive number 81" describes the number. Anywhere else, the word chooses one of the two roots.
    parts, place = list(question.parts), question.parts.index(node)
    if place > 0 and parts[place - 1] in ("positive", "natural"):
        del parts[place - 1]
    asked = set(parts) - {node, "simplify"}
    sides = [word for word in ("positive", "negative") if word in asked]
    if asked - set(sides[:1]) not in ({"square_root"}, {"square_roots"}):
        return None
    root = algebra.square_root(number)
    if sides:
        return Expected(f"the {sides[0]} square root", [root if sides[0] == "positive" else f"-{root}"])
    return _either_root(question, node, root)


def _either_root(question: Question, node: Node, root: str) -> Expected | None:
    both = f"{root}, -{root}"
    if "square_root" in question.cues:
        return Expected("the square root", [root], doubtful=[both])
    # In Korean, "root 49" with the word first is 7, and "the roots of 49" are 7 and -7.
    is_ambiguous = question.is_korean and question.beside("square_roots", 1) == node
    return None if is_ambiguous else Expected("both square roots", [both])


def _about_whole_number(cues: set[str], number: int) -> Expected | None:
    powers = algebra.prime_powers(number)
    if cues - {"powers"} == {"primes"}:
        product = " \\times ".join(f"{prime}^{{{power}}}" if power > 1 else str(prime) for prime, power in powers)
        return Expected("the prime factorisation", [product], "prime_factorisation")
    if "prime_factors" in cues:
        return _about_primes(cues - {"prime_factors"}, powers)
    if cues == {"divisors"} and number <= _LARGEST_TO_LIST:
        return _divisors(number)
    return _about_divisors(cues, powers)


def _divisors(number: int) -> Expected:
    divisors = [str(divisor) for divisor in range(1, number + 1) if number % divisor == 0]
    signed = ", ".join(f"{divisor}, -{divisor}" for divisor in divisors)
    return Expected("the positive divisors", [", ".join(divisors)], doubtful=[signed])


def _about_divisors(cues: set[str], powers: Sequence[tuple[int, int]]) -> Expected | None:
    if cues == {"divisors", "count"}:
        return Expected("the number of positive divisors", [str(prod(power + 1 for _, power in powers))])
    if cues == {"divisors", "sum"}:
        total = prod((prime ** (power + 1) - 1) // (prime - 1) for prime, power in powers)
        return Expected("the sum of the positive divisors", [str(total)])
    return None


def _about_primes(cues: set[str], powers: Sequence[tuple[int, int]]) -> Expected | None:
    """Repeated primes may fairly be counted once or each time."""
    distinct = [prime for prime, _ in powers]
    repeated = [prime for prime, power in powers for _ in range(power)]
    if cues in ({"larger"}, {"smaller"}):
        return Expected(f"the {min(cues)} prime factor", [str(distinct[-1 if "larger" in cues else 0])])
    if cues in ({"sum"}, {"count"}):
        figure = sum if "sum" in cues else len
        return Expected(
            f"the {min(cues)} of the prime factors", [str(figure(distinct))], doubtful=[str(figure(repeated))]
        )
    if cues:
        return None
    others = [joiner.join(map(str, repeated)) for joiner in (", ", " \\times ")]
    return Expected("the prime factors", [", ".join(map(str, distinct))], doubtful=others)
