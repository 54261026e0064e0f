"""Reads a block's formulas, with what statements need and answers never do: limits, sets, entries, divisibility.

Each of those is cut out of the text, read by itself, and put back into the parser's tree as an `Apply` whose name
starts with @. Its bound variables get names of their own, so that no definition can reach them.
"""

import re
from collections.abc import Callable
from itertools import count

from mathgate.grading.formalization.block import depths, group_end, outermost, split
from mathgate.grading.formalization.conditions import all_of, divides, membership, negated, pairs
from mathgate.grading.text.rules import Rewrite, anywhere, opening, rewritten, whole
from mathgate.maths.syntax.parser import Options, ParseError, parse
from mathgate.maths.tree import Apply, Listing, Node, Relation, SetBuilder, Symbol, integer, substitute, symbols, walk

_SPELLINGS = (
    Rewrite(
        "a word in a formula",
        r"\\(?:text|mathrm|operatorname)\s*\{\s*(or|and|not|is even|is odd|is prime|[Tt]r|det|min|max)\s*\}",
        r" \1 ",
        example=(r"\text{ or }", " or "),
        no=r"\text{m}",
    ),
    Rewrite("an even number", r"\bis even\b", r"\\equiv 0 \\pmod 2", example=("is even", r"\equiv 0 \pmod 2"), no="is"),
    Rewrite("an odd number", r"\bis odd\b", r"\\equiv 1 \\pmod 2", example=("is odd", r"\equiv 1 \pmod 2"), no="is"),
    Rewrite("a prime number", r"\bis prime\b", r"\\in \\mathbb{P}", example=("is prime", r"\in \mathbb{P}"), no="is"),
    Rewrite(
        "whole numbers in words",
        r"(?:\\text\s*\{)?\s*\b(?:is an? |are )?(positive |non-?negative )?(?:integer|whole number)s?\b(?:\s*\})?",
        lambda found: r" \in \mathbb{Z}" + {"p": "^+", "n": r"_{\ge 0}", "": ""}[(found[1] or "")[:1]],
        example=("n is a positive integer", r"n \in \mathbb{Z}^+"),
        no="n",
    ),
)
_OR = anywhere("or", r"\\(?:lor|vee)(?![a-z])|\bor\b|∨", yes=r"a \lor b", no="floor")
_AND = anywhere("and", r"\\(?:land|wedge)(?![a-z])|\band\b|∧", yes="a and b", no="rand")
_COMMA = anywhere("a comma that parts no thousands", r",(?!\d{3}(?!\d))|(?<!\d),", yes="1, 2", no="1,200")
_NOT = opening("not", r"\s*(?:\\(?:neg|lnot)(?![a-z])|not\b|¬)", yes=r"\neg p", no="note")
_NEGATION = anywhere(
    "a stroke through a relation", r"\\not\s*(?=\\|=)|\\n(?=mid\b)|\\not(?=in\b)", yes=r"\nmid", no=r"\ne"
)
_DIVIDES = anywhere("the sign for divides", r"\\mid(?![a-z])|∣", yes=r"2 \mid n", no="|n|")
_SUCH_THAT = anywhere(
    "what parts a set's element from its conditions", r":|\\mid(?![a-z])|\s\|\s", yes="n : n", no="|n|"
)
_RELATION = anywhere(
    "a relation",
    r"[=<>≤≥≠≡∈]|\\(?:[lg]eq?|neq?|equiv|in|n?mid|notin)(?![a-z])|^(?=[^|{]+\|[^|_]+$)",
    yes="n > 1",
    no="n + 1",
)
_LIMIT = anywhere("a limit", r"\\?lim\s*_\s*(?=\{)", yes=r"\lim_{x \to 0}", no=r"\limsup")
_APPROACH = whole(
    "a variable and the point that it tends to",
    r"(?s)\s*(\S+?)\s*(?:\\to|\\rightarrow|->|→)\s*(.+?)(?:\^\{?([-+])\}?)?\s*",
    yes=r"x \to 0^+",
    no="x = 0",
)
_OVER_A_SET = anywhere(
    "a sum, product or extreme over what meets a condition",
    r"\\(sum|prod|min|max)\s*_\s*(?=\{(?:[^{}]|\{[^{}]*\})*\}(?!\s*\^))",
    yes=r"\sum_{d \mid 6} d",
    no=r"\sum_{k=1}^6 k",
)
_SET = anywhere("a set, with what is asked of it", r"(?:\\(#|min|max)\s*)?(?=\\\{)", yes=r"\#\{1\}", no="{1}")
_AT = whole("a formula at a point", r"(?s)(.+)\|\s*_\s*\{([^{}=]+)=(.+)\}\s*", yes="x^2|_{x=1}", no="|x|")
_ENTRY = anywhere("the entry of a matrix", r"(?<=[)\]])_\{(\d),? ?(\d)\}", yes="(A)_{1,2}", no="a_{12}")
_NORM = anywhere("a norm", r"(?:\\\||\\lVert)((?:(?!\\\|).)+?)(?:\\\||\\rVert)(?:_\{?F\}?)?", yes=r"\|A\|_F", no="|A|")
_TRACE = anywhere("a trace", r"(?<![\\A-Za-z])[Tt]r\s*(?=\()", yes="tr(A)", no="str(A)")
_COEFFICIENT = whole("the coefficient of a power", r"(?s)\s*\[([a-z])\^\{?(\d+)\}?\](.+)", yes="[x^3](1+x)^6", no="[x]")
Cut = tuple[int, int, Node]


