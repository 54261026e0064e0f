"""From the text of an answer to its tree, and to the other trees that the same text can mean."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from mathgate.grading.compare.relations import as_assignment
from mathgate.grading.question import Question
from mathgate.grading.read.cleaning import SHORT, cleaned
from mathgate.grading.read.nouns import with_noun_marked
from mathgate.grading.read.working import explained_total, result_of
from mathgate.grading.text.patterns import regex
from mathgate.grading.text.prose import COPULA, mentions
from mathgate.grading.text.spoken import NUMBER_WORDS, as_digits, with_symbols
from mathgate.grading.text.units import is_unit_word, lookup
from mathgate.maths.syntax.normalise import normalise
from mathgate.maths.syntax.parse_numbers import literal
from mathgate.maths.syntax.parser import DEFAULT_OPTIONS, ParseError, parse
from mathgate.maths.syntax.vocabulary import words
from mathgate.maths.tree import (
    Bracketed,
    Call,
    Div,
    Listing,
    Neg,
    Node,
    Number,
    Quantity,
    Relation,
    integer,
    map_children,
    walk,
)
from mathgate.maths.values.identity import variables

_TEXT = regex(r"\\(?:text(?:rm|bf|it|sf|tt|normal)?|mbox|math(?:rm|bf|it|sf)|operatorname|boxed|fbox)\s*\{([^{}]*)\}")
_SPACING = regex(r"\\[,;:! ]|\\q?quad|\\displaystyle|\\left|\\right|\\[()\[\]]|~|\$")
_NUMERAL = regex(
    r"\$?(?P<sign>-)?(?:(?P<number>[0-9]{1,99}(?:\.[0-9]{1,99})?)(?:/(?P<under>[0-9]{1,99}))?"
    r"|\\[dt]?frac\{(?P<top>[0-9]{1,99})\}\{(?P<bottom>[0-9]{1,99})\})\$?\.?"
)
_DECIMAL_COMMA = regex(r"(?<![0-9.,])([0-9]+),([0-9]+)(?![0-9,.])")
_SURELY_DECIMAL = regex(r"\$?-?(?:0,[0-9]|[0-9]+,[0-9]+\s?(?:\\?%|\\text|\\mathrm))")
_BARE_UNIT = regex(
    r"(?<=[0-9})π])(?P<gap>(?:\s|\\[,; ]|~|\$){0,4})(?P<unit>(?P<first>[A-Za-z]{1,4})(?:\^\{?-?[123]\}?|[²³])?"
    r"(?:\s?/\s?[A-Za-z]{1,4}(?:\^\{?[23]\}?|[²³])?)?)(?=[\s$]*(?:$|,|\.$|and\b|or\b))"
)
_GREEK_UNIT = regex(r"(?<=[0-9 ,;])(?:((?:[μµ]|\\mu )m)|Ω|\\Omega)(?=\$?$)")
_PERMUTED = regex(
    r"(?P<before>.+\))[ ,]*(?:and|with|up to)(?: all| its| their| cyclic)* permutations?(?: thereof)?"
    r"|(?:(?:[Aa]ll|[Aa]ny|[Tt]he|[Cc]yclic) )*[Pp]ermutations? of (?P<after>.+)"
)
_RESTATED = regex(r"(?<=[0-9a-z}²³])(?:\*\*)?\\? \((?:≈ ?|\\approx ?)?[0-9.]+(?: ?\\?%| ([a-z]{2,12})[²³/a-z]{0,4})\)$")
_SUFFIX = regex(r"(?<=[0-9])\s?([kKMB])$")
_FILLER = words(
    "only approximately approx about exactly just so thus therefore both all the point points usd rs rm "
    "by for any every when real number numbers"
)
_CURRENCIES = (
    ("dollar", regex(r"\\\$|^\$[0-9.,]+[kKMB]?$")),
    ("euro", regex(r"€|\\euro")),
    ("pound", regex(r"£|\\pounds")),
)


def _words_of(found: re.Match[str]) -> str:
    """What is in a \\text{}, unless it is the unit of a value, which would then be taken for variables."""
    names = re.findall("[A-Za-z]+", found[1])
    follows_value = re.search(
        r"(?:[0-9}]|\\pi)(?:\\?[ ,;]|~)*$", found.string[max(found.start() - 8, 0) : found.start()]
    )
    is_unit = follows_value and names and names != ["in"] and "(" not in found[1] and all(map(is_unit_word, names))
    return found[0] if is_unit else f" {found[1]} "


def plain(text: str, keep_units: bool = False) -> str:
    """The words of the text, without LaTeX's or Markdown's dress."""
    if keep_units:
        text = _TEXT.sub(_words_of, text)
    elif "\\" in text:
        for _ in range(3):
            text = _TEXT.sub(r" \1 " if text.count("\\text") > 1 else r"\1", text)
    return " ".join(_SPACING.sub(" ", text).replace("**", "").replace("`", "").split()).strip(" .。*\"'")


def same_text(gold: str, answer: str) -> bool:
    """Whether they are identical but for layout. A space between digits is kept: 1 1/2 is not 11/2."""
    if gold == answer:
        return True
    if max(len(gold), len(answer)) > 10 * SHORT:
        return False
    forms = [
        _SPACING.sub(" ", _TEXT.sub(r"\1", normalise(text))).replace("dfrac", "frac").strip(" .\n")
        for text in (gold, answer)
    ]
    return len({re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(form.split())) for form in forms}) == 1


def currency(text: str) -> str | None:
    return next((name for name, sign in _CURRENCIES if sign.search(text)), None)


def read_numeral(text: str) -> Node | None:
    """The tree of a plain number or fraction, as the parser would build it. Most answers are no more than this."""
    found = _NUMERAL.fullmatch(text)
    if not found:
        return None
    top, bottom = found["number"] or found["top"], found["under"] or found["bottom"]
    value = Div(literal(top), literal(bottom)) if bottom else literal(top)
    return Neg(value) if found["sign"] else value


def read(text: str) -> Node:
    """The likeliest meaning of the text. Raises ParseError when it has none."""
    if numeral := read_numeral(text):
        return numeral
    if "permutation" in text and len(text) < SHORT and (found := _PERMUTED.fullmatch(plain(text))):
        return _permuted(parse(found["before"] or found["after"]), cyclic="cyclic" in text)
    bare = cleaned(text)
    try:
        return parse(bare)
    except ParseError:
        if len(text) < SHORT and (result := result_of(bare)) and (tree := read_or_none(result)):
            return tree
        rescued = _without_words(bare) if len(text) < SHORT else None
        if rescued is None:
            raise
    return parse(rescued)


def _permuted(node: Node, cyclic: bool) -> Node:
    """Every ordering of each tuple in the node."""
    if isinstance(node, Relation) and node.operators == ("=",):
        node = node.operands[1]
    orders: dict[Node, None] = {}
    for one in node.items if isinstance(node, Listing) else (node,):
        if not isinstance(one, Bracketed) or len(items := one.items) > 5:
            raise ParseError("only tuples of up to five entries are permuted")
        turned = [items[k:] + items[:k] for k in range(len(items))] if cyclic else permutations(items)
        orders |= {Bracketed("()", order): None for order in turned}
    return Listing(",", tuple(orders))


def read_or_none(text: str) -> Node | None:
    try:
        return read(text)
    except ParseError:
        return None


def _without_words(text: str) -> str | None:
    """The mathematics of a phrase such as "only x = 0" or "The area is 5", when the words change nothing."""
    bare = " ".join(_TEXT.sub(_words_of, text).replace("\\ ", " ").replace("$", " ").split())
    bare = re.sub(r"(?:positive )?integers? (?=[kmn]\b)", "", bare)
    spoken = with_symbols(NUMBER_WORDS.sub(as_digits, bare) if NUMBER_WORDS.match(bare) else bare)
    values = mentions(spoken)
    if len(values) != 1 or values[0].denied or values[0].text == text:
        return None
    value = values[0]
    introduced = _FILLER.issuperset(re.findall(r"\w+", value.before.lower())) or COPULA.search(value.before[-40:])
    if "\\" in value.before or not introduced or len(spoken[value.end :].split()) > 4:
        return None
    return cleaned(spoken[value.start :] if value.text == spoken[value.start : value.end] else value.text)


def other_readings(text: str, node: Node | None, other: Node, question: Question, is_gold: bool) -> Iterator[Node]:
    """Less likely meanings of the text, each offered only where the other side or the question supports it."""
    if len(text) > SHORT or _NUMERAL.fullmatch(text):
        return
    written, text = text, cleaned(text)
    several = isinstance(other, Listing | Bracketed)
    candidates = []
    if "," in text and several and not re.search(r",0[0-9]", text):
        candidates.append((text, replace(DEFAULT_OPTIONS, thousands=False)))
    if (
        "," in text
        and (not is_gold or _SURELY_DECIMAL.match(text))
        and (not several or ";" in text)
        and (isinstance(node, Listing | Bracketed) or node is None or text.startswith("0,"))
    ):
        candidates.append((_DECIMAL_COMMA.sub(r"\1.\2", text), DEFAULT_OPTIONS))
    if not several and not is_gold and re.fullmatch(r"[0-9]+ and [0-9]+/[0-9]+", text):
        candidates.append((text.replace(" and ", " "), DEFAULT_OPTIONS))
    if " to " in text and question.says("confidence"):
        candidates.append((f"({text.replace(' to ', ', ')})", DEFAULT_OPTIONS))
    if "\\mathrm" in text or "\\text" in text:
        candidates.append((text, replace(DEFAULT_OPTIONS, units=False)))
    result = result_of(text) or text
    if (marked := _with_units_marked(result, other, question, is_gold)) != text:
        candidates.append((marked, DEFAULT_OPTIONS))
    if counted := with_noun_marked(result.strip(), is_gold):
        candidates.append((counted, DEFAULT_OPTIONS))
    if not is_gold and currency(text) and (suffix := _SUFFIX.search(text)):
        candidates.append(
            (text[: suffix.start()] + {"M": " million", "B": " billion"}.get(suffix[1], " thousand"), DEFAULT_OPTIONS)
        )
    if not is_gold and not several and ")(" in written and "(1)" not in written:
        candidates.append((written, DEFAULT_OPTIONS))  # (2)(3) as a product, not as statements 2 and 3
    for candidate, options in candidates:
        try:
            reading = parse(candidate, options)
        except ParseError:
            continue
        if reading != node:
            yield reading
    if not is_gold and "(" in text and (first := _without_restatement(text)):
        yield from filter(None, [read_or_none(_with_units_marked(first, other, question, is_gold))])
    if node and not is_gold and " (" in text and (total := explained_total(node)):
        yield total
    if isinstance(node, Listing) and not several and (unconditional := _without_conditions(node, other, is_gold)):
        yield unconditional
    if (
        node is not None
        and "log" in text
        and any(type(part) is Call and part.args[:-1] == (integer(10),) for part in walk(other))
    ):
        yield _common_logarithms(node)


def _without_restatement(text: str) -> str | None:
    """90 minutes from "90 minutes (1.5 hours)", and 15/16 from "15/16 (93.75%)"."""
    found = _RESTATED.search(plain(text, keep_units=True))
    return found.string[: found.start()] if found and (not found[1] or is_unit_word(found[1])) else None


def _without_conditions(node: Listing, other: Node, is_gold: bool) -> Node | None:
    """1/x from "1/x, x != 0". A condition on the gold's curve, as in "y^2 = 4x, x > 0", is part of the answer."""
    first, *conditions = node.items
    if node.joiner != "," or (isinstance(first, Relation) and first.operators != ("=",)):
        return None
    if is_gold and isinstance(first, Relation) and not as_assignment(first):
        return None
    names = variables(first.operands[-1] if as_assignment(first) and isinstance(first, Relation) else first)
    restrict = all(
        isinstance(part, Relation) and "=" not in part.operators and variables(part) & names for part in conditions
    )
    # An index of its own may start at 0 or 1, but 4k + 1 for k > 5 is only a part of its family.
    bounds = (bound for part in conditions if not variables(part) & variables(other) for bound in walk(part))
    return first if restrict and not any(type(bound) is Number and bound.value > 1 for bound in bounds) else None


