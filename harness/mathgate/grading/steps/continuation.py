"""Joins a chain to the line before it, where it goes on from that."""

import re
from dataclasses import replace

from mathgate.grading.steps import wording
from mathgate.grading.steps.chains import Chain
from mathgate.grading.steps.values import literal, size, unknowns
from mathgate.grading.text.rules import anywhere
from mathgate.maths.tree import Apply, Node, Symbol

_REWRITES = anywhere(
    "a verb that rewrites the formula after it",
    r"(?i)\b(?:factor(?:i[sz]e|i[sz]ing|ing)?|expand(?:ing)?)(?: the \w+)?"
    r"\s+(?:(?![a-z]{3})[^:;])*\b(?:as|into|to get)\s*$",
    yes="We factor x^2 - 1 as ",
    no="We factor 2 out of x as ",
)


def continued(chain: Chain, previous: Chain | None, lead: str, sentence: str) -> Chain:
    """The chain with the last side of the previous one put in front, or else the chain itself."""
    if previous is None or chain.formula.style == "note":
        return chain
    last = previous.sides[-1]
    if _is_factored_as(chain, previous, lead, sentence):
        return replace(chain, sides=[last, *chain.sides], relations=["="])
    if not chain.sides[0].text and chain.relations:
        return replace(chain, sides=[last, *chain.sides[1:]]) if _goes_on(chain, previous, lead) else chain
    return _after_expression(chain, previous, lead)


def _after_expression(chain: Chain, previous: Chain, lead: str) -> Chain:
    last = previous.sides[-1]
    if not last.tree or literal(last.tree) or previous.modulus or set(previous.relations) - {"=", "approx"}:
        return chain
    if not previous.relations and _is_same_expression(chain, previous, last.tree, lead):
        return replace(chain, sides=[last, *chain.sides], relations=["=", *chain.relations])
    if previous.relations and _is_same_name(chain, previous, last.tree, lead):
        return replace(chain, sides=[last, *chain.sides[1:]])
    return chain


def _is_factored_as(chain: Chain, previous: Chain, lead: str, sentence: str) -> bool:
    """For "we factor A as B"."""
    old, new = previous.sides[-1].tree, chain.sides[0].tree
    if chain.relations or previous.relations or lead.strip() not in ("as", "into", "to get") or not (old and new):
        return False
    return bool(unknowns(old)) and unknowns(old) == unknowns(new) and bool(_REWRITES.find(sentence))


def _is_next(lead: str) -> bool:
    return not re.search(r"[A-Za-z]{2}|[,;]", lead)


def _says_same(lead: str) -> bool:
    return len(lead) < 100 and bool(wording.SAME_VALUE.find(lead))


def _goes_on(chain: Chain, previous: Chain, lead: str) -> bool:
    """For a line that starts with its relation."""
    if previous.modulus and not chain.modulus:
        return False
    is_open = previous.formula.style == "displayed" and not (previous.relations and previous.sides[0].text)
    return _is_next(lead) or _says_same(lead) or (is_open and len(lead) < 150 and bool(wording.REWRITTEN.find(lead)))


def _is_same_expression(chain: Chain, previous: Chain, last: Node, lead: str) -> bool:
    """For "A, which simplifies to B"."""
    first = chain.sides[0].tree
    if not (first and _says_same(lead) and wording.RESULT.find(lead)) or unknowns(first) != unknowns(last):
        return False
    if chain.relations and (unknowns(first) or literal(first) or chain.formula.style != "displayed"):
        return False
    return _means_all_of(previous, lead)


def _means_all_of(previous: Chain, lead: str) -> bool:
    if previous.formula.style == "displayed" or re.match(r"\W*This (?!expression)", lead):
        return True
    # An expression inside a sentence may be only a part of what is being simplified.
    return not re.search(r"[.:]\s*[A-Z]|\b(?:so|thus|and|expression)\b", lead)


def _is_same_name(chain: Chain, previous: Chain, last: Node, lead: str) -> bool:
    """For "total = 3 + 4" and then "total = 7"."""
    name = chain.sides[0]
    if chain.relations[:1] not in (["="], ["approx"]) or name.key != previous.sides[0].key:
        return False
    value = chain.sides[1].tree
    if value is None or (unknowns(last) and name.tree and not isinstance(name.tree, Symbol | Apply)):
        return False
    return _is_same_value(value, last, lead)


def _is_same_value(value: Node, last: Node, lead: str) -> bool:
    if unknowns(value) != unknowns(last):
        return not unknowns(value) and len(lead) < 80 and bool(wording.COMBINED.find(lead))
    # A value that is no simpler is the next root or the next case.
    return _says_same(lead) or (_is_next(lead) and (bool(unknowns(value)) or size(value) < size(last)))