class Reader:
    def __init__(self, functions: frozenset[str]) -> None:
        self.options = Options(functions=functions, units=False)
        self.numbers = count()

    def condition(self, text: str) -> Node:
        """Commas bind loosest, then or, and, not."""
        pieces = self.clauses(text)
        if len(pieces) > 1:
            return all_of(map(self.condition, pieces))
        for rule, joiner in ((_OR, "or"), (_AND, "and")):
            if len(pieces := split(text, rule)) > 1:
                return Listing(joiner, tuple(map(self.condition, pieces)))
        if denial := _NOT.find(text):
            return negated(self.condition(text[denial.end() :]))
        bare = text.strip()
        if bare.startswith("(") and group_end(bare, 0) == len(bare):
            return self.condition(bare[1:-1])
        return self.relation(bare)

    def clauses(self, text: str) -> list[str]:
        """In "x, y > 0" the x shares the relation after it."""
        pieces = split(text, _COMMA)
        for index in reversed(range(len(pieces) - 1)):
            relation = next(outermost(pieces[index + 1], _RELATION), None)
            if relation and not _RELATION.find(pieces[index]):
                pieces[index] += pieces[index + 1][relation.start() :]
        return pieces

    def relation(self, text: str) -> Node:
        if stroke := next(outermost(text, _NEGATION), None):
            slash = "" if stroke[0].strip() == "\\not" and text[stroke.end()] in "\\=" else "\\"
            return negated(self.relation(text[: stroke.start()] + slash + text[stroke.end() :]))
        sides = text.split("|") if text.count("|") == 1 and "_" not in text else split(text, _DIVIDES)
        if len(sides) == 2:
            return divides(*map(self.formula, sides))
        tree = self.formula(text)
        if not isinstance(tree, Relation):
            raise ParseError(f"{text.strip()!r} is not a condition")
        return membership(*tree.operands) if tree.operators == ("in",) else pairs(tree)

    def formula(self, text: str) -> Node:
        parts: dict[str, Node] = {}
        while cut := self.cut(text):
            start, end, node = cut
            number = next(self.numbers)
            parts[f"Z_{9000 + number}"] = substitute(node, parts)
            text = f"{text[:start]} {{Z_{{{9000 + number}}}}} {text[end:]}"
        return substitute(parse(text, self.options), parts)

    def cut(self, text: str) -> Cut | None:
        readers: tuple[Callable[[str], Cut | None], ...] = (
            self.at_a_point,
            self.coefficient,
            self.limit,
            self.over_a_set,
            self.set_builder,
            self.entry,
            self.norm,
            self.trace,
        )
        return min(filter(None, (read(text) for read in readers)), key=lambda cut: cut[0], default=None)

    def bound(self, node: Node, names: set[str]) -> Node:
        number = next(self.numbers)
        return substitute(node, {name: Symbol(f"{name}#{number}") for name in names})

    def at_a_point(self, text: str) -> Cut | None:
        found = _AT.find(text)
        return found and (0, len(text), Apply("@at", tuple(map(self.formula, found.groups()))))

    def coefficient(self, text: str) -> Cut | None:
        if not (found := _COEFFICIENT.find(text)):
            return None
        node = Apply("@coefficient", (self.formula(found[3]), Symbol(found[1]), self.formula(found[2])))
        return 0, len(text), self.bound(node, {found[1]})

    def limit(self, text: str) -> Cut | None:
        if not (found := _LIMIT.find(text)):
            return None
        below, body, end = _script_and_body(text, found.end())
        if not (approach := _APPROACH.find(below)):
            raise ParseError("a limit does not say what tends to what")
        variable, side = self.formula(approach[1]), integer({"+": 1, "-": -1, None: 0}[approach[3]])
        node = Apply("@limit", (self.formula(body), variable, self.formula(approach[2]), side))
        return found.start(), end, self.bound(node, symbols(variable))

    def over_a_set(self, text: str) -> Cut | None:
        if not (found := _OVER_A_SET.find(text)):
            return None
        below, body, end = _script_and_body(text, found.end())
        condition = self.condition(below.replace("\\substack", "").replace("\\\\", ","))
        term = self.formula(body)
        return found.start(), end, Apply(f"@{found[1]}", (self.collection(term, condition, _subjects(condition)),))

    def set_builder(self, text: str) -> Cut | None:
        for found in _SET.find_all(text):
            end = group_end(text, found.end())
            inside = text[found.end() + 2 : end - 2]
            if mark := next(outermost(inside, _SUCH_THAT), None):
                node = self.built_set(inside[: mark.start()], inside[mark.end() :])
                return found.start(), end, Apply(f"@{found[1]}", (node,)) if found[1] else node
        return None

    def built_set(self, element: str, conditions: str) -> Node:
        tree, condition = self.formula(element), self.condition(conditions)
        if isinstance(tree, Relation) and tree.operators == ("in",):
            condition = all_of([membership(*tree.operands), condition])
            tree = tree.operands[0]
        return self.collection(tree, condition, symbols(tree))

    def collection(self, element: Node, condition: Node, names: set[str]) -> Node:
        return self.bound(SetBuilder(element, condition), names - {"pi"})

    def entry(self, text: str) -> Cut | None:
        if not (found := _ENTRY.find(text)):
            return None
        start = next((n for n in range(found.start()) if text[n] in "([" and group_end(text, n) == found.start()), 0)
        parts = (text[start : found.start()], found[1], found[2])
        return start, found.end(), Apply("@entry", tuple(map(self.formula, parts)))

    def trace(self, text: str) -> Cut | None:
        if not (found := _TRACE.find(text)):
            return None
        end = group_end(text, found.end())
        return found.start(), end, Apply("@trace", (self.formula(text[found.end() : end]),))

    def norm(self, text: str) -> Cut | None:
        found = _NORM.find(text)
        return found and (found.start(), found.end(), Apply("@norm", (self.formula(found[1]),)))