def _common_logarithms(node: Node) -> Node:
    node = map_children(node, _common_logarithms)
    return (
        Call("log", (integer(10), *node.args))
        if isinstance(node, Call) and (node.name, len(node.args)) == ("log", 1)
        else node
    )


def _with_units_marked(text: str, other: Node, question: Question, is_gold: bool) -> str:
    """5 cm as 5 \\text{cm}, unless the letters may be variables."""

    def mark(found: re.Match[str]) -> str:
        unit, first = found["unit"], found["first"]
        if not is_unit_word(first) or not all(map(is_unit_word, re.findall("[A-Za-z]+", unit))):
            return found[0]
        letters = set(filter(str.isalpha, unit))
        if letters <= variables(other) and not (len(first) > 1 or "/" in unit):
            return found[0]
        if len(first) == 1 and "/" not in unit:
            named = {lookup(word) for word in re.findall(r"[a-z]{4,}|(?<=[0-9] )[a-z]{1,2}\b", question.lowered)}
            other_has_unit = any(type(part) is Quantity for part in walk(other))
            supported = (
                other_has_unit or lookup(first) in named or (found["gap"] and not (is_gold and text.endswith("$")))
            )
            if question.has_variable(first) or not supported:
                return found[0]
        return " \\text{ " + unit + "}"

    if not {"mu", "Omega"} & variables(other):
        text = _GREEK_UNIT.sub(lambda found: "\\text{ mum}" if found[1] else "\\text{ ohm}", text)
    return _BARE_UNIT.sub(mark, text)
