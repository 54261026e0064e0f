"""From the lines of a block to what they say: functions, conditions, and the one thing wanted."""

import re
from dataclasses import dataclass, field, replace

from mathgate.grading.formalization.conditions import conjuncts
from mathgate.grading.formalization.notation import Reader, is_condition, spelled
from mathgate.grading.text.rules import anywhere, opening
from mathgate.maths.syntax.parser import parse
from mathgate.maths.tree import (
    Apply,
    Bracketed,
    Derivative,
    Listing,
    Node,
    Relation,
    Symbol,
    map_children,
    symbols,
    walk,
)
from mathgate.maths.values.exact import Undecidable

_WANTED = opening(
    "the words that name what is wanted",
    r"(?i)(?:\\text\s*\{\s*)?(?:find|wanted|solve for|compute|evaluate|(?=m(?:ax|in)imi[sz]e|count))(?![a-z])?"
    r"(?::? *\}:?|:)?",
    yes="find: x + y",
    no="x + y = 3",
)
_GOAL = opening(
    "a word for the least, the greatest or the number",
    r"(?i)\s*(?:\\text\s*\{\s*)?(?:the )?(?:\\?(?P<min>min(?:imum|imi[sz]e)?|least|smallest)"
    r"|\\?(?P<max>max(?:imum|imi[sz]e)?|greatest|largest)|(?P<count>count|number of))(?![a-z])(?!\s*(?:_|\\\{))"
    r"(?: value)?(?: of)?(?P<positive> positive)?:?(?:\s*\})?:?(?: solutions?)?(?!\s*\([^()]*,[^()]*\)\s*[-+*/])",
    yes=r"\min x",
    no=r"\min_{x > 0} x",
)
_FILLER = opening(
    "a word before a definition", r"(?i)(?:\\text\s*\{\s*)?(?:let|given|where)\b:?(?:\s*\})?", yes="Let", no="letter"
)
_RANGE_OF_INDEX = anywhere(
    "the range of a recurrence's index",
    r"(?:,|\\text\s*\{\s*for[^{}]*\}|\bfor\b(?: all)?|\\forall|\()[\s,]*[a-z]\s*(?:>=?|\\geq?|≥)\s*\d+\s*\)?\s*$",
    yes=", n > 1",
    no=", n < 9",
)
_DEFINED = anywhere(
    "a function that is given a value", r"(?<![A-Za-z\\])([A-Za-z])\([^()]{1,12}\) *=", yes="g(n) =", no="2(n) ="
)
_INDEXED = anywhere(
    "a letter with a formula for its index",
    r"([A-Za-z])_\{?\s*\d*[a-z]\s*(?:[-+]\s*\d+\s*)?\}?",
    yes="a_{n-1}",
    no="a_1",
)
# A letter that is not defined in the block is the sequence that the problem names.
_NAMED_SEQUENCES = {"F": "fibonacci", "L": "lucas", "C": "catalan", "H": "harmonic", "D": "derangement"}
_MOST_LINES = 40


@dataclass(frozen=True)
class Statement:
    conditions: list[Node]
    wanted: Node
    goal: str = "all"
    """Its values, or else `min`, `max` or `count`."""
    rules: list[Relation] = field(default_factory=list)
    """Each gives a function or a sequence a value, or a formula."""

    @property
    def trees(self) -> list[Node]:
        return [*self.rules, *self.conditions, self.wanted]

    def with_trees(self, trees: list[Node]) -> "Statement":
        rules = [tree for tree in trees[: len(self.rules)] if isinstance(tree, Relation)]
        return replace(self, rules=rules, conditions=trees[len(self.rules) : -1], wanted=trees[-1])


def read_statement(lines: list[str], question: str) -> Statement:
    if len(lines) > _MOST_LINES:
        raise Undecidable(f"it has more than {_MOST_LINES} lines")
    text = "\n".join(lines)
    reader = Reader(frozenset(_DEFINED.compiled.findall(text)) | {"f"})
    conditions: list[Node] = []
    goals: list[tuple[str, str]] = []
    for line in map(spelled, lines):
        asked = _WANTED.find(line)
        if asked or not is_condition(line):
            goals.append(_goal(line[asked.end() :] if asked else line, conditions, reader))
        else:
            conditions += conjuncts(reader.condition(_without_words(line)))
    goal, wanted = _only(goals, conditions, reader)
    statement = Statement(conditions, wanted, goal)
    sequences = _sequences(statement, text, question)
    return _with_rules(statement.with_trees([_indexed(tree, sequences) for tree in statement.trees]))