def spelled(line: str) -> str:
    return rewritten(line, _SPELLINGS)


def is_condition(line: str) -> bool:
    """Whether a relation stands outside every bracket, or the whole is conditions in brackets."""
    if _AT.find(line) and not any(found[0] == "=" for found in outermost(line, _RELATION)):
        return False
    return any(any(outermost(line, rule)) for rule in (_RELATION, _OR, _AND)) or bool(_NOT.find(line))


def _script_and_body(text: str, start: int) -> tuple[str, str, int]:
    """The body runs to a relation, or to the end of the brackets around it."""
    after = group_end(text, start)
    rest = text[after:]
    closed = next((index for index, depth in enumerate(depths(rest)) if depth < 0), len(rest))
    end = min([closed, *(found.start() for found in outermost(rest[:closed], _RELATION))])
    return text[start + 1 : after - 1], rest[:end], after + end


def _subjects(condition: Node) -> set[str]:
    """The variables that a condition under a sum is about: in d | n that is d, and in k <= n it is k."""
    relations = [node for node in walk(condition) if isinstance(node, Relation)]
    firsts = [symbols(one.modulus or one.operands[0]) or symbols(*one.operands) for one in relations]
    names = set().union(*firsts)
    return {name for name in names if not re.match("mathbb|[A-Z]$", name)}
