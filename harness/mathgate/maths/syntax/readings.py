"""Letters that name several functions, or one function under several conventions."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from itertools import islice, product
from typing import Literal, NamedTuple

from mathgate.errors import MathgateError, suggestion
from mathgate.maths.functions.special import OF_PARAMETER
from mathgate.maths.tree import (
    Add,
    Call,
    Div,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Symbol,
    integer,
    map_children,
    minus,
    substitute,
    symbols,
    walk,
)
from mathgate.maths.values.identity import variables

Elliptic = Literal["modulus", "parameter"]
Notation = Mapping[str, str]
"""The meaning of some letters, as in {"H": "hermite"}."""

_MOST_READINGS = 12
_ONE, _TWO = integer(1), integer(2)
# Not the letter pi, which a formula may bind.
_HALF_PI = Call("acos", (integer(0),))


class _Meaning(NamedTuple):
    described: str
    word: str
    """A question that has this word speaks of it."""
    build: Callable[..., Node]
    """Gives its tree, from the arguments."""


def _named(name: str) -> Callable[..., Node]:
    return lambda *args: Call(name, args)


def _fresnel(name: str) -> dict[str, _Meaning]:
    def stretched(x: Node) -> Node:
        return Call(name, (Div(x, Call("sqrt", (_HALF_PI,))),))

    return {
        "fresnel": _Meaning("Fresnel's integral of pi t^2/2", "fresnel", _named(name)),
        "fresnel-plain": _Meaning(
            "Fresnel's integral of t^2", "fresnel", lambda x: Mul((Call("sqrt", (_HALF_PI,)), stretched(x)))
        ),
        "fresnel-scaled": _Meaning("sqrt(2/pi) times Fresnel's integral of t^2", "fresnel", stretched),
    }


def _raised(node: Node, powers: Iterable[Node]) -> Node:
    return next((Pow(node, power) for power in powers), node)


def _laguerre(n: Node, *rest: Node) -> Node:
    return Call("laguerre", (n, *(rest[:-1] or (integer(0),)), rest[-1]))


def _nielsen(x: Node) -> Node:
    first, second = (Call("polygamma", (integer(0), Div(top, _TWO))) for top in (Add((x, _ONE)), x))
    return Div(minus(first, second), _TWO)


def _normal_distribution(x: Node) -> Node:
    return Div(Add((_ONE, Call("erf", (Div(x, Call("sqrt", (_TWO,))),)))), _TWO)


_DAWSON = _Meaning("Dawson's integral", "dawson", _named("dawson"))
_MEANINGS: dict[str, dict[str, _Meaning]] = {
    "K": {
        "modulus": _Meaning("an elliptic integral of the modulus", "modulus", Call),
        "parameter": _Meaning(
            "an elliptic integral of the parameter", "parameter", lambda name, args: Call(OF_PARAMETER[name], args)
        ),
    },
    "H": {
        "hermite": _Meaning("Hermite's polynomial", "hermite", _named("hermite")),
        "struve": _Meaning("Struve's function", "struve", _named("struveh")),
    },
    "L": {
        "laguerre": _Meaning("Laguerre's polynomial", "laguerre", _laguerre),
        "laguerre-power": _Meaning(
            "a power of Laguerre's polynomial", "laguerre", lambda n, *rest: _raised(_laguerre(n, rest[-1]), rest[:-1])
        ),
        "struve": _Meaning(
            "Struve's function", "struve", lambda n, *rest: _raised(Call("struvel", (n, rest[-1])), rest[:-1])
        ),
    },
    "P": {
        "legendre-power": _Meaning(
            "a power of Legendre's polynomial", "polynomial", lambda n, power, x: Pow(Call("legendre", (n, x)), power)
        ),
        "associated": _Meaning("an associated Legendre function", "associated", _named("associated_legendre")),
    },
    "D": {"dawson": _DAWSON, "elliptic": _Meaning("the complete elliptic integral", "elliptic", _named("ellipd"))},
    "F": {"dawson": _DAWSON},
    "S": _fresnel("fresnels"),
    "C": _fresnel("fresnelc"),
    "Phi": {
        "erf": _Meaning("the error function", "error function", _named("erf")),
        "normal": _Meaning("the normal distribution function", "normal", _normal_distribution),
    },
    "Phi3": {
        "lerch": _Meaning("Lerch's transcendent", "lerch", _named("lerch")),
        "kummer": _Meaning("Kummer's function", "confluent", lambda *args: Call("hyper", (_ONE, *args))),
    },
    "arccot": {
        "odd": _Meaning("arctan(1/x)", "odd function", _named("acot")),
        "positive": _Meaning("pi/2 - arctan x", "range", lambda x: minus(_HALF_PI, Call("atan", (x,)))),
    },
    "beta": {
        "dirichlet": _Meaning("Dirichlet's function", "dirichlet", _named("dirichlet_beta")),
        "nielsen": _Meaning("Nielsen's function", "nielsen", _nielsen),
    },
    "brackets": {
        "floor": _Meaning("the floor", "integer", _named("floor")),
        "group": _Meaning("only grouping", "bracket", lambda inner: inner),
    },
    "constant": {
        "catalan": _Meaning("Catalan's", "catalan", lambda: Symbol("Catalan")),
        "euler": _Meaning("Euler's", "euler", lambda: Symbol("gamma")),
    },
}
# `evaluate` takes these when it is not told, and says so. Each is what nearly every writer means.
USUAL: Notation = {"K": "modulus", "beta": "dirichlet", "F": "dawson", "Phi3": "lerch", "arccot": "odd"}
_LETTER_OF = {"laguerre?": "L", "associated_legendre?": "P"}
_SHOWN = {"K": "each of K, E, F and Pi", "brackets": "[ ]", "constant": "the constant C", "Phi3": "Phi"}


class Reading(NamedTuple):
    trees: tuple[Node, ...]
    notation: Notation

    @property
    def described(self) -> str:
        """As in "H as Hermite's polynomial"; empty if no letter was in doubt."""
        return " and ".join(
            f"{_SHOWN.get(letter, letter)} as {_MEANINGS[letter][name].described}"
            for letter, name in self.notation.items()
        )


def check_notation(notation: Notation) -> None:
    for letter, name in notation.items():
        if letter not in _MEANINGS:
            raise MathgateError(f"notation has the letter {letter!r}. {suggestion(str(letter), _MEANINGS)}")
        if name not in _MEANINGS[letter]:
            raise MathgateError(f"notation gives {letter} as {name!r}. {suggestion(str(name), _MEANINGS[letter])}")


def readings(trees: tuple[Node, ...], notation: Notation, question: str = "") -> list[Reading]:
    """The trees under each usual meaning of their letters that neither `notation` nor the question rules out.

    A letter has one meaning throughout. Readings that come to the same trees are given once.
    """
    trees = tuple(
        substitute(tree, {"C": Call("constant?", ()), "K": Symbol("Catalan")}) if {"C", "K"} & symbols(tree) else tree
        for tree in trees
    )
    calls = [part for tree in trees for part in walk(tree) if type(part) is Call and _letter(part)]
    letters = sorted({_letter(call) for call in calls} | ({"K"} if any(call.name == "D?" for call in calls) else set()))
    choices = [
        [notation[letter]] if letter in notation else _candidates(letter, calls, question.lower()) for letter in letters
    ]
    found: dict[tuple[Node, ...], Notation] = {}
    for names in islice(product(*choices), _MOST_READINGS):
        chosen = dict(zip(letters, names, strict=True))
        found.setdefault(tuple(_resolved(tree, chosen) if chosen else tree for tree in trees), chosen)
    return [Reading(*item) for item in found.items()]


def _letter(call: Call) -> str:
    if call.name.endswith("?"):
        return _LETTER_OF.get(call.name, call.name[:-1])
    if call.name == "acot":  # its two branches agree at a positive constant
        return "arccot" if variables(call) - {"phi", "varphi"} or Neg in map(type, walk(call)) else ""
    return "K" if call.name in OF_PARAMETER else ""


def _candidates(letter: str, calls: list[Call], question: str) -> list[str]:
    meanings = _MEANINGS[letter]
    if spoken := [name for name, meaning in meanings.items() if meaning.word in question]:
        # "Parameter", "integer" and "range" have other uses, so they only say what to try first.
        return spoken if letter not in ("K", "brackets", "arccot") else list(dict.fromkeys((*spoken, *meanings)))
    own = [call for call in calls if _letter(call) == letter]
    if (
        letter in ("H", "L")
        and any(_is_no_degree(call.args[0]) for call in own)
        and not all(len(call.args) > 2 for call in own)
    ):
        return ["struve"]
    if letter == "brackets" and any(isinstance(call.args[0], Symbol) for call in own):
        return ["floor"]
    return list(meanings)


def _is_no_degree(order: Node) -> bool:
    """Nobody writes the polynomial of degree 0, which is 1, or of degree 1/2."""
    return isinstance(order, Div) or (isinstance(order, Number) and (order.value < 1 or order.value % Fraction(1) != 0))


def _resolved(node: Node, chosen: Notation) -> Node:
    node = map_children(node, lambda child: _resolved(child, chosen))
    if isinstance(node, Call) and _letter(node) not in ("", "K"):
        letter = _letter(node)
        node = _MEANINGS[letter][chosen[letter]].build(*node.args)
    if isinstance(node, Call) and node.name in OF_PARAMETER and "K" in chosen:
        return _MEANINGS["K"][chosen["K"]].build(node.name, node.args)
    return node


def doubts(found: list[Reading]) -> str:
    """Says what the letters that differ between these readings may be."""
    clauses = []
    for letter in found[0].notation:
        names = list(dict.fromkeys(reading.notation[letter] for reading in found))
        if len(names) > 1:
            options = " or ".join(f"{_MEANINGS[letter][name].described} ({letter}={name})" for name in names)
            clauses.append(f"{_SHOWN.get(letter, letter)} may be {options}")
    return "; ".join(clauses)
