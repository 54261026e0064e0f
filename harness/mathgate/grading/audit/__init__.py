"""Checks a generated problem's answer by working the problem out.

The audit reads what is asked, since solving whatever equation is in the text would repeat a server's own mistake.
A question with any word that it does not know is `unchecked`: one more word can change the task.
"""

from dataclasses import dataclass
from typing import Literal

from mathgate.grading.audit.answers import matches
from mathgate.grading.audit.tasks import worked_out
from mathgate.grading.audit.wording import Unchecked, read_question
from mathgate.maths.syntax.parser import ParseError
from mathgate.maths.values.exact import Inexact, Undecidable, Undefined

_MOST_CHARACTERS = 2000


@dataclass(frozen=True)
class Audit:
    status: Literal["confirmed", "refuted", "unchecked"]
    reason: str
    right_answer: str | None = None


def audit(question: str, answer: str) -> Audit:
    try:
        if len(question) + len(answer) > _MOST_CHARACTERS:
            raise Unchecked(f"it is longer than {_MOST_CHARACTERS} characters")
        expected = worked_out(read_question(question))
        is_right = matches(expected, answer)
    except (Unchecked, Undecidable, ParseError) as doubt:
        return Audit("unchecked", f"Not checked: {doubt}.")
    except (Inexact, Undefined):
        return Audit("unchecked", "Not checked: it has a value that is undefined or not rational.")
    asked = f"It asks for {expected.task}, which is {expected.shown}"
    if is_right:
        return Audit("confirmed", f"{asked}.", expected.shown)
    return Audit("refuted", f"{asked}, not {answer.strip()}.", expected.shown)
