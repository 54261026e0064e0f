"""What an answer says about the range of its own letters, as in "k in Z" or "C > 0".

Reading an answer drops such remarks, so they are looked for in its text.
"""

import re
from typing import Literal

from mathgate.grading.problems.candidates import INDEX
from mathgate.grading.problems.statements import flattened
from mathgate.grading.read.labels import as_assignment
from mathgate.grading.text.latex import plain
from mathgate.grading.text.rules import anywhere
from mathgate.maths.tree import Call, Listing, Node, Relation, Symbol, substitute, walk
from mathgate.maths.values.identity import variables

Domain = Literal["real", "whole", "bounded", "narrow"]
"""All the reals, all the integers, the reals on one side of a bound, or any other part of them."""

_LETTER = r"(?<![A-Za-z\\_^{])(?:[A-Za-z](?:_\{?[0-9]\}?)?)"
_DECLARED = anywhere(
    "a range for some letters",
    rf"(?:[,;(]|\b(?:for|with|where|and|all|any)\b)\s*(?P<letters>(?:{_LETTER}\s*,\s*){{0,8}}{_LETTER})\s*"
    r"(?:(?:\\in\b|∈)\s*(?:(?:\\mathbb\s*\{?|(?=[RCZN]\b))(?P<system>[RCZN])\}?(?P<part>[_^])?|(?P<sign>[ℝℂℤℕ])|(?=\S))"
    r"|(?P<order>[<>≤≥]|\\[lg]eq?\b|\\[lg]t\b))",
    yes=r"x = 2k, k \in \mathbb{Z}",
    no=r"x \in \mathbb{R}",
)
_SYSTEMS: dict[str, Domain] = {**dict.fromkeys("RCℝℂ", "real"), **dict.fromkeys("Zℤ", "whole")}


def declared(text: str) -> dict[str, Domain]:
    found: dict[str, Domain] = {}
    for remark in _DECLARED.find_all(plain(text[:2000])):
        system = "" if remark["part"] else remark["system"] or remark["sign"] or ""
        domain: Domain = "bounded" if remark["order"] else _SYSTEMS.get(system, "narrow")
        found |= dict.fromkeys(re.sub(r"[{}\s]", "", remark["letters"]).split(","), domain)
    return found


def as_declared(answer: Node, domains: dict[str, Domain]) -> Node:
    """Without those remarks, and with letters whose names show whether they run through the integers."""
    items = flattened(answer, (",",))
    kept = [item for item in items if not _is_about(item, set(domains))] or items
    names: dict[str, Node] = {name: Symbol(f"real {name}") for name in domains if domains[name] == "real"}
    if list(domains.values()) == ["whole"]:
        names = dict.fromkeys(domains, Symbol(INDEX))
    return substitute(kept[0] if len(kept) == 1 else Listing(",", tuple(kept)), names)


def _is_about(item: Node, letters: set[str]) -> bool:
    """As both parts of "s, t in R" are."""
    subject = item.operands[0] if isinstance(item, Relation) and "=" not in item.operators else item
    return isinstance(subject, Symbol) and subject.name in letters


def restricts(text: str, answer: Node, given: set[str], may_be_whole: bool) -> bool:
    """Whether it keeps a letter of its own, which is none of those `given`, to a part of its range."""
    own = variables(answer) - given
    domains = {domain for letter, domain in declared(text).items() if letter in own}
    if "narrow" in domains or ("whole" in domains and not may_be_whole):
        return True
    # Under a root or in an implicit solution, C > 0 only says where there is a curve.
    is_explicit = all(
        as_assignment(part) for part in walk(answer) if isinstance(part, Relation) and "=" in part.operators
    )
    has_root = any(isinstance(part, Call) and part.name in ("sqrt", "root", "ln", "log") for part in walk(answer))
    return "bounded" in domains and is_explicit and not has_root
