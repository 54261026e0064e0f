"""Which of the values in one sentence is the one that it asserts."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mathgate.grading.question import Question
from mathgate.grading.text.chains import outer_split, sides
from mathgate.grading.text.clauses import compares, introduces_value
from mathgate.grading.text.latex import squeezed
from mathgate.grading.text.mentions import NUMERAL, Mention, mentions
from mathgate.grading.text.rules import anywhere, opening, whole
from mathgate.grading.text.words import CJK
from mathgate.maths.syntax.vocabulary import words

_EMPTY_WORDS = words("the and are was were has have how many much what find each there does did that this its for will")

LABELLED = whole(
    "a line that is only a name and its value",
    r"[-*• ]*+([A-Za-z]++(?: [A-Za-z]++){0,2})\**:[^:=A-Za-z]*[0-9][^:=]{0,20}",
    yes="- Ann: 9 years",
    no="Ann: 4 + 5 = 9",
)
_OUTCOME = anywhere(
    "the name of a result", r"total|sum|left|remain|answer|result|differ|final|net|overall|change", yes="net", no="ann"
)
_HOW_MANY = anywhere(
    "a closing question that names what to count",
    r"[Hh]ow many (?:more |whole |full )?([a-z]{3,})(?: [^.?]*)?\?[^?]*$",
    yes="How many girls are there?",
    no="How much is it?",
)
_ASKS_TO_COMPARE = anywhere(
    "a closing question about a difference",
    r"\b(?:[Hh]ow (?:many|much)(?: \w+)? (?:more|less|[a-z]{3,}er)|[Bb]y (?:how|what)"
    r"|difference|(?:in|de)crease)\b[^.]*\W*$",
    yes="How much taller is Bo?",
    no="How tall is Bo?",
)
_KNOWN = anywhere("a word for what is known", r"\b(?:[Tt]he|[Hh]is|[Hh]er|[Tt]heir|[Tt]h[eo]se) $", yes="The ", no="A ")
_KNOWN_THINGS = opening("things, as a subject", r" [a-z]{3,}s (?:of|in|can)\b", yes=" boxes of", no=" boxes.")
_OPENING_CLAUSE = opening(
    "a clause before the main one",
    r"(?:(?:So|Thus|Therefore),? )?(?:[Ww]hen|[Aa]t|[Aa]fter|[Ss]ince|[Ii]f|With|[A-Z][a-z]+ing) [^,]+, "
    r"(?=(?:the|it|s?he|they|each|[A-Z][a-z]+) )|Out of [^,]+, ",
    yes="After 3 days, she has 5",
    no="She has 5, after 3 days",
)
_ADJUNCT = anywhere(
    "a preposition that makes a value a circumstance",
    r"(?<!results)(?<!resulting)(?<!result) "
    r"(?:in|within|during|per|every|among|for(?= the| all)|than|out of|of(?= th| all| his| her)"
    r"|(?:after|before|by|while|without) [a-z]+ing)(?: the| those| all| his| her| their)? $",
    yes=" miles in ",
    no=" results in ",
)
_NEED = anywhere(
    "a verb of need", r"\b(?:needs?|needed|must|takes?|took|requires?|ha(?:s|ve) to)\b", yes="it takes", no="it has"
)
_PURPOSE = anywhere(
    "a purpose",
    r" to (?!get |give |find |obtain |the |an? |his |her |their )[a-z]{2,}(?: [a-z]+){0,4} $",
    yes=" to clean ",
    no=" to get ",
)
_ANOTHER_CLAUSE = anywhere("a further clause", r"[,:;=]|\b(?:is|are|so|then)\b", yes="45, so 9", no="45 rooms")
_ROUGHLY = anywhere(
    "a value said again roughly",
    r", which is (?:about|approximately|roughly) $",
    yes=", which is about ",
    no=" is about ",
)
_TOTAL_BEFORE = anywhere(
    "words that sum up",
    r"\b(?:(?:for|giving|making|yielding|resulting in) a (?:grand )?total of|leaving(?: \w+)? with) \**$",
    yes=", for a total of ",
    no=" out of a total of ",
)
_TOTAL_AFTER = whole(
    "closing words that sum up",
    r"(?: [a-z]+){0,2} (?:overall|in total|in all|altogether)[.!*]*",
    yes=" pens in all.",
    no=" pens in all 3 boxes.",
)
_ASKS_TO_COUNT = anywhere("a request to count", r"how many|number of", yes="how many pairs?", no="find all pairs")
_BETWEEN_ITEMS = anywhere("what parts the items of a list", r",? and |,", yes="1, 2", no="1 2")
INFERENCE = anywhere("a word of inference", r"\b(?:[Ss]o|[Tt]hus|[Tt]herefore|[Hh]ence)\b", yes="5, so", no="5, also")
_CLAUSE_BREAK = anywhere("a break between equal clauses", r",? (?:and|while|whereas) |，", yes=" and ", no=" so ")


class Pick(NamedTuple):
    value: Mention
    rivals: tuple[str, ...] = ()
    """The other new values of the sentence, when neither its form nor the question rules them out."""
    is_tied: bool = False
    """Whether nothing but its place put it ahead of one of them."""


def leading_value(sentence: str, question: Question) -> Pick | None:
    """The value of a sentence that follows "the answer is": its first, unless words lead up to another."""
    values = mentions(sentence)
    if len(values) > 1 and values[0].denied and values[1].before.strip(" ,") in ("but", "but rather", "it is"):
        values = values[1:]
    if not values or values[0].denied:
        return None
    if _leads(values[0], sentence) and not _is_total_drawn(values, sentence):
        return Pick(values[0])
    return asserted_value(values, sentence, question)


def _leads(value: Mention, sentence: str) -> bool:
    is_first = (
        len(value.before.split()) < 3 and not re.search(f"[{CJK}]{{2}}", value.before) and not _KNOWN.find(value.before)
    )
    return is_first and not _OPENING_CLAUSE.find(sentence.lstrip("* ")[:400])


def _is_total_drawn(values: list[Mention], sentence: str) -> bool:
    """As in "140 a day, so 280 in total"."""
    last = values[-1]
    return len(values) > 1 and bool(INFERENCE.find(last.before) and _TOTAL_AFTER.find(sentence, last.end))


def asserted_value(values: list[Mention], sentence: str, question: Question) -> Pick | None:
    values = [value for value in values if not value.denied]
    if len(values) < 2:
        return Pick(values[0]) if values else None
    return _Sentence(sentence, values, question).pick()


def _preferring(values: list[Mention], test: Callable[[Mention], object]) -> list[Mention]:
    """Those that pass the test, or all of them if none does."""
    return [value for value in values if test(value)] or values


class _Sentence:
    """A sentence with several values."""

    def __init__(self, text: str, values: list[Mention], question: Question) -> None:
        self.text, self.values, self.question = text, values, question
        self.given = set(NUMERAL.compiled.findall(question.text))

    def pick(self) -> Pick:
        candidates = self.candidates()
        results = _preferring(candidates, lambda value: not value.is_premise)
        if _is_total_then_parts(results) or (_is_count_then_list(results) and self.question.says(_ASKS_TO_COUNT)):
            return Pick(results[0])
        asserted = self.main_clause(results)
        new = self.new(candidates, set_aside=[value for value in results if value not in asserted])
        bold, totals = self.bold(), list(filter(self.is_total, asserted))
        for certain in (bold, totals, self.asked_for(bold or new)):
            if len(certain) == 1:
                return Pick(certain[0])
        return self.by_place(bold or totals or _stated(asserted, new), new)

    def is_given(self, value: Mention) -> bool:
        return self.given.issuperset(value.numerals)

    def new(self, values: list[Mention], set_aside: list[Mention]) -> list[Mention]:
        return [value for value in values if not self.is_given(value) and value not in set_aside]

    def candidates(self) -> list[Mention]:
        """The values without lone letters, what was known already ("the 2 trains") and an opening clause."""
        values = _preferring(self.values, lambda value: value.numerals or len(value.text.strip("$\\() ")) > 1)
        values = _preferring(values, lambda value: not (_is_known(value) and self.is_given(value)))
        if len(values) > 1 and _is_known(values[0]) and _KNOWN_THINGS.find(self.text, values[0].end):
            values = values[1:]
        if lead := _OPENING_CLAUSE.find(self.text[:400]):
            values = _preferring(values, lambda value: value.start >= lead.end())
        return values

    def main_clause(self, values: list[Mention]) -> list[Mention]:
        """The values before a closing comparison, rounding or purpose."""
        for index, value in enumerate(values[1:], 1):
            if compares(value.before, self.text[value.end :]):
                return [value] if _ASKS_TO_COMPARE.find(self.question.text[-300:]) else values[:index]
            previous = values[index - 1]
            if not self.is_given(previous) and (_ROUGHLY.find(value.before[-40:]) or self.is_purpose(value, previous)):
                return values[:index]
        return values

    def is_purpose(self, value: Mention, previous: Mention) -> bool:
        """As the 45 is in "it takes 15 hours to clean 45 rooms"."""
        if not _PURPOSE.find(value.before[-60:]) or _ANOTHER_CLAUSE.find(self.text, value.start):
            return False
        return bool(_NEED.find(self.text, 0, previous.start))

    def bold(self) -> list[Mention]:
        return _preferring([value for value in self.values if value.bold], lambda value: not value.is_premise)

    def is_total(self, value: Mention) -> bool:
        """Whether the sentence closes by summing up with it, as in "3 for the first and 12 overall"."""
        if self.is_given(value):
            return False
        if _TOTAL_BEFORE.find(value.before[-40:]) and not NUMERAL.find(self.text, value.end):
            return True
        return bool(_TOTAL_AFTER.find(self.text, value.end)) and not _is_adjunct(value)

    def asked_for(self, candidates: list[Mention]) -> list[Mention]:
        """Those that count what is asked, or of "Ann is 9 and Bo is 7" the one whose clause the question echoes."""
        if "=" in self.text:
            return [value for value in self.values if not value.is_premise and _subject(value) in self.question.asked]
        if not self.question or len(candidates) < 2:
            return []
        counted = [value for value in candidates if is_counted(value, self.text, self.question)]
        if len(counted) == 1 or candidates != self.values[-2:]:
            return counted
        return self.echoed(*candidates)

    def echoed(self, first: Mention, second: Mention) -> list[Mention]:
        split = _CLAUSE_BREAK.find(self.text, first.end, second.start)
        if not split:
            return []
        request = _content_words(self.question.sentences[-1].rpartition("，")[2])
        left = _content_words(self.text[first.start - len(first.before) : split.start()])
        right = _content_words(self.text[split.end() :])
        return [value for value, own in ((first, left - right), (second, right - left)) if own & request]

    def by_place(self, likely: list[Mention], new: list[Mention]) -> Pick:
        """The last of the likely values, with the new ones that only the question's meaning could rule out."""
        likely = _preferring(likely, lambda value: not _is_adjunct(value))
        last = likely[-1]
        if not self.question or "=" in self.text[max(last.start - 4, 0) : last.end]:
            return Pick(last)
        drawn = max((found.end() for found in INFERENCE.find_all(self.text, 0, last.start)), default=0)
        rivals = [value for value in new if value.start >= drawn and value.numerals != last.numerals]
        return Pick(last, tuple(value.text for value in rivals), any(value in likely for value in rivals))


