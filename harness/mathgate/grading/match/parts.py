"""Answers whose parts are named in words, as in "Maximum: 5, minimum: -3"."""

import re

from mathgate.grading.compare.equivalence import equivalent
from mathgate.grading.extract.extraction import Extraction
from mathgate.grading.read.reading import plain, read_or_none
from mathgate.grading.text.patterns import regex
from mathgate.grading.text.prose import has_prose
from mathgate.grading.verdict import Context, Finding, every
from mathgate.maths.syntax.vocabulary import words
from mathgate.maths.tree import Listing, Node

_BETWEEN = regex(r"(?:[,;.] (?:and )?| and )(?=[A-Za-z][A-Za-z' -]{2,40}(?:[:=]|\b(?:is|are)\b))")
_NAME = regex(r"[A-Za-z][A-Za-z' -]{2,60}?\s?(?:[:=]|\b(?:is|are)\b)")
_EMPTY_WORDS = words("the a an of is are its value values")
_SAME_WORDS = dict.fromkeys(words("largest greatest highest"), "max") | dict.fromkeys(
    words("smallest least lowest"), "min"
)


def compare_parts(gold: str, answer: Extraction, context: Context) -> Finding | None:
    """None unless the gold names its parts, and the answer uses the same names or none."""
    ours = _named(gold)
    if not ours:
        return None
    if theirs := _named(answer.passage):
        if ours.keys() != theirs.keys():
            return None
        return every((equivalent(ours[name], theirs[name], context) for name in ours), "the named parts match")
    given = None if has_prose(plain(answer.passage)) else read_or_none(answer.text)
    return equivalent(Listing(",", tuple(ours.values())), given, context) if given else None


def _named(text: str) -> dict[frozenset[str], Node]:
    """Each value, by the stems of the words that tell its name from the others."""
    if len(text) > 400 or not _BETWEEN.search(text := plain(text.replace("\n", ", "), keep_units=True)):
        return {}
    named = []
    for part in _BETWEEN.split(text):
        name = _NAME.match(part)
        value = read_or_none(part[name.end() :]) if name else None
        if not name or not value:
            return {}
        spoken = set(re.findall("[a-z]+", name[0].lower())) - _EMPTY_WORDS
        named.append((frozenset(_SAME_WORDS.get(word, word[:3]) for word in spoken), value))
    shared = frozenset.intersection(*(stems for stems, _ in named))
    values = {stems - shared: value for stems, value in named}
    return values if len(values) == len(named) else {}
