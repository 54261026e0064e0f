"""Multiple choice: the options of a question, and the letters that an answer picks."""

import re
from functools import lru_cache
from typing import NamedTuple

from mathgate.grading.extract.claim import Claim
from mathgate.grading.question import Question
from mathgate.grading.text.latex import plain
from mathgate.grading.text.rules import anywhere, whole
from mathgate.grading.text.sentences import sentences

_ONE = r"(?:\(\s?[A-Ja-j]\s?\)|\[[A-J]\]|[A-J]\)?(?![A-Za-z0-9'’]))"
_JOIN = (
    r"(?:(?<=[A-F]) (?=[B-F]\b)|\s*(?:,\s*(?:and |or )?|and "
    r"|or (?:maybe |possibly |perhaps )?|[&/、和或])\s*(?:[Oo]ption )?)"
)
_LETTERS = rf"(?P<letters>{_ONE}(?:{_JOIN}{_ONE})*)"
_PREFIX = r"(?i:(?:either )?(?:options?|choices?|letter|answer)\s*:?\s*|either |选项?)?"

_CHOICE = whole(
    "letters, and then perhaps the option's text or a reason",
    rf"(?s){_PREFIX}{_LETTERS}(?P<rest>$|\s*[.:：,，。-].*|(?<=[)\]]).*|\s+(?![-+*/=^<>]|[a-z]).*"
    r"|\s+(?:is (?:the )?(?:correct|right|answer)|because|since|as\b).*|[^\x00-\x7f].*)",
    yes="Option B: twelve",
    no="A square",
)
_IN_PROSE = anywhere(
    "letters that a sentence picks",
    rf"(?:(?i:\b(?:option|choice|choose|select|pick|is|it's|be|with|matche|corresponds? to|conclusion|result)s?\b)"
    rf"|[选是为은])\s*:?\s*{_LETTERS}"
    r"(?![ ](?!is\b|because|since|as\b)[a-z]|\s*[-+*/=^])"
    r"|(?<![A-Za-z0-9)])(?<!or )(?P<subject>\(?[A-J]\)?) is (?:the )?(?:correct|right|answer|best)"
    r"|(?<![\w)])(?P<bracketed>\([A-J]\))(?=\W*$)",
    yes="So we choose C.",
    no="The area is A + 1.",
)
_REJECTED = anywhere(
    "words against an option",
    r"\b(?:not|cannot|wrong|incorrect|false|eliminate|rule out|which of)\b|n't",
    yes="option B is wrong",
    no="option B is right",
)
_LETTER = anywhere("a letter by itself", r"(?<![A-Za-z])[A-Ja-j](?![A-Za-z])", yes="(b)", no="be")
_MARKER = anywhere(
    "the letter before an option in a question",
    r"\\(?:text|textbf|mathrm|mathbf)\s*\{\s*\(?([A-J])[).:]?\s*\)?\s*\}[.:)]?"
    r"|(?<![\w\\^_])(?:[(（]([A-Ja-j])[)）]|([A-J])(?:\)|[.:．](?![A-Za-z]\.)))",
    yes="(A) 10",
    no="f(a)",
)
_OPTION_LINE = anywhere("a line that is an option", r"(?m)^\W{0,3}([A-J])[).:] ", yes="B) 12", no="So B) 12")
_OPTION_EDGES = anywhere(
    "layout around an option's text",
    r"^(?:\s|\\[ ,;]|[&~}])+|(?:\s|\\\\|\\q?quad|\\[ ,;]|[&,;~]|\\end\{[a-z*]+\})+$",
    yes=r"12\qquad",
    no="12",
)


class Choice(NamedTuple):
    letters: frozenset[str]
    rest: str = ""
    """What follows the letters, which is usually the text of the option."""
    hedged: bool = False


def options(question: Question) -> dict[str, str]:
    """The text of each option, from the longest run of markers that counts up from A; of equal ones, the last."""
    return _options(question.text[-4000:])


@lru_cache(maxsize=256)
def _options(text: str) -> dict[str, str]:
    runs: list[list[re.Match[str]]] = [[]]
    for marker in _MARKER.find_all(text):
        place = ord((marker[1] or marker[2] or marker[3]).upper()) - ord("A")
        if place == 0:
            runs.append([])
        if place == len(runs[-1]):
            runs[-1].append(marker)
    run = max(reversed(runs), key=len)
    if len(run) < 2:
        return {}
    ends = [marker.start() for marker in run[1:]] + [len(text)]
    bodies = [text[marker.end() : end].strip().split("\n\n")[0][:400] for marker, end in zip(run, ends, strict=True)]
    return {chr(ord("A") + index): _OPTION_EDGES.replace(body, "") for index, body in enumerate(bodies)}


def _choice(letters: str, rest: str = "") -> Choice:
    found = frozenset(letter[0].upper() for letter in _LETTER.find_all(letters))
    hedged = len(found) > 1 and bool(re.search(r"\bor\b|/|或", letters))
    return Choice(found, rest.strip(" .:：,").removeprefix("- "), hedged)


def as_choice(text: str, question: Question) -> Choice | None:
    """The choice that a text opens with, as in "B", "(B) 12" or "Option B: twelve"."""
    if len(text) > 600 or not (_LETTER.find(text) or text.isupper()):
        return None
    bare = plain(text)
    if _is_run_of_letters(bare, question):
        return Choice(frozenset(bare))
    found = _CHOICE.find(bare)
    if not found:
        return None
    is_factor = bare[0] == "(" and bare[1].islower() and found["rest"][:1] not in ("", " ")  # (a)(b)
    return None if is_factor else _choice(found["letters"], found["rest"])


def _is_run_of_letters(text: str, question: Question) -> bool:
    """As in "ABD", where several options are right."""
    return (
        bool(re.fullmatch("[A-F]{2,5}", text)) and sorted(set(text)) == list(text) and set(text) <= {*options(question)}
    )


def gold_choice(text: str, question: Question) -> Choice | None:
    choice = as_choice(text, question)
    if choice is None or (choice.rest and not re.match(r"\(?[A-J][.):]", plain(text))):
        return None
    return choice if choice.letters <= set("ABCDEF") or choice.letters <= options(question).keys() else None


def chosen(claim: Claim, question: Question) -> Choice | None:
    """The letters that an answer picks, in its last sentences or else at its start."""
    passage = claim.passage[-2000:]
    bare = plain(passage)
    if re.fullmatch(r"[a-j]\)?", bare) and (bare != "e" or options(question)):
        return _choice(bare)
    parts = sentences(passage) or [passage]
    opening = as_choice(passage, question) or as_choice(parts[0], question)
    if opening is None:
        return _last_picked(parts[-5:], question, may_stand_alone=True)
    listed = _OPTION_LINE.compiled.findall(passage)
    if len(listed) > 1 and not claim.committed:  # it only copies the options out
        opening = opening._replace(letters=frozenset(listed), hedged=True)
    return _last_picked(parts[1:][-5:], question, may_stand_alone=False) or opening


def _last_picked(parts: list[str], question: Question, may_stand_alone: bool) -> Choice | None:
    for sentence in map(plain, reversed(parts)):
        if may_stand_alone and len(sentence) < 12 and (alone := as_choice(sentence, question)):
            return alone
        for found in reversed(list(_IN_PROSE.find_all(sentence))):
            clause = re.split("[,;]", sentence[: found.start()])[-1] + re.split("[,;]", sentence[found.start() :])[0]
            if not _REJECTED.find(clause):
                return _choice(found["letters"] or found["subject"] or found["bracketed"])
    return None
