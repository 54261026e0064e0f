"""A gold that is words. Only a short one can be shown to differ; a sentence has many right wordings."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mathgate.grading.question import Question
from mathgate.grading.read.answer import Answer
from mathgate.grading.read.gold import Gold
from mathgate.grading.read.phrases import NEGATION, as_formula
from mathgate.grading.text.latex import plain, same_text
from mathgate.grading.text.rules import anywhere
from mathgate.grading.text.sentences import last_sentence, sentences
from mathgate.grading.text.words import is_only_words
from mathgate.grading.verdict import Context, Match, different, equal, unresolved
from mathgate.maths.syntax.vocabulary import words

_LONGEST_GOLD = 4000
_PREDICATE = anywhere(
    "the few words that a sentence ends on",
    r"\b(?:is|are|be|was|on) (?:(?:an?|the) )?([^\W\d_]+(?:[ -][^\W\d_]+){0,2})$",
    yes="The surface is a torus",
    no="The surface is 2",
)
_ARTICLES = words("a an the")
# Words that only say what kind of thing is described.
_KINDS = words(
    "all every any is are it in of and but integer number condition quadrant triangle function series player "
    "win winner has winning strategy n f"
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_SAME_WORDS = {word[:3]: word for word in f"{_MONTHS} {_DAYS}".split()}
_SAME_WORDS |= {word: str(n) for row in (_ORDINALS, "i ii iii iv") for n, word in enumerate(row.split(), 1)}
_SAME_WORDS |= {"convergent": "converges", "conditional": "conditionally", "absolute": "absolutely"}
_CONTRASTS = (
    *map(words, (_MONTHS, _DAYS, "odd even prime composite", "absolutely conditionally", "necessary sufficient")),
    *map(words, ("acute right obtuse", "increasing decreasing", "maximum minimum", "left right up down")),
)


class _Words(NamedTuple):
    gold: str
    given: str
    """The last sentence of the answer."""
    passage: str
    question: Question

    def has_sign(self, signs: str) -> bool:
        """Mathematics in either would be lost in a comparison of words."""
        return not set(signs).isdisjoint(plain(self.gold) + plain(self.given))

    @property
    def predicate(self) -> str | None:
        """What the answer's sentence calls its subject, unless it is negated."""
        bare = plain(self.given)
        found = _PREDICATE.find(bare[-80:])
        return found[1] if found and not NEGATION.find(bare.casefold()) else None


def match_words(gold: Gold, answer: Answer, context: Context) -> Match | None:
    if gold.tree and (answer.claim.has_value or not is_only_words(gold.text) or as_formula(gold.text)):
        return None
    if same_text(gold.text, answer.text):
        return Match(answer.text, equal("the text is identical"))
    if gold.problem:  # it is mathematics, and may yet be a constant that `evaluate` can read
        return None
    if len(gold.text) > _LONGEST_GOLD:
        return Match(answer.text, unresolved("the gold is a long text with no marked answer"))
    return _by_first_test(gold.text, answer.claim.passage, context.question)


def _by_first_test(gold: str, passage: str, question: Question) -> Match:
    pair = _Words(gold, (last_sentence(passage) or passage).strip("*`. "), passage, question)
    for test in _TESTS:
        if found := test(pair):
            return found
    return Match(pair.given, unresolved("only their meaning can show whether the words agree"))


def _key(text: str) -> tuple[str, ...]:
    found = re.findall(r"[^\W_]+|[+*/^=<>≤≥≠]|-(?!\w)|(?<!\w)-", plain(text).casefold())
    return tuple(word for word in found if word not in _ARTICLES) or tuple(found)


def _gist(text: str) -> list[str]:
    """The words that carry the meaning, each in one spelling."""
    kept = (word for word in _key(text) if word.removesuffix("s") not in _KINDS and word not in _KINDS)
    return [_SAME_WORDS.get(word) or re.sub(r"(?<=[0-9])(?:st|nd|rd|th)$", "", word) for word in kept]


def _same_words(pair: _Words) -> Match | None:
    ours, theirs = _key(pair.gold), _key(pair.given)
    if len(ours) <= 3 and theirs[1:] == ours and re.match(r"\(?[A-J]\)", plain(pair.given)):
        return Match(pair.given, equal("the words after the option's letter are the same"))
    if ours in (theirs, _key(pair.passage)) and not pair.has_sign("\\^_("):
        return Match(pair.given, equal("the words are the same"))
    return None


