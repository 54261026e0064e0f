"""Multiple choice: a letter against a letter, or against the text of its option."""

from collections.abc import Callable

from mathgate.grading.match.formula import compare_formulas
from mathgate.grading.read.answer import Answer
from mathgate.grading.read.choice import Choice, as_choice, options
from mathgate.grading.read.gold import Gold
from mathgate.grading.text.latex import plain
from mathgate.grading.text.rules import anywhere, opening
from mathgate.grading.verdict import Context, Finding, Match, different, equal, quoted, unresolved

CompareTexts = Callable[[str, str], Finding]
"""Grades a text against the text of an option."""

_ASKS_TO_CHOOSE = anywhere("a question that offers a choice", r"which|option|choice", yes="which is even?", no="find x")
_ANOTHER_OPTION = opening(
    "another option after the first", r"(?:.{0,80}\W)?or \(?[A-J]\)", yes="12 or (C)", no="1 or 2"
)


def match_choice(gold: Gold, answer: Answer, context: Context, compare: CompareTexts) -> Match | None:
    if gold.choice is None:
        return _letter_for_value(gold, answer, context, compare)
    if answer.choice:
        return _letters(gold.choice, answer.choice, answer.claim.passage, options(context.question), compare)
    finding = _by_content(gold.choice, answer, context, compare)
    if not finding and gold.tree and answer.claim.has_value and "=" in answer.text:
        finding = compare_formulas(gold, answer, context) or finding  # C may be a variable
    is_answer = answer.claim.has_value or answer.claim.committed or finding
    return Match(answer.text if is_answer else None, finding)


def _letter_for_value(gold: Gold, answer: Answer, context: Context, compare: CompareTexts) -> Match | None:
    """The gold is an option's text, and the answer is a letter."""
    picked = as_choice(answer.claim.passage, context.question) if options(context.question) else None
    option = options(context.question).get(min(picked.letters)) if picked and len(picked.letters) == 1 else None
    if not option:
        return None
    finding = compare(gold.text, option)
    return Match(answer.claim.passage, finding._replace(why=f"that option is {quoted(option)}, and {finding.why}"))


def _letters(gold: Choice, choice: Choice, passage: str, listed: dict[str, str], compare: CompareTexts) -> Match:
    shown = ", ".join(sorted(choice.letters))
    if choice.hedged and not gold.hedged:
        return Match(shown, different("it hedges between options"))
    if choice.letters != gold.letters:
        return Match(shown, different("it is another option"))
    if len(choice.letters) == 1 and _ANOTHER_OPTION.find(choice.rest) and " or " not in listed.get(shown, ""):
        return Match(passage, different("it hedges between options"))
    if other := _option_quoted_instead(shown, choice.rest, listed, compare):
        return Match(passage, unresolved(f"it names option {shown} but gives the text of option {other}"))
    return Match(shown, equal("it is the same option"))


def _option_quoted_instead(letter: str, text: str, listed: dict[str, str], compare: CompareTexts) -> str | None:
    if not text or letter not in listed:
        return None
    for other, option in listed.items():
        is_quoted = other != letter and plain(option).replace(" ", "") == text.replace(" ", "")
        if is_quoted and not compare(listed[letter], text):
            return other
    return None


def _by_content(gold: Choice, answer: Answer, context: Context, compare: CompareTexts) -> Finding:
    listed, letter = options(context.question), min(gold.letters)
    content = gold.rest or listed.get(letter)
    if content and len(gold.letters) == 1:
        return _is_content(letter, content, answer.text, listed, compare)
    if answer.claim.has_value and not listed and context.question.says(_ASKS_TO_CHOOSE):
        return unresolved("it gives no letter, and the question's options could not be read")
    return different("it does not choose that option")


def _is_content(letter: str, content: str, text: str, listed: dict[str, str], compare: CompareTexts) -> Finding:
    finding = compare(content, text)
    if not finding:
        return finding
    # "Which is in lowest terms?" has several options of one value.
    twins = [other for other, option in listed.items() if other != letter and compare(option, text)]
    if twins and plain(content) != plain(text):
        return unresolved(f"it has the value of both option {letter} and option {twins[0]}")
    return equal(f"it is the content of option {letter}")
