"""The letters and functions that a post defines, and its formulas with those written out."""

import re
from collections.abc import Iterable, Mapping

from mathgate.cleo.equations import INTEGRAL, Chain, tree_of
from mathgate.maths.functions.special import CONSTANTS
from mathgate.maths.tree import Add, Apply, Integral, Node, symbols, walk

_NAME = r"(?:\\[A-Za-z]+|[A-Za-z])(?:_(?:\w|\{\w+\}))?"
_CALL = re.compile(rf"(?P<name>{_NAME})\s*(?:\\left\s*)?\((?P<arguments>(?:[^()]|\([^()]*\))*?)(?:\\right\s*)?\)")
_TOKEN = re.compile(rf"\\(?:operatorname|text|mathrm|begin|end)\s*\{{[^{{}}]*\}}|{_NAME}")
_IN_FONT = re.compile(r"\\(?:mathbf|mathrm|boldsymbol|text)\s*(?:\{\s*([A-Z])\s*\}|([A-Z]))")
_LABEL = r"(?:\\math(?:cal|scr)\s*)?(?:[A-Z]|\{[A-Z]\})(?:_(?:\w|\{\w+\}))?"
_MULTIPLE = re.compile(rf"(?P<factor>.{{1,80}}?)\s*(?:\\cdot|\\times|\\,)?\s*(?P<name>{_LABEL}|\\int.*)")
_QUOTIENT = re.compile(
    rf"\\[dt]?frac\s*(?P<name>{_LABEL})\s*(?P<divisor>.{{1,80}})|(?P<slashed>{_LABEL})\s*/(?P<after>.{{1,80}})"
)
_KNOWN_LETTERS = {*CONSTANTS, "infty"}
_DEEPEST = 4
_LONGEST = 5000


def is_constant(tree: Node | None) -> bool:
    """Whether it may have a value as it stands."""
    if tree is None or any(isinstance(n, Apply) or (isinstance(n, Integral) and n.lower is None) for n in walk(tree)):
        return False
    return symbols(tree) <= _KNOWN_LETTERS


def solved(multiple: str, value: str) -> tuple[str, str] | None:
    """From 2I = value or I/2 = value, the name and its own value. An integral may stand for the name."""
    if found := _QUOTIENT.fullmatch(multiple):
        name, factor = found["name"] or found["slashed"], found["divisor"] or found["after"]
        latex = rf"{_bracketed(factor)}{_bracketed(value)}"
    elif found := _MULTIPLE.fullmatch(multiple):
        name, factor = found["name"], "-1" if found["factor"] == "-" else found["factor"]
        latex = rf"\frac{{{value}}}{{{factor}}}"
    else:
        return None
    return (name, latex) if is_constant(tree := tree_of(factor)) and not isinstance(tree, Add) else None


def without_font(latex: str) -> str:
    """Constants are often set bold or upright."""
    return _IN_FONT.sub(lambda found: f" {found[1] or found[2]}", latex).strip()


class Definitions:
    """A later post's definitions take the place of an earlier one's."""

    def __init__(self, *posts: Iterable[Chain]) -> None:
        self._letters: dict[str, str] = {}
        self._functions: dict[str, tuple[list[str], str]] = {}
        self._calls: list[tuple[str, list[str]]] = []
        for post in posts:
            letters: dict[str, set[str]] = {}
            for chain in post:
                self._read(chain, letters)
            # A letter with several values is a variable.
            self._letters |= {name: forms.pop() for name, forms in letters.items() if len(forms) == 1}

    def _read(self, chain: Chain, letters: dict[str, set[str]]) -> None:
        name, *rest = chain
        call = _as_call(name.latex)
        self._calls += [call] if call else []
        exact = [side.latex for side in rest if side.relation == "=" == rest[0].relation and "..." not in side.latex]
        forms = [latex for latex in exact if not INTEGRAL.search(latex) and tree_of(latex) is not None]
        if forms and re.fullmatch(_NAME, name.latex) and name.latex != r"\pi":
            constant = [latex for latex in forms if is_constant(tree_of(latex))]
            letters.setdefault(bare_name(name.latex), set()).add((constant or forms)[0])
        elif forms and call and _are_letters(call[1]):
            self._functions.setdefault(call[0], (call[1], forms[0]))

    def variants(self, latex: str) -> list[str]:
        """A familiar name such as A or F keeps its usual meaning first; the post's own is tried next."""
        forms = [latex, self._written_out(latex, _KNOWN_LETTERS), self._written_out(latex, set())]
        return list(dict.fromkeys([form for form in forms if is_constant(tree_of(form))] or [latex]))

    def members(self, label: str, latex: str) -> list[str]:
        """Of a family such as I(n), the members such as I(2) that the post mentions."""
        family = _as_call(label)
        if not family or not _are_letters(family[1]) or is_constant(tree_of(latex)):
            return []
        mentioned = [values for name, values in self._calls if name == family[0] and len(values) == len(family[1])]
        forms = (_replaced(latex, dict(zip(family[1], values, strict=True))) for values in mentioned)
        return [form for form in dict.fromkeys(forms) if is_constant(tree_of(form))]

    def _written_out(self, latex: str, kept: set[str]) -> str:
        left = dict(self._letters)
        if any((found[1] or found[2]) in left for found in _IN_FONT.finditer(latex)):
            latex = without_font(latex)
        for _ in range(_DEEPEST):
            if len(latex) > _LONGEST:
                break
            if (tree := tree_of(latex := self._without_calls(latex))) is None:
                break
            free = symbols(tree) - kept - {node.variable for node in walk(tree) if isinstance(node, Integral)}
            latex = _replaced(latex, {name: left.pop(name) for name in list(left) if name.lstrip("\\") in free})
        return latex

    def _without_calls(self, latex: str) -> str:
        for token in reversed(list(_TOKEN.finditer(latex))):
            letters, body = self._functions.get(bare_name(token[0]), ([], ""))
            call = _CALL.match(latex, token.start())
            if call and len(values := call["arguments"].split(",")) == len(letters) and len(latex) < _LONGEST:
                value = _replaced(body, dict(zip(letters, values, strict=True)))
                latex = latex[: call.start()] + _bracketed(value) + latex[call.end() :]
        return latex


def _as_call(latex: str) -> tuple[str, list[str]] | None:
    found = _CALL.fullmatch(latex)
    return (bare_name(found["name"]), [part.strip() for part in found["arguments"].split(",")]) if found else None


def _are_letters(arguments: list[str]) -> bool:
    return all(re.fullmatch(_NAME, argument) and argument != r"\pi" for argument in arguments)


def bare_name(name: str) -> str:
    return re.sub("[{} ]", "", name)


def _bracketed(latex: str) -> str:
    return rf"{{\left({latex}\right)}}"


def _replaced(latex: str, forms: Mapping[str, str]) -> str:
    changes = {name: _bracketed(form) for name, form in forms.items() if form.strip() != name}
    return _TOKEN.sub(lambda token: changes.get(bare_name(token[0]), token[0]), latex)