def _same_names(pair: _Words) -> Match | None:
    ours, theirs = (sorted(map(_key, re.split(r",? and |, ?", plain(text)))) for text in (pair.gold, pair.given))
    if len(ours) > 1 and ours == theirs and not pair.question.wants_order and len(_key(pair.gold)) < 9:
        return Match(pair.given, equal("the same names are listed"))
    return None


def _by_name(pair: _Words) -> Match | None:
    """A bare name, against a sentence such as "Ann gets the last coin" that repeats the question's words after one."""
    people = set(re.findall(r"\b[A-Z][a-z]{2,}", pair.question.text)) - {"The", "Who", "Which"}
    gold, given = plain(pair.gold), plain(pair.given)
    bare, sentence = (given, gold) if given in people else (gold, given)
    name, *claim = re.sub(r" \([^()]*\)|:.*", "", sentence).split() or [""]
    if not claim or not {name, bare} <= people or people.intersection(claim) or NEGATION.find(sentence):
        return None
    if not _is_asked(" ".join(claim), pair.question):
        return None
    return Match(pair.given, (equal if bare == name else different)(f"it names {given.split()[0]}"))


def _is_asked(claim: str, question: Question) -> bool:
    asked = re.search(r"(?s)\b(?:who|which)\b.*", question.lowered[-200:])
    stems = [word[:4] for word in _gist(claim) if len(word) > 3 and word != "will"]
    return asked is not None and (not stems or any(stem in asked[0] for stem in stems))


def _by_gist(pair: _Words) -> Match | None:
    """Short descriptions, such as "the second quadrant" and "Quadrant II"."""
    ours, theirs = _gist(pair.gold), _gist(pair.given)
    if not 0 < len(ours) == len(theirs) <= 4 or pair.has_sign("\\^_(+=<>/"):
        return None
    if ours == theirs or (ours[::-1] == theirs and _has_free_order(ours) and not pair.question.wants_order):
        return Match(pair.given, equal("the words say the same"))
    if all(map(_contrast, ours, theirs)):
        return Match(pair.given, different("the words differ"))
    return None


def _contrast(first: str, second: str) -> bool:
    """Whether the words are the same, or exclude each other."""
    return first == second or (first + second).isdigit() or any({first, second} <= group for group in _CONTRASTS)


def _has_free_order(gist: list[str]) -> bool:
    """As "March 15" has, but not "Ann, Bo" or "left, up"."""
    return len(gist) == 2 and sum(any(word in group for group in _CONTRASTS) for word in gist) == 1


def _by_predicate(pair: _Words) -> Match | None:
    """A short gold against a sentence, as "torus" against "The surface is a torus"."""
    ours, predicate = _key(pair.gold), pair.predicate
    if len(ours) > 3 or predicate is None:
        return None
    if _key(predicate) == ours:
        return Match(predicate, equal("the sentence ends by naming the gold"))
    if len(_key(predicate)) == len(ours) == 1 and ours[0] not in _key(pair.given):
        return Match(predicate, different("the words differ"))
    return None


def _by_conclusion(pair: _Words) -> Match | None:
    """The reverse: a gold that is one plain sentence, against what it ends on."""
    stated = _PREDICATE.find(plain(pair.gold)[-80:])
    verbs = re.findall(r"\b(?:is|are)\b", pair.gold)
    if not stated or not len(sentences(pair.gold)) == len(verbs) == 1 or NEGATION.find(pair.gold):
        return None
    theirs = _key(pair.given)
    if pair.predicate and set(theirs) <= set(_key(pair.gold)):
        theirs = _key(pair.predicate)
    return Match(pair.given, equal("it is what the gold's sentence concludes")) if _key(stated[1]) == theirs else None


def _plainly_other(pair: _Words) -> Match | None:
    ours, theirs = ({word[:4] for word in _gist(text) or _key(text)} for text in (pair.gold, pair.given))
    length = len(_key(pair.gold))
    if len(theirs) <= 2 and length <= 3 and not ours & theirs and pair.gold.isascii() == pair.given.isascii():
        return Match(pair.given, different("the words differ"))
    if length == 1 and re.search(r"\bor\b", pair.given) and len(_key(pair.given)) < 6:
        return Match(pair.given, different("it hedges between candidates"))
    return None


_TESTS: tuple[Callable[[_Words], Match | None], ...] = (
    _same_words,
    _same_names,
    _by_name,
    _by_gist,
    _by_predicate,
    _by_conclusion,
    _plainly_other,
)