def _stated(values: list[Mention], new: list[Mention]) -> list[Mention]:
    """Those that follow "is" or an equals sign; failing that, those that the question did not give."""
    stated = [value for value in values if introduces_value(value.before) or "=" in value.text]
    return stated or _preferring(values, lambda value: value in new)


def _subject(value: Mention) -> str | None:
    """The p of "p = 3", when it gives that a number."""
    subject, *others = sides(value.text.strip("$").removeprefix("\\(").removesuffix("\\)"))
    return squeezed(subject) if others and not re.search(r"(?<![\\a-z])[A-Za-z]", others[-1]) else None


def _is_known(value: Mention) -> bool:
    return bool(_KNOWN.find(value.before[-16:]))


def _is_adjunct(value: Mention) -> bool:
    return bool(_ADJUNCT.find(value.before[-24:]))


def _is_total_then_parts(values: list[Mention]) -> bool:
    """As in "12 animals: 5 cats and 7 dogs"."""
    if len(values) < 2 or not values[1].before.endswith(": "):
        return False
    total, *parts = (numeral for value in values for numeral in value.numerals or ["0"])
    return all(part.isdigit() and len(part) < 20 for part in parts) and total == str(sum(map(int, parts)))


def _is_count_then_list(values: list[Mention]) -> bool:
    """As in "there are 2 pairs: (1, 6), (6, 1)"."""
    if len(values) != 2 or not values[1].before.endswith((": ", "namely ")):
        return False
    listed = values[1].text.strip("$").removeprefix("\\(").removesuffix("\\)")
    return values[0].numerals == [str(len(outer_split(listed, _BETWEEN_ITEMS)))]


