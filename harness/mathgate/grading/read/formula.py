"""From the text of a value to its tree."""

import re
from functools import lru_cache
from itertools import permutations

from mathgate.grading.read.cleaning import SHORT, cleaned
from mathgate.grading.read.working import result_of
from mathgate.grading.text.clauses import introduces_value
from mathgate.grading.text.latex import plain, with_words_bare
from mathgate.grading.text.mentions import mentions
from mathgate.grading.text.rules import anywhere, whole
from mathgate.grading.text.spoken import NUMBER_WORDS, with_digits, with_symbols
from mathgate.grading.text.units import QUALIFIERS
from mathgate.grading.text.words import has_prose, is_only_words
from mathgate.maths.syntax.parse_numbers import literal
from mathgate.maths.syntax.parser import ParseError, parse
from mathgate.maths.syntax.vocabulary import words
from mathgate.maths.tree import Add, Bracketed, Div, Listing, Mul, Neg, Node, Pow, Relation, map_children
from mathgate.maths.values.identity import variables

_FILLER = words(
    "only approximately approx about exactly just so thus therefore both all the point points usd rs rm "
    "by for any every when real number numbers"
)
PLAIN_NUMBER = whole(
    "a plain number or fraction",
    r"\$?(?P<sign>-)?(?:(?P<number>[0-9]{1,99}(?:\.[0-9]{1,99})?)(?:/(?P<under>[0-9]{1,99}))?"
    r"|\\[dt]?frac\{(?P<top>[0-9]{1,99})\}\{(?P<bottom>[0-9]{1,99})\})\$?\.?",
    yes=r"-\frac{1}{2}",
    no="1,200",
)
_PERMUTED = whole(
    "tuples in any order",
    r"(?P<before>.+\))[ ,]*(?:and|with|up to)(?: all| its| their| cyclic)* permutations?(?: thereof)?"
    r"|(?:(?:[Aa]ll|[Aa]ny|[Tt]he|[Cc]yclic) )*[Pp]ermutations? of (?P<after>.+)",
    yes="(1, 2, 3) and its permutations",
    no="6 permutations",
)
_OPERATOR_NAME = anywhere(
    "a name for an operation on what follows it",
    r"\\(?:math(?:bb|cal|bf|sf)\s?\{?[A-Z]|operatorname|Pr\b|m(?:in|ax)|sup|inf\b|lim|deg|dim|det|#|sum|prod|triangle"
    r"|gcd|measuredangle|widehat|overrightarrow)"
    r"|(?<![A-Za-z\\])(?:[PE](?:\\left)?(?:\[|\((?![a-z]\)))|m(?:in|ax)\b|Var\b|Cov\b)|^\[[A-Z]{3,}\]$",
    yes=r"\mathbb E[k]",
    no="P(x)",
)
_UPRIGHT_NAME = whole(
    "words set upright, with any index",
    r"(?:[\s$]|\\[,; (\[]|\\displaystyle)*+\\(?:text[a-z]*|mathrm)\{([A-Za-z' -]{2,60})\}"
    r"(?:_\S{1,30})?(?:\s|\\[,; ])*+",
    yes=r"\text{Total cost}",
    no=r"2\text{ cm}",
)
_OWN_SIGN = anywhere(
    "a sign that a problem defines for itself",
    r"\\(?:(?:big)?star|diamond|o(?:plus|times|dot)|[a-z]+suit|bowtie)|(?<![\^{])\\circ\b",
    yes=r"a \star 2",
    no=r"30^\circ",
)
_CURRENCIES = {
    "dollar": anywhere("a dollar sign", r"\\\$|^\$[0-9.,]+[kKMB]?$", yes="$5", no="$5$"),
    "euro": anywhere("a euro sign", r"€|\\euro", yes="5 €", no="5"),
    "pound": anywhere("a pound sign", r"£|\\pounds", yes="£5", no="5 pounds"),
}


