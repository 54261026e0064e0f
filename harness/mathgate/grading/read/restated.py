"""A value that may be given twice, in two forms: "3/4 (0.75)", "π/4 (45°)" or "2 m = 200 cm"."""

from mathgate.grading.read.cleaning import cleaned
from mathgate.grading.read.formula import read_or_none
from mathgate.grading.read.labels import unlabelled
from mathgate.grading.text.rules import whole
from mathgate.maths.tree import Node, Quantity, Relation

_LONGEST = 300

# With no gap before it, a bracket is a factor or an argument.
_THEN_IN_BRACKETS = whole(
    "a value, a gap, and another in brackets",
    r"(?P<first>.+?)(?:\\?[ ~]|\\[,;]|\\q?quad)++(?:\\left)?\("
    r"(?:\s|=|≈|\\approx|\\text\{ ?(?:about|approximately|roughly) ?\}|about|approximately|roughly)*+"
    r"(?P<second>(?:[^()]|\([^()]*\)){1,80}?)(?:\\right)?\)",
    yes=r"\frac34\quad(0.75)",
    no=r"\frac34(0.75)",
)
_THAT_IS = whole(
    "a value, words that announce the same again, and another",
    r"(?P<first>.+?)(?:[\s,]|\\[,; ]|\\q?quad)*+(?:\\text\{ ?)?(?:i\.e\.|that is),? ?\}?"
    r"(?:[\s,]|\\[,; ])*+(?P<second>.+)",
    yes=r"\frac34, \text{i.e. } 75\%",
    no=r"\frac34, 75\%",
)


def two_forms(text: str, tree: Node | None) -> tuple[Node, Node] | None:
    """The two values, which are not yet known to agree."""
    match tree:
        case Relation(operators, (*_, Quantity() as first, Quantity() as second)) if set(operators) == {"="}:
            return first, second
    if len(text) > _LONGEST:
        return None
    bare = cleaned(text).strip("$ ")
    found = _THAT_IS.find(bare) if "i.e" in bare or "that is" in bare else None
    found = found or (_THEN_IN_BRACKETS.find(bare) if bare.endswith(")") else None)
    if not found:
        return None
    named, again = read_or_none(found["first"]), read_or_none(found["second"])
    if named is None or again is None:
        return None
    return None if unlabelled(named) == again else (named, again)