def _without_words(line: str) -> str:
    filler = _FILLER.find(line)
    line = line[filler.end() :] if filler else line
    return _RANGE_OF_INDEX.replace(line, "") if re.search(r"[_({]\s*[a-z]\s*[-+]\s*\d", line) else line


def _goal(text: str, conditions: list[Node], reader: Reader) -> tuple[str, str]:
    found = _GOAL.find(text)
    if not found or (not found["count"] and re.match(r"\s*\([^()]*,", text[found.end() :])):
        return "all", text
    rest = text[found.end() :]
    if found["positive"]:
        conditions += conjuncts(reader.condition(f"{rest} > 0"))
    return next(name for name in ("min", "max", "count") if found[name]), rest


def _only(goals: list[tuple[str, str]], conditions: list[Node], reader: Reader) -> tuple[str, Node]:
    """With nothing named, the unknowns themselves are wanted: the one that there is, or all that are counted."""
    if len(goals) > 1:
        raise Undecidable("it must name one quantity, after 'find:'")
    goal, text = goals[0] if goals else ("all", "")
    if text.strip():
        wanted = reader.formula(text)
        return goal, Bracketed("()", wanted.items) if isinstance(wanted, Listing) else wanted
    names = sorted(name for name in symbols(*conditions) if not re.match(r"mathbb|first |pi$|.*#", name))
    if len(names) != 1 and goal != "count":
        raise Undecidable("it must name one quantity, after 'find:'")
    return goal, Symbol(names[0]) if len(names) == 1 else Bracketed("()", tuple(map(Symbol, names)))


def _sequences(statement: Statement, text: str, question: str) -> dict[str, str]:
    """The letters whose subscripts are indices, each with the name of its function."""
    ruled = {found[1] for found in map(_general_term, statement.conditions) if found}
    named = {letter: name for letter, name in _NAMED_SEQUENCES.items() if name in question.lower()}
    return named | {letter: letter for letter in ruled & set(_INDEXED.compiled.findall(text))}


def _general_term(condition: Node) -> re.Match[str] | None:
    match condition:
        case Relation(("=",), (Symbol(name), _)):
            return re.fullmatch(r"(\w+)_[nkmij](?:[-+]\d+)?", name)
    return None


def _indexed(node: Node, sequences: dict[str, str]) -> Node:
    """With a_n as a function of n. The parser does that itself only inside a sum, and makes the y of dy/dx one too."""
    match node:
        case Symbol(name) if name.partition("_")[0] in sequences and "_" in name:
            letter, _, index = name.partition("_")
            return Apply(sequences[letter], (parse(index),))
        case Apply(name, args) if name.endswith("_") and name[:-1] in sequences:
            return Apply(sequences[name[:-1]], args)
        case Derivative(Apply("y", (Symbol(),)), variable, order):
            return Derivative(Symbol("y"), variable, order)
    return map_children(node, lambda child: _indexed(child, sequences))


def _with_rules(statement: Statement) -> Statement:
    """An equation for f(x) is a rule. One for f(2) is too, if f has such a rule that refers to itself, or no other."""
    equations = [one for one in statement.conditions if isinstance(one, Relation) and _defined(one)]
    general = {_defined(one): one for one in reversed(equations) if symbols(one.operands[0])}

    def is_rule(equation: Relation) -> bool:
        name = _defined(equation)
        if name in _NAMED_SEQUENCES.values() or equation is general.get(name):
            return True
        return name in general and not symbols(equation.operands[0]) and refers_to_itself(general[name])

    rules = list(filter(is_rule, equations))
    return replace(statement, rules=rules, conditions=[one for one in statement.conditions if one not in rules])


def _defined(equation: Relation) -> str | None:
    left = equation.operands[0]
    is_own = isinstance(left, Apply) and (len(left.name) == 1 or left.name in _NAMED_SEQUENCES.values())
    return left.name if is_own and isinstance(left, Apply) and equation.operators == ("=",) else None


def refers_to_itself(rule: Relation) -> bool:
    return any(isinstance(node, Apply) and node.name == _defined(rule) for node in walk(rule.operands[1]))