def currency(text: str) -> str | None:
    return next((name for name, sign in _CURRENCIES.items() if sign.find(text)), None)


def read_numeral(text: str) -> Node | None:
    """The tree of a plain number or fraction, as the parser would build it. Most answers are no more than this."""
    return _numeral(text) if len(text) < 220 else None


@lru_cache(maxsize=256)
def _numeral(text: str) -> Node | None:
    found = PLAIN_NUMBER.find(text)
    if not found:
        return None
    top, bottom = found["number"] or found["top"], found["under"] or found["bottom"]
    value = Div(literal(top), literal(bottom)) if bottom else literal(top)
    return Neg(value) if found["sign"] else value


def read(text: str) -> Node:
    """The likeliest meaning of the text. Raises ParseError when it has none."""
    if numeral := read_numeral(text):
        return numeral
    if len(text) >= SHORT:
        return parse(text)
    return _read_short(text)


@lru_cache(maxsize=256)  # the replies to one question often agree, and a verdict may read a text twice
def _read_short(text: str) -> Node:
    if "permutation" in text and (found := _PERMUTED.find(plain(text))):
        return permuted(parse(found["before"] or found["after"]), cyclic="cyclic" in text)
    bare = cleaned(text)
    try:
        return _with_braces_as_brackets(parse(bare)) if "\\{" in bare else parse(bare)
    except ParseError:
        result = result_of(bare)
        if result and (tree := read_or_none(result)):
            return tree
        if rescued := _without_words(bare):
            return parse(rescued)
        raise


def read_or_none(text: str) -> Node | None:
    try:
        return read(text)
    except ParseError:
        return None


def read_unless_words(text: str) -> Node | None:
    """The parser would take a short word for a product of letters."""
    return None if is_only_words(text) else read_or_none(text)


def is_only_a_name(side: str) -> bool:
    """Whether the side of an equation cannot be algebra to be solved: E[k], #S, 3 ⋆ 4, or any unreadable signs."""
    tree = read_or_none(side)
    if _OWN_SIGN.find(side) or _is_name_in_words(side):
        return True
    if _OPERATOR_NAME.find(side):
        return not (isinstance(tree, Add) and variables(tree))
    return tree is None and not has_prose(plain(side))


def _is_name_in_words(side: str) -> bool:
    found = _UPRIGHT_NAME.find(side)
    return bool(found and has_prose(found[1]) and QUALIFIERS.isdisjoint(found[1].lower().split()))


def _with_braces_as_brackets(node: Node) -> Node:
    """Braces around a sum that is a factor or a base only group it."""
    node = map_children(node, _with_braces_as_brackets)
    return map_children(node, _ungrouped) if isinstance(node, Mul | Div | Pow) else node


def _ungrouped(node: Node) -> Node:
    match node:
        case Bracketed("{}", (Add() as inner,)):
            return inner
    return node


def permuted(node: Node, cyclic: bool) -> Node:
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


def _without_words(text: str) -> str | None:
    """The mathematics of a phrase such as "only x = 0" or "The area is 5", when the words change nothing."""
    bare = " ".join(with_words_bare(text).replace("\\ ", " ").replace("$", " ").split())
    bare = re.sub(r"(?:positive )?integers? (?=[kmn]\b)", "", bare)
    spoken = with_symbols(with_digits(bare) if NUMBER_WORDS.compiled.match(bare) else bare)
    values = mentions(spoken)
    if len(values) != 1 or values[0].denied or values[0].text == text:
        return None
    value = values[0]
    if not _only_introduces(value.before) or len(spoken[value.end :].split()) > 4:
        return None
    is_one_piece = value.text == spoken[value.start : value.end]
    return cleaned(spoken[value.start :] if is_one_piece else value.text)


def _only_introduces(before: str) -> bool:
    return "\\" not in before and (_FILLER.issuperset(re.findall(r"\w+", before.lower())) or introduces_value(before))
