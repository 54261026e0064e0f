"""Which runs of letters are words, and which are mathematics: "pigs" is a word, and "abc" and "sinx" are not."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mathgate.grading.text.latex import MASK, masked, plain
from mathgate.grading.text.rules import anywhere, opening, whole
from mathgate.grading.text.spoken import NUMBER_WORDS
from mathgate.grading.text.units import is_unit_word
from mathgate.maths.syntax.vocabulary import NAMES, SHORT_WORDS, words

CJK = "\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af"
_OTHER_SCRIPTS = "\u0590-\u06ff\u0900-\u0eff"  # Hebrew, Arabic, the Indian scripts and Thai

_ALSO_ENGLISH = words(
    "sign root choose re im min max sec floor ceiling comb perm Matrix Interval factorial binomial conjugate harmonic"
)
_MATHEMATICAL = (NAMES | words("mod dx dy dt")) - _ALSO_ENGLISH
_COMMON = SHORT_WORDS | words("or and at by")
_MODULES = words("math sympy numpy np sp cmath")
_CONSONANT = "[b-df-hj-np-tv-z]"
_PRODUCT = whole(
    "letters that cannot be pronounced, or that are the usual variables",
    rf"(?!my$|pm$|vs$|[a-z][hklr]y$){_CONSONANT}{{2,4}}|(?!ba[by]y?$)[abcxyz]{{2,3}}|abcd"
    rf"|(?![cpstw]h|[bcdfgptw][lrw]|s|kn|.y){_CONSONANT}{{2}}[aeiou][a-z]?",
    yes="mgh",
    no="fly",
)
_FUNCTION_OF_LETTER = whole(
    "a function run together with its argument",
    r"[xy]?(?:(?:sin|cos|tan|sec|ln|log)[xy]){1,3}|(?:pi|sin|cos|tan|cot|sec|log|exp)[abchjqruvwxz]|pir[hl]",
    yes="sinxcosx",
    no="cost",
)
_BREAK = anywhere(
    "a run of letters, or a sign that parts two values as a word would",
    r"(?<= )(?:[A-Za-z][-'’][a-z]{4,}|[A-Z]&[A-Z](?:'?s)?)|"
    rf"[{CJK}]+|[{_OTHER_SCRIPTS}]+|[A-Za-zÀ-ÖØ-öø-ɏЀ-ӿ]+(?:['’][a-z]{{1,2}}\b)?|:(?=\s)(?<![0-9] :)|[：；]"
    r"|(?<=\*\*)(?:;(?= [^*])| (?=\([≈0-9]))"
    r"|\s[—–]\s|[\U0001f300-\U0001faff✅✔✓∎■]",
    yes="5: 6",
    no="5 : 6",
)
_OPERATOR_BEFORE = anywhere("an operator before a word", r"(?:[-+/^=]|(?<!\*)\*)\s?$", yes="2 + ", no=" **")
_OPERATOR_AFTER = opening("an operator after a word", r"\s?(?:[-+/^=]|\*(?!\*))", yes=" + 2", no="** ")
_AMOUNT = opening("an amount", r"\$?[0-9]|\*\*[0-9$]", yes="$5", no="+ 5")
_SHORT_NAME = anywhere(
    "a name of several words that ends in a short one",
    r"[a-z]{2} (?!min|max)[b-df-hj-np-tw][aeiou][a-w]$|per [a-z]{3}$",
    yes="the bag",
    no="the max",
)
_BARE_NUMBER = whole(
    "a number and nothing else", r"-?(?:[0-9]+(?:[./][0-9]+)?|\\d?frac\{[0-9]+\}\{[0-9]+\})", yes="-1/2", no="1."
)
_ONLY_LETTERS = whole("letters and nothing else", r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*", yes="odd primes", no="2 primes")


def is_word(letters: str) -> bool:
    """Whether the spelling is that of a word. Where it stands can still make a short one mathematics."""
    if not letters.isascii() or letters in _COMMON:
        return True
    if len(letters) < 2 or letters in _MATHEMATICAL or _FUNCTION_OF_LETTER.find(letters):
        return False
    return len(letters) > 4 or not _PRODUCT.find(letters) or is_unit_word(letters)


def is_bare_number(text: str) -> bool:
    """Many answers are no more than this, and each step can then return at once."""
    return len(text) < 100 and _BARE_NUMBER.find(text) is not None


@lru_cache(maxsize=32)
def has_prose(text: str) -> bool:
    """Whether it has any word but "and" and "or", which may join the parts of a bare answer."""
    return any(found[0] not in ("and", "or") for found in prose_words(masked(text)))


def is_only_words(text: str) -> bool:
    """Whether the whole text is words. A number in words is a value, and so is not."""
    bare = plain(text[:2000])
    if not _ONLY_LETTERS.find(bare) or NUMBER_WORDS.compiled.fullmatch(bare):
        return False
    if not bare.isascii():
        return has_prose(bare)
    parts = [part for part in re.split("[ -]", bare) if len(part) > 2 and part not in NAMES]
    return any("\\text" in text or is_word(part) for part in parts)


def prose_words(mask: str) -> Iterator[re.Match[str]]:
    """The words of a sentence whose LaTeX is masked."""
    return (found for found in _BREAK.find_all(mask) if _is_prose(found, mask))


def _is_prose(found: re.Match[str], mask: str) -> bool:
    word, (start, end) = found[0], found.span()
    if not word.isascii() or "&" in word or word in (";", " "):
        return True
    word = word.rpartition("-")[2]  # T-shirts is a word, and x-theta is not
    if word not in ("a", "A", "I", ":") and not is_word(word):
        return False
    before, after = mask[max(start - 120, 0) : start], mask[end : end + 4]
    if _is_in_braces(before):
        return False
    if len(word) == 1:
        return word == ":" or _is_article(word, before, after)
    return not _is_code(word, before, after) and not _stands_in_formula(word, before, after)


def _is_in_braces(before: str) -> bool:
    """Braces hold a set or an argument, unless a quote shows them to be JSON's."""
    return "{" in before and before.count("{") > before.count("}") and '"' not in before


