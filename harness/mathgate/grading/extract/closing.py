"""Which sentence of a passage holds its answer: not a check, a remark or a question that follows it."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from mathgate.grading.extract.pick import Pick, asserted_value, leading_value, line_asked_for
from mathgate.grading.extract.remarks import CHECKING, before_remarks
from mathgate.grading.question import Question
from mathgate.grading.text.clauses import CONDITION, introduces_value, is_refusal
from mathgate.grading.text.mentions import NUMERAL, Mention, mentions
from mathgate.grading.text.rules import anywhere, opening, whole
from mathgate.grading.text.spoken import NUMBER_WORDS, with_chances, with_digits, with_symbols
from mathgate.grading.text.words import has_prose

_MOST_SENTENCES = 29
_BULLETS = ("- ", "* ", "• ")

_SOLUTIONS = anywhere(
    "a heading over several solutions",
    r"(?i)\b(?:solutions|roots|zeros)(?: [a-z]+){0,4}\**:\**$",
    yes="The roots are:",
    no="Solution:",
)
_ANNOUNCEMENT = whole(
    "a sentence that only leads up to the next",
    r"[-*\s]*+[A-Za-z]{2,}[ ,].*\b(?:is|are|be|equals|given by)[*_]{0,2}:[*_]{0,2}",
    yes="The sum of the 3 roots is:",
    no="The sum is 3.",
)
_OPTION = opening("an option's letter before its text", r"(?:Option )?\(?[A-J][).:] ", yes="(B) 12", no="B + 12")
_THINGS_COUNTED = whole(
    "the things that a number counts", r"(?: [A-Za-z]+){1,3}\.?", yes=" red apples.", no=", I think"
)
_LIST_GOES_ON = anywhere("a line that a bullet may follow", r"^- |:\**$", yes="The costs are:", no="So it costs 5.")
_ANSWER_IN_WORDS = anywhere(
    "a main clause whose answer is a word",
    r", (?=(?:the|there) [^,0-9$\\]{0,40}?\b(?:is|are) (?:no|none|empty|half|twice|double|two|three|four|five|six|seven"
    r"|eight|nine|ten|eleven|twelve|[a-z]{3,5}(?:teen|ty))\b[^0-9$\\]*$)",
    yes="Since each side is 5, the perimeter is twenty",
    no="Since each side is five, the perimeter is 20",
)


class Closing(NamedTuple):
    """What a passage asserts."""

    sentence: str
    value: str | None = None
    mention: Mention | None = None
    """Where the value stands in the sentence."""
    earlier: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()
    is_tied: bool = False


def opening_value(parts: list[str], question: Question) -> Closing | None:
    """What the first of the sentences asserts. None if it is cut off."""
    if not parts:
        return None
    if len(parts) > 1 and _ANNOUNCEMENT.find(parts[0]) and mentions(parts[1]):
        parts = parts[1:]
    sentence = _in_numerals(with_chances(parts[0], ""), is_announced=True)
    if is_unfinished(sentence):
        return None
    if listed := _bulleted(parts):
        return Closing(parts[0], listed)
    pick = leading_value(sentence, question)
    return Closing(parts[0], pick.value.text, pick.value, (), pick.rivals, pick.is_tied) if pick else Closing(parts[0])


def _bulleted(lines: list[str]) -> str | None:
    """The items of a bulleted list of values."""
    items = []
    for line in lines:
        values = mentions(line[2:]) if line.startswith(_BULLETS) else []
        if len(values) != 1:
            break
        items.append(values[0].text)
    return ", ".join(items) if len(items) > 1 else None


def _list_of_solutions(parts: list[str]) -> str | None:
    """All the items under a closing heading such as "Solutions:". The last alone would hide a wrong one."""
    items = list(takewhile(lambda line: line.startswith(_BULLETS), reversed(parts)))[::-1]
    has_heading = 1 < len(items) < len(parts) and _SOLUTIONS.find(parts[-len(items) - 1])
    return _bulleted(items) if has_heading and not any(map(has_prose, items)) else None


def closing_value(parts: list[str], text: str, question: Question) -> Closing:
    """The value that the sentences of a text close on, or their last words if they assert none."""
    parts = before_remarks(parts)
    if listed := _list_of_solutions(parts):
        return Closing(parts[-1], listed)
    if asked := line_asked_for(parts, question):
        parts = parts[: parts.index(asked) + 1]
    for index in _assertions(parts, text, question):
        sentence = _in_numerals(with_chances(_main_clause(parts, index), question.text), is_announced=False)
        values = mentions(sentence)
        if pick := asserted_value(values, sentence, question):
            is_all = len(parts) == len(values) == 1 and _is_only_a_count(sentence, pick)
            answer = sentence.rstrip(".") if is_all else pick.value.text
            earlier = _bare_lines(parts[max(index - 8, 0) : index])
            return Closing(sentence, answer, pick.value, earlier, pick.rivals, pick.is_tied)
        if values:  # all denied, which no earlier value outlasts
            break
    return Closing(parts[-1])


def _assertions(parts: list[str], text: str, question: Question) -> Iterator[int]:
    """The indices of the sentences that may state the answer, last first."""
    for index in reversed(range(len(parts))[-_MOST_SENTENCES:]):
        sentence = parts[index]
        if is_refusal(sentence):
            return
        is_aside = sentence.endswith("?") or (index > 0 and CHECKING.find(sentence))
        is_quoted = len(sentence) > 15 and sentence.rstrip(".") in question.text
        if not (is_aside or is_quoted or _numbers_an_item(parts, index, text)):
            yield index


def _numbers_an_item(parts: list[str], index: int, text: str) -> bool:
    """The "2." that starts a line of a numbered list is split off as if it were a sentence."""
    return index + 1 < len(parts) and parts[index].rstrip(".").isdigit() and f"\n{parts[index]} " in f"\n{text}"


def _main_clause(parts: list[str], index: int) -> str:
    sentence = parts[index]
    if index and "=" in sentence and _LIST_GOES_ON.find(parts[index - 1]):
        sentence = sentence.removeprefix("- ")  # a bullet, not a minus sign
    main = _ANSWER_IN_WORDS.find(sentence[:400]) if CONDITION.find(sentence) else None
    return sentence[main.end() :] if main else sentence


def _is_only_a_count(sentence: str, pick: Pick) -> bool:
    """As in "12 red apples", where the words are part of the answer."""
    is_counted = pick.value.start == 0 and _THINGS_COUNTED.find(sentence, pick.value.end)
    return bool(is_counted) and not sentence.endswith(("answer", "answer."))


def _bare_lines(lines: list[str]) -> tuple[str, ...]:
    return tuple(line.lstrip("-*• ") for line in lines if not has_prose(line))


def is_unfinished(text: str) -> bool:
    """Whether the text ends in the middle of a formula. An option's letter stands even if its text is cut."""
    if _OPTION.find(text):
        return False
    if text.rfind("<<") > text.rfind(">>") and "=" in text[text.rfind("<<") :]:
        return True
    if text.count("{") - text.count("\\{") > text.count("}") - text.count("\\}"):
        return True
    if text.endswith("["):
        return text.count("[") != text.count("]")  # ]0, 1[ is an interval
    return text.endswith(("=", " +", " -", "\\", "^", "/", "(", "\\frac", "\\sqrt"))


def _in_numerals(sentence: str, is_announced: bool) -> str:
    """The sentence with number words as digits where they are its whole point, and not as in "one way is"."""
    if is_announced or not NUMERAL.find(sentence):
        for found in NUMBER_WORDS.find_all(sentence[:300]):
            before, after = sentence[: found.start()], sentence[found.end() :]
            if _is_the_point(before, after, is_announced):
                return with_symbols(before + with_digits(sentence[found.start() :]))
    return with_symbols(sentence)


def _is_the_point(before: str, after: str, is_announced: bool) -> bool:
    if before.strip("*` ").lower() in ("", "negative", "minus", "-") and (is_announced or len(after) < 14):
        return True
    if before.endswith(" **") and after.startswith("**"):
        return True
    return introduces_value(before.removesuffix("negative ")) and not after.startswith(" of")
