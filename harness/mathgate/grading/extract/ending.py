"""Where a reply ends. A base model goes on past its answer, to invent another question and answer that."""

import re
from collections.abc import Iterator
from itertools import islice

from mathgate.grading.extract.marks import last_mark
from mathgate.grading.question import Question
from mathgate.grading.text.rules import anywhere

_MOST_TRIED = 30
_REACH = 50_000  # a model that runs on does so after a short answer
_LABEL = (
    r"(?:question|problem|exercise|q|human|user|instruction|input|问题|题目|問題|문제|frage|pregunta|задача|вопрос)"
)

_END_OF_TURN = anywhere(
    "a token that ends the model's turn",
    r"</s>|<eos>|<end_of_turn>|<[|｜](?:im_end|eot_id|end_?of_?te?xt|end▁of▁sentence)[|｜]>",
    yes="5<|im_end|>",
    no="5<|end_of_box|>",
)
_LABELLED_PROBLEM = anywhere(
    "a heading for a problem",
    rf"(?i)[\n ](?<![^.$] )[#*\[【 ]{{0,6}}(?:(?:next|new|another) )?{_LABEL}(?: ?#?(?P<number>[0-9]+))?"
    r"(?:\** ?[:：\]】]|[.*]*(?=\n)|(?<=[0-9])\.\** )",
    yes="5.\n\n**Question 2:** Ann",
    no="5.\nThe question: is it?",
)
_PARAGRAPH = anywhere(
    "a paragraph whose first line asks something",
    r"\n\n(?=[A-Z][^\n?]{20,600}\?)",
    yes="5.\n\nAnn has 3 and eats 1. And now?",
    no="5.\n\nWhy?",
)
_LABELLED_ANSWER = anywhere(
    "a heading for its answer",
    r"(?i)\n[#*\[【 ]{0,6}(?:answer|solution|a|assistant|output|response|答案?|解答?)"
    r"\** ?(?:[:：\]】]|(?<=[a-z]{3})\.)",
    yes="\nA: 5",
    no="\nA jar",
)
_ASKS = anywhere(
    "a request",
    r"\?|？|求|Find |Compute |Solve|Evaluate|Simplify|Determine |Calculate|Express |Write ",
    yes="Let x = 2. Find 3x.",
    no="We find 3x.",
)
_OWN_VOICE = anywhere(
    "the model still at work on its answer",
    r"(?i)\b(?:wait|hmm|but|however|actually|check|verify|really|sure|let(?:'s| me| us)"
    r"|I|we|this|that's|why|so|thus|therefore)\b",
    yes="But is that right?",
    no="A jar holds 9 beans.",
)


def up_to_the_end(text: str, question: Question) -> str:
    if "<" in text and (end := _END_OF_TURN.find(text)) and text[: end.start()].strip():
        text = text[: end.start()]
    if "\n" not in text and ": " not in text:
        return text
    return text[: _next_problem(text, question)]


def _next_problem(text: str, question: Question) -> int | None:
    for start, end, is_headed in sorted(_suspects(text))[:_MOST_TRIED]:
        if _is_another_problem(text[:start], text[end : end + 1500], is_headed, question):
            return start
    return None


def _suspects(text: str) -> Iterator[tuple[int, int, bool]]:
    """The headings of problems, and the paragraphs that open with a question."""
    text = text[:_REACH]
    if not _ASKS.find(text):
        return
    for heading in islice(_LABELLED_PROBLEM.find_all(text), _MOST_TRIED):
        if not _is_next_part(heading, text):
            yield *heading.span(), True
    for paragraph in islice(_PARAGRAPH.find_all(text), _MOST_TRIED):
        yield *paragraph.span(), False


def _is_next_part(heading: re.Match[str], text: str) -> bool:
    """After "Question 1" in the same reply, "Question 2" is a part of what was asked."""
    return bool(heading["number"]) and bool(re.search(rf"(?i){_LABEL} ?#?1\b", text[: heading.start()]))


def _is_another_problem(before: str, after: str, is_headed: bool, question: Question) -> bool:
    answer = _LABELLED_ANSWER.find(after)
    problem = after[: answer.start() if answer else None].strip().partition("\n\n" if is_headed else "\n")[0]
    if not _ASKS.find(problem) or (not is_headed and _OWN_VOICE.find(problem)):
        return False
    is_answered = _ends_on_an_answer(before) or (is_headed and answer and re.search("[0-9]", before))
    return bool(is_answered) and _is_new(problem, f"{question.text} {before}")


def _ends_on_an_answer(text: str) -> bool:
    ending = "\n".join(text.rstrip("\n -*").split("\n")[-3:])
    return "boxed" in ending or last_mark(ending, is_whole_reply=False) is not None


def _is_new(problem: str, known: str) -> bool:
    """A question that is quoted again brings no new number and few new words."""
    numbers, words = set(re.findall("[0-9]+", problem)), set(re.findall(r"[^\W\d]{4,}", problem.lower()))
    new_words = words - set(re.findall(r"[^\W\d]{4,}", known.lower()))
    return not numbers.issubset(re.findall("[0-9]+", known)) or (
        len(new_words) >= 2 and 2 * len(new_words) > len(words)
    )
