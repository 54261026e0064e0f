"""Which of several statements in one stretch of mathematics is its conclusion."""

import re
from typing import NamedTuple

from mathgate.grading.question import Question
from mathgate.grading.text.chains import outer_split, sides
from mathgate.grading.text.latex import squeezed
from mathgate.grading.text.rules import anywhere, whole

_SPACE = r"(?:\s|\\[,;:! ]|\\q?quad|~)"
_IMPLIES = anywhere(
    "an arrow of inference",
    r"\\(?:(?:Long)?[Rr]ightarrow|implies|therefore|iff|(?:Long|L)(?:eft|left)rightarrow)(?![A-Za-z])|[⇒⟹∴⇔]|=>"
    r"|(?<=[0-9])\s*(?:\\to\b|→)",
    yes=r"2x = 4 \implies x = 2",
    no=r"x \to 2",
)
_BETWEEN = anywhere(
    "what parts two statements",
    rf"(?:(?<!\\)[,;](?![0-9]{{3}}\b|\\!)|\\\\(?:\[\w+\])?|\\q?quad|(?<![.\\])\.(?={_SPACE})|\band\b)(?:{_SPACE}|\\\\|and\b)*",
    yes="x = 1, y = 2",
    no="x = 1,200",
)
_REMARK = anywhere(
    "a condition in brackets after the value",
    rf"(?<=[^-+*/=\s]){_SPACE}+(?:\\left)?\([^()]*(?:\([^()]*\)[^()]*)*=[^()]*(?:\([^()]*\)[^()]*)*\)[\s.]*$",
    yes=r"12 \quad (x = 3)",
    no=r"12 \quad (x + 3)",
)
_ONE_NAME = whole(
    "one letter with any index or argument",
    r"(\\?[A-Za-z]+?)(?:_.+|\([^()]*\))?(?<![a-z]{2})|\\[a-z]+(?:_.+)?",
    yes="x_1",
    no="x+y",
)


class _Statement(NamedTuple):
    text: str
    subject: str
    sides: list[str]


class Conclusion(NamedTuple):
    text: str
    is_drawn: bool = False
    """Whether it follows other equations, so that its left side is a subject and not a thing to be solved."""


def last_statement(text: str, question: Question) -> Conclusion:
    """The text itself unless it has working or a remark: x = 1, y = 2 stays whole until the question asks for one."""
    if "=" not in text and (text.isdigit() or not _IMPLIES.find(text)):
        return Conclusion(text)
    bare = text.strip().removeprefix("\\(").removesuffix("\\)").strip("$")
    *earlier, step = outer_split(_REMARK.replace(bare, ""), _IMPLIES)
    statements = _statements(step)
    if asked := _about_the_thing_asked(statements, question):
        return Conclusion(asked.text)
    if len(statements) > 1 and _concludes(statements, question):
        return Conclusion(statements[-1].text, is_drawn=_is_of_known_letters(statements))
    return Conclusion(step.strip() if earlier or step != bare else text)


def _letters(text: str) -> set[str]:
    return set(re.findall("[A-Za-z]", re.sub(r"\\[A-Za-z]+", "", text)))


def _is_of_known_letters(statements: list[_Statement]) -> bool:
    """As m + n is, after m = 5 and n = 7."""
    return _letters(statements[-1].subject) <= {one.subject for one in statements[:-1]}


def _statements(step: str) -> list[_Statement]:
    """None at all unless each piece is an equation: in x = 1, 2 the comma parts values."""
    pieces = [piece for part in outer_split(step, _BETWEEN) if (piece := re.sub(rf"^{_SPACE}+|[\s.]+$", "", part))]
    chains = [sides(piece) for piece in pieces]
    if not all(len(chain) > 1 for chain in chains):
        return []
    return [_Statement(piece, squeezed(chain[0]), chain) for piece, chain in zip(pieces, chains, strict=True)]


def _about_the_thing_asked(statements: list[_Statement], question: Question) -> _Statement | None:
    """The one statement about it, as y = 2 is in x = 1, y = 2."""
    if len(statements) < 2 or len(question.asked) != 1:
        return None
    about = [statement for statement in statements if statement.subject == question.asked[0]]
    is_rework = len(about) > 1 and about[-1] is statements[-1] and not _has_number(about[-2])
    return about[-1] if len(about) == 1 or is_rework else None


def _has_number(statement: _Statement) -> bool:
    """Whether it ends on a finished value, so that another for the same subject is a second root."""
    value = re.sub(r"\\(?:text|mathrm)\{[^{}]*\}", "", statement.sides[-1])
    return not _letters(value) and not re.search(r"[0-9)}]\s*(?:[-+*]|\\cdot|\\times)\s*[0-9(]", value)


def _concludes(statements: list[_Statement], question: Question) -> bool:
    """Whether the last is drawn from the others, and does not just stand beside them."""
    *earlier, last = statements
    if question.asked or any(_stem(one) == _stem(last) and _has_number(one) for one in earlier):
        return False
    is_worked_out = len(last.sides) > 2 or not _ONE_NAME.find(last.subject)
    is_solution = _stem(earlier[-1]) == _stem(last) or _letters(earlier[-1].subject) == {last.subject}
    return is_worked_out or is_solution or _is_initial(last.subject, question)


def _stem(statement: _Statement) -> str:
    return statement.subject.partition("_")[0]


def _is_initial(subject: str, question: Question) -> bool:
    """V for a volume, when the question has no V of its own."""
    if len(subject) != 1 or not subject.isalpha() or question.mentions(subject):
        return False
    return re.search(rf"\b(?:the|its|total) {subject.lower()}[a-z]{{3}}", question.sentences[-1]) is not None