def _is_article(letter: str, before: str, after: str) -> bool:
    """The "a" of "a cat" and of "for a $5 ticket", but not of "a + b"."""
    if not after.startswith(" ") or _OPERATOR_BEFORE.find(before[-3:]):
        return False
    follows_words = not before or before[-3:][:2].isalpha() or before.endswith(", ")
    return after[1:3].isalpha() or (letter == "a" and follows_words and bool(_AMOUNT.find(after, 1)))


def _is_code(word: str, before: str, after: str) -> bool:
    """As in floor(x), max{a, b} and math.pi."""
    if word in _MODULES:
        return after[:1] == "." and after[1:2].isalpha()
    if word == "True":
        return "Piecewise(" in before
    return after[:1] == "(" or (after[:1] == "{" and word in ("min", "max"))


def _stands_in_formula(word: str, before: str, after: str) -> bool:
    """Whether what touches a short word shows it to be letters after all, as in "2am" and "be^x"."""
    if word == "in":  # x in (0, 1)
        return after.lstrip()[:1] in ("(", "[", "{") and before[-2:-1].isalpha() and not before[-3:-2].isalpha()
    if len(word) > 4 or (word in _COMMON and after[:1] not in ("^", "_")):
        return False
    if before[-1:].isdigit() or after[:1].isdigit() or after[:1] in ("^", "_", "²", "³", "|", MASK):
        return True
    return len(word) < 4 and _is_operand(word, before, after)


def _is_operand(word: str, before: str, after: str) -> bool:
    if after.startswith(" = ") and _SHORT_NAME.find(before[-4:] + word):
        return False
    return bool(before.endswith("(") or _OPERATOR_BEFORE.find(before[-3:]) or _OPERATOR_AFTER.find(after))
