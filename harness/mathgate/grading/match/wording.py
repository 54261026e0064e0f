"""Answers that are words: set phrases such as "no solution", names and short descriptions."""

import re

from mathgate.grading.extract.extraction import Extraction
from mathgate.grading.question import Question
from mathgate.grading.read.reading import plain
from mathgate.grading.text.patterns import regex
from mathgate.grading.text.prose import has_prose, sentences
from mathgate.grading.text.spoken import NUMBER_WORDS
from mathgate.grading.verdict import Finding, different, equal, unresolved
from mathgate.maths.syntax.vocabulary import NAMES, words

_NONE = "no (?:real |integer |such |possible |valid )*(?:solutions?|roots?|values?)(?: exists?)?"
_PHRASES = {
    r"\emptyset": rf"(?:.{{0,60}} (?:is|are|has|have) )?(?:{_NONE}|(?:the )?(?:empty|null)(?: set)?)"
    "|none|无解|空集|해가? 없(?:다|음|습니다)",
    r"\mathbb{R}": r"(?:.{0,60} (?:is|are|for) )?(?:the set of )?(?:all|any|every) "
    "(?:the )?real(?:s| numbers?| values)?(?: (?:of )?[a-z])?|全体实数",
    r"\infty": r"(?:.{0,60} (?:is|are|has) )?(?:(?:positive )?infinit[ey]|infinitely many(?: solutions)?)"
    "|.{0,40}diverges to infinity|无穷大?",
    r"-\infty": r"(?:.{0,60} is )?(?:negative|minus) infinity",
    r"\operatorname{undefined}": r"(?:.{0,60} )?(?:dne|does not exist|doesn't exist|undefined|not defined)|不存在",
    r"\operatorname{diverges}": r"(?:(?:the|it|this)[a-z ]{0,20} )?(?:diverges|divergent)",
    r"\operatorname{converges}": r"(?:(?:the|it|this)[a-z ]{0,20}(?<!ly) )?(?:converges|convergent)",
    r"\operatorname{greater}": r">|\\gt|greater(?: than)?",
    r"\operatorname{less}": r"<|\\lt|less(?: than)?",
}
_NEGATIVE_PHRASES = (r"\emptyset", r"\operatorname{undefined}")
_SET_PHRASE = regex("|".join(f"({pattern})" for pattern in _PHRASES.values()))
_EXCEPT = regex(
    r"(?:^|is |are )[Aa]ll real(?:s| numbers) except (?:for )?(?:[a-z] ?= ?)?([-0-9./, ]+(?:and [-0-9./]+)?)$"
)
_GROUNDS = regex(r" \((?:by|since|because|[a-z-]+[ -](?:series|test))\b[^()]*\)(?=[}. ]*$)")
_NEGATION = regex(r"\b(?:not|never|neither|nor|no|cannot|or|maybe|perhaps)\b|n't")
_ALL_LETTERS = regex(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*")
_PREDICATE = regex(r"\b(?:is|are|be|was|on) (?:(?:an?|the) )?([^\W\d_]+(?:[ -][^\W\d_]+){0,2})$")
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


def as_formula(text: str) -> str | None:
    """The formula that a set phrase such as "no solution" stands for."""
    text = _GROUNDS.sub("", text) if len(text) <= 120 and " (" in text else text
    if len(text) > 120 or (text.rstrip("}$. ")[-1:] in "0123456789)" and "except" not in text):
        return None
    bare = plain(text)
    if "except" in bare and (excepted := _EXCEPT.search(bare)):
        return rf"\mathbb{{R}} \setminus \{{{excepted[1].replace(', and', ',').replace('and', ',')}\}}"
    found = _SET_PHRASE.fullmatch(bare.casefold())
    if not found or not found.lastindex:
        return None
    formula = list(_PHRASES)[found.lastindex - 1]
    return None if formula not in _NEGATIVE_PHRASES and _NEGATION.search(found[0]) else formula


def is_wordy(text: str) -> bool:
    """Whether it is words, rather than a product of letters such as abc or mgh."""
    bare = plain(text[:2000])
    if not _ALL_LETTERS.fullmatch(bare) or "\\" in bare or NUMBER_WORDS.fullmatch(bare):
        return False
    parts = [part for part in re.split("[ -]", bare) if part not in NAMES]
    if not bare.isascii():
        return has_prose(bare)
    return any(
        len(part) > 2
        and (part.isupper() or "\\text" in text or (re.search("[aeiouAEIOU]|y$", part) and set(part) - set("abcdxyz")))
        for part in parts
    )


def _key(text: str) -> tuple[str, ...]:
    found = re.findall(r"[^\W_]+|[-+*/^=<>](?!\w)|(?<!\w)-", plain(text).casefold())
    return tuple(word for word in found if word not in _ARTICLES) or tuple(found)


def _gist(text: str) -> list[str]:
    """The words that carry the meaning, each in one spelling."""
    kept = (word for word in _key(text) if word.removesuffix("s") not in _KINDS and word not in _KINDS)
    return [_SAME_WORDS.get(word) or re.sub(r"(?<=[0-9])(?:st|nd|rd|th)$", "", word) for word in kept]


def _by_name(gold: str, given: str, question: Question) -> Finding | None:
    """A bare name, against a gold such as "Ann gets the last coin" that repeats the question's words after one."""
    name, *claim = plain(gold).split() or [""]
    people = set(re.findall(r"\b[A-Z][a-z]{2,}", question.text)) - {"The", "Who", "Which"}
    if not claim or not {name, plain(given)} <= people or people.intersection(claim):
        return None
    asked = re.search(r"\b(?:who|which)\b.*", question.lowered[-200:], re.DOTALL)
    told = [word[:4] for word in _gist(" ".join(claim)) if len(word) > 3 and word != "will"]
    if not asked or _NEGATION.search(gold) or (told and not any(stem in asked[0] for stem in told)):
        return None
    return (equal if plain(given) == name else different)(f"it names {plain(given)}")


def _by_gist(gold: str, given: str, question: Question) -> Finding | None:
    """Short descriptions, such as "the second quadrant" and "Quadrant II"."""
    ours, theirs = _gist(gold), _gist(given)
    if not 0 < len(ours) == len(theirs) <= 4 or re.search(r"[\\^_(+=<>/]", plain(gold) + plain(given)):
        return None
    if ours == theirs or (
        ours[::-1] == theirs and len(ours) == 2 and _is_description(ours) and not question.wants_order
    ):
        return equal("the words say the same")
    swapped = [{a, b} for a, b in zip(ours, theirs, strict=True) if a != b]
    if all("".join(pair).isdigit() or any(pair <= group for group in _CONTRASTS) for pair in swapped):
        return different("the words differ")
    return None


def _is_description(gist: list[str]) -> bool:
    """Whether the order of its two words is free, as in "March 15" but not in "Ann, Bo" or "left, up"."""
    return sum(any(word in group for group in _CONTRASTS) for word in gist) == 1


def _names(text: str) -> list[tuple[str, ...]]:
    return sorted(map(_key, re.split(r",? and |, ?", plain(text))))


def compare_words(gold: str, answer: Extraction, question: Question) -> tuple[str, Finding]:
    """For a gold that is prose. Only a short one can be shown to differ; a sentence has many right wordings."""
    if len(gold) > 4000:
        return answer.text, unresolved("the gold is a long text with no marked answer")
    given = (sentences(answer.passage) or [answer.passage])[-1].strip("*`. ")
    ours, theirs = _key(gold), _key(given)
    if len(ours) <= 3 and theirs[1:] == ours and re.match(r"\(?[A-J]\)", plain(given)):
        return given, equal("the words after the option's letter are the same")
    if ours in (theirs, _key(answer.passage)) and not re.search(r"[\\^_(]", plain(gold) + plain(given)):
        return given, equal("the words are the same")
    if len(_names(gold)) > 1 and _names(gold) == _names(given) and not question.wants_order and len(ours) < 9:
        return given, equal("the same names are listed")
    for compare in (_by_name, _by_gist):
        if (finding := compare(gold, given, question)) is not None:
            return given, finding
    predicate = _PREDICATE.search(plain(given)[-80:])
    negated = _NEGATION.search(plain(given).casefold())
    if len(ours) <= 3 and predicate and not negated:
        if _key(predicate[1]) == ours:
            return predicate[1], equal("the sentence ends by naming the gold")
        if len(_key(predicate[1])) == len(ours) == 1 and ours[0] not in theirs:
            return predicate[1], different("the words differ")
    stated = _PREDICATE.search(plain(gold)[-80:])
    simple = len(sentences(gold)) == len(re.findall(r"\b(?:is|are)\b", gold)) == 1 and not _NEGATION.search(gold)
    concluded = _key(predicate[1]) if predicate and not negated and set(theirs) <= set(ours) else theirs
    if stated and simple and _key(stated[1]) == concluded:
        return given, equal("it is what the gold's sentence concludes")
    stems = [{word[:4] for word in _gist(text) or _key(text)} for text in (gold, given)]
    if len(stems[1]) <= 2 and not stems[0] & stems[1] and len(ours) <= 3 and gold.isascii() == given.isascii():
        return given, different("the words differ")
    if len(ours) == 1 and re.search(r"\bor\b", given) and len(theirs) < 6:
        return given, different("it hedges between candidates")
    return given, unresolved("only their meaning can show whether the words agree")