def _content_words(text: str) -> set[str]:
    return set(re.findall(f"[a-z]{{3,}}|[{CJK}]", text.lower())) - _EMPTY_WORDS


def is_counted(value: Mention, sentence: str, question: Question) -> bool:
    """Whether the noun after it is the one that the question asks to count."""
    asked = _HOW_MANY.find(question.text[-300:])
    if not asked or value.before.lower().endswith(("of ", "of the ", "among ", "from ")):
        return False
    rest = re.sub(r"^\W*[0-9][0-9.,]*\**", "", sentence[value.start : value.end + 60])
    return bool(re.match(rf"(?: (?!and|per|of)[a-z]+)? {asked[1]}\b", rest))


def line_asked_for(lines: list[str], question: Question) -> str | None:
    """Of closing lines such as "Ann: 9" and "Tom: 12", an earlier one that the question's last sentence names."""
    last = LABELLED.find(lines[-1]) if question else None
    if not last or _OUTCOME.find(last[1].lower()):
        return None
    label, asked = set(last[1].lower().split()), set(re.findall("[a-z]+", question.sentences[-1]))
    if label <= asked or not label.issubset(re.findall("[a-z]+", question.lowered)):
        return None
    named = [line for line, name in _labels(lines[-6:-1]) if len(name) == len(label) and asked.issuperset(name)]
    return named[0] if len(named) == 1 else None


def _labels(lines: list[str]) -> list[tuple[str, list[str]]]:
    """The labelled lines at the end, each with the words of its label."""
    labels = []
    for line in reversed(lines):
        found = LABELLED.find(line)
        if not found:
            break
        labels.append((line, found[1].lower().split()))
    return labels
