"""Multiple choice: letters, with or without the text of the option."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mathgate.grading.extract.extraction import Extraction
from mathgate.grading.question import Question
from mathgate.grading.read.reading import plain
from mathgate.grading.text.patterns import regex
from mathgate.grading.text.prose import sentences
from mathgate.grading.verdict import Finding, different, equal, unresolved

_ONE = r"(?:\(\s?[A-Ja-j]\s?\)|\[[A-J]\]|[A-J]\)?(?![A-Za-z0-9'’]))"
_JOIN = r"\s*(?:,\s*(?:and |or )?|and |or (?:maybe |possibly |perhaps )?|[&/、和或])\s*(?:[Oo]ption )?"
_LETTERS = rf"(?P<letters>{_ONE}(?:{_JOIN}{_ONE})*)"
_PREFIX = r"(?i:(?:either )?(?:options?|choices?|letter|answer)\s*:?\s*|either |选项?)?"
_WHOLE = regex(
    rf"{_PREFIX}{_LETTERS}(?P<rest>$|\s*[.:：,，。-].*|(?<=[)\]]).*|\s+(?![-+*/=^<>]|[a-z]).*"
    r"|\s+(?:is (?:the )?(?:correct|right|answer)|because|since|as\b).*|[^\x00-\x7f].*)",
    re.DOTALL,
)
_IN_PROSE = regex(
    rf"(?:(?i:\b(?:option|choice|choose|select|pick|is|it's|be|with)s?\b)|[选是为은])\s*:?\s*{_LETTERS}"
    r"(?![ ](?!is\b|because|since|as\b)[a-z]|\s*[-+*/=^])"
    rf"|(?<![A-Za-z0-9)])(?<!or )(?P<subject>\(?[A-J]\)?) is (?:the )?(?:correct|right|answer|best)"
    r"|(?<![\w)])(?P<bracketed>\([A-J]\))(?=\W*$)"
)
_REJECTED = regex(r"\b(?:not|cannot|wrong|incorrect|false|eliminate|rule out|which of)\b|n't")
_LETTER = regex(r"(?<![A-Za-z])[A-Ja-j](?![A-Za-z])")
_MARKER = regex(
    r"\\(?:text|textbf|mathrm|mathbf)\s*\{\s*\(?([A-J])[).:]?\s*\)?\s*\}[.:)]?"
    r"|(?<![\w\\^_])(?:[(（]([A-Ja-j])[)）]|([A-J])(?:\)|[.:．](?![A-Za-z]\.)))"
)
_OPTION_LINE = regex(r"^\W{0,3}([A-J])[).:] ", re.MULTILINE)
_OPTION_EDGES = regex(r"^(?:\s|\\[ ,;]|[&~}])+|(?:\s|\\\\|\\q?quad|\\[ ,;]|[&,;~]|\\end\{[a-z*]+\})+$")


class Choice(NamedTuple):
    letters: frozenset[str]
    rest: str
    """What follows the letters, which is usually the text of the option."""
    hedged: bool = False


def options(question: Question) -> dict[str, str]:
    """The text of each option, from the last run of markers that counts up from A."""
    markers = [((found[1] or found[2] or found[3]).upper(), found) for found in _MARKER.finditer(question.text[-4000:])]
    text = question.text[-4000:]
    listed: dict[str, str] = {}
    for start in (index for index, (letter, _) in enumerate(markers) if letter == "A"):
        run = [markers[start][1]]
        for letter, found in markers[start + 1 : start + 40]:
            if letter == "A":
                break
            if ord(letter) == ord("A") + len(run):
                run.append(found)
        if len(run) >= max(len(listed), 2):
            ends = [found.start() for found in run[1:]] + [len(text)]
            bodies = (
                text[found.end() : end].strip().split("\n\n")[0][:400] for found, end in zip(run, ends, strict=True)
            )
            listed = {chr(ord("A") + index): _OPTION_EDGES.sub("", body) for index, body in enumerate(bodies)}
    return listed


def _choice(letters: str, rest: str = "") -> Choice:
    found = frozenset(letter.upper() for letter in _LETTER.findall(letters))
    return Choice(
        found,
        rest.strip(" .:：,").removeprefix("- "),
        hedged=len(found) > 1 and bool(re.search(r"\bor\b|/|或", letters)),
    )


def as_choice(text: str, question: Question) -> Choice | None:
    """The choice that a text opens with, as in "B", "(B) 12" or "Option B: twelve"."""
    if len(text) > 600 or (not _LETTER.search(text) and not text.isupper()):
        return None
    bare = plain(text)
    if re.fullmatch("[A-F]{2,5}", bare) and sorted(set(bare)) == list(bare) and set(bare) <= options(question).keys():
        return Choice(frozenset(bare), "")
    found = _WHOLE.fullmatch(bare)
    if not found or (bare[0] == "(" and bare[1].islower() and found["rest"][:1] not in ("", " ")):
        return None
    return _choice(found["letters"], found["rest"])


def gold_choice(text: str, question: Question) -> Choice | None:
    choice = as_choice(text, question)
    if choice is None or (choice.rest and not re.match(r"\(?[A-J][.):]", plain(text))):
        return None
    return choice if choice.letters <= set("ABCDEF") or choice.letters <= options(question).keys() else None


def chosen(answer: Extraction, question: Question) -> Choice | None:
    """The letters that an answer picks, at its start or in its last sentences."""
    passage = answer.passage[-2000:]
    if re.fullmatch(r"[a-j]\)?", bare := plain(passage)) and (bare != "e" or options(question)):
        return _choice(bare)
    parts = sentences(passage) or [passage]
    opening = as_choice(passage, question) or as_choice(parts[0], question)
    if opening and len(_OPTION_LINE.findall(passage)) > 1 and not answer.committed:
        opening = opening._replace(letters=frozenset(_OPTION_LINE.findall(passage)), hedged=True)
    for index in range(len(parts) - 1, max(len(parts) - 6, 0 if opening else -1), -1):
        sentence = plain(parts[index])
        if len(sentence) < 12 and not opening and (alone := as_choice(sentence, question)):
            return alone
        for found in reversed(list(_IN_PROSE.finditer(sentence))):
            clause = re.split(r"[,;]", sentence[: found.start()])[-1] + re.split(r"[,;]", sentence[found.start() :])[0]
            if not _REJECTED.search(clause):
                return _choice(found["letters"] or found["subject"] or found["bracketed"])
    return opening


def compare_choice(
    gold: Choice, answer: Extraction, question: Question, compare: Callable[[str, str], Finding]
) -> tuple[str, Finding]:
    """`compare` grades an answer's text against the text of an option."""
    choice = chosen(answer, question)
    if choice is None:
        return answer.text, _by_content(gold, answer, question, compare)
    shown = ", ".join(sorted(choice.letters))
    if choice.hedged and not gold.hedged:
        return shown, different("it hedges between options")
    if choice.letters != gold.letters:
        return shown, different("it is another option")
    if choice.rest and len(choice.letters) == 1:
        listed = options(question)
        if re.match(r"(?:.{0,80}\W)?or \(?[A-J]\)", choice.rest) and " or " not in listed.get(shown, ""):
            return answer.passage, different("it hedges between options")
        for letter, option in listed.items() if shown in listed else ():
            quoted = letter != shown and plain(option).replace(" ", "") == choice.rest.replace(" ", "")
            if quoted and not compare(listed[shown], choice.rest):
                return answer.passage, unresolved(f"it names option {shown} but gives the text of option {letter}")
    return shown, equal("it is the same option")


def _by_content(
    gold: Choice, answer: Extraction, question: Question, compare: Callable[[str, str], Finding]
) -> Finding:
    listed = options(question)
    letter = min(gold.letters)
    content = gold.rest or listed.get(letter)
    if content and len(gold.letters) == 1:
        finding = compare(content, answer.text)
        if not finding:
            return finding
        # "Which is in lowest terms?" has several options of one value.
        twins = [other for other, option in listed.items() if other != letter and compare(option, answer.text)]
        if twins and plain(content) != plain(answer.text):
            return unresolved(f"it has the value of both option {letter} and option {twins[0]}")
        return equal(f"it is the content of option {letter}")
    if answer.has_value and not listed and question.says(r"which|option|choice"):
        return unresolved("it gives no letter, and the question's options could not be read")
    return different("it does not choose that option")
