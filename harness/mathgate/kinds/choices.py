"""Multiple choices as data sets publish them: in a list, a mapping or columns, answered by label, text or position."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import product, takewhile
from string import ascii_uppercase as LETTERS
from typing import Any

from mathgate.errors import MathgateError, clip
from mathgate.specs.arrow import Numeral
from mathgate.specs.rows import DataRow, column_name, passing

_SET_FIRST_CHOICE = "Set `first_choice` to 0 or 1 under `dataset` in a spec"


def with_choices_listed(question: str, choices: list[str]) -> str:
    return "\n".join([question, *(f"({letter}) {text}" for letter, text in zip(LETTERS, choices, strict=False))])


def gather_choices(rows: list[DataRow], answer_of: Callable[[DataRow], Any], first_choice: int | None) -> None:
    """Makes one list of each row's columns A, B, C, or `Option A`, or `choice1` and so on."""
    found = [(row, columns) for row in rows if (columns := _choice_columns(tuple(row.values)))]
    bare = [(row, columns) for row, columns in found if len(columns[0].strip()) == 1]
    if bare and first_choice is None and not _are_choices(bare, answer_of):
        found = [(row, columns) for row, columns in found if len(columns[0].strip()) > 1]
    for row, columns in found:
        row.values["choices"] = [row.values.pop(column) for column in columns]


@lru_cache(maxsize=64)
def _choice_columns(headers: tuple[str, ...]) -> list[str]:
    names = {column_name(header).replace("_", ""): header for header in headers}
    if names.keys() & {"choices", "options"}:
        return []
    for prefix, labels in [*product(("option", "choice"), (LETTERS, "0123456789", "123456789")), ("", LETTERS)]:
        run = list(takewhile(names.__contains__, (prefix + label for label in labels.lower())))
        if len(run) >= (2 if prefix else 3):
            return [names[name] for name in run]
    return []


def _are_choices(rows: list[tuple[DataRow, list[str]]], answer_of: Callable[[DataRow], Any]) -> bool:
    """Columns named a, b and c may be a problem's own numbers. Only the answers can tell."""
    answers = [(str(answer_of(row)), [str(row.values[column]) for column in columns]) for row, columns in rows]
    if any(answer.strip("(). ").upper() in set(LETTERS[: len(texts)]) for answer, texts in answers):
        return True
    if _are_positions(answers):
        raise MathgateError(
            f"{rows[0][0].where}: the answers could be positions among the columns {', '.join(rows[0][1])}. "
            f"{_SET_FIRST_CHOICE} if they are, and rename those columns if not."
        )
    return all(answer in texts for answer, texts in answers)


def _are_positions(answers: list[tuple[str, list[str]]]) -> bool:
    return all(answer.isdecimal() and int(answer[:9]) <= len(choices) for answer, choices in answers)


def lettered(rows: Iterable[DataRow], first_choice: int | None) -> list[DataRow]:
    """The rows with `choices` as a list of texts, and a letter for each answer."""
    rows = list(rows)
    # A number beside choices that are texts is a position, even where it spells one of them.
    are_typed = any(_is_typed_position(row.values) for row in rows)
    unlabelled: list[DataRow] = []

    def normalise(row: DataRow) -> None:
        if "choices" in row.values and not _normalise(row):
            unlabelled.append(row)

    passing(rows, normalise)
    if first_choice is None and unlabelled:
        first_choice = _counted_from(unlabelled, are_typed)
    passing(unlabelled, lambda row: _give_letter(row, first_choice))
    return [row for row in rows if not row.faults]


def _counted_from(rows: list[DataRow], are_typed: bool) -> int | None:
    """Where positions start, if the answers are positions."""
    answers = [(str(row.values["answer"]).strip(), row.values["choices"]) for row in rows]
    are_texts = not are_typed and all(answer in choices for answer, choices in answers)
    return _first_choice(rows[0].where, answers) if _are_positions(answers) and not are_texts else None


def _give_letter(row: DataRow, first_choice: int | None) -> None:
    answer = str(row.values["answer"]).strip()
    position = int(answer[:9]) - first_choice if first_choice is not None and answer.isdecimal() else None
    row.values["answer"] = _letter(row.where, answer, row.values["choices"], position)


def _is_typed_position(item: dict[str, Any]) -> bool:
    choices = item.get("choices")
    is_number = isinstance(item.get("answer"), Numeral) and isinstance(choices, list)
    return is_number and not any(isinstance(choice, Numeral) for choice in choices or ())


def _normalise(row: DataRow) -> bool:
    """Makes the choices a list of texts. Returns whether the answer was one of their labels, and is now a letter."""
    labels, choices = _labelled(row.values["choices"])
    while isinstance(choices, list) and choices and choices[-1] in ("", None):
        choices.pop()
    if not (isinstance(choices, list) and 0 < len(choices) <= len(LETTERS) and all(map(_is_plain, choices))):
        raise MathgateError(
            f"{row.where}: choices: found {clip(repr(row.values['choices']))}. "
            "Give a list of texts, or columns A, B, C and so on."
        )
    texts = [str(choice).strip() for choice in choices]
    for label in ("({})", "{})", "{}.", "{}:"):
        if all(text.upper().startswith(label.format(letter)) for letter, text in zip(LETTERS, texts, strict=False)):
            texts = [text[len(label) - 1 :].strip() for text in texts]
    row.values["choices"] = texts
    if isinstance(row.values["answer"], list):
        row.values["answer"] = ", ".join(map(str, row.values["answer"]))
    if (answer := str(row.values["answer"]).strip()) not in labels[: len(texts)]:
        return False
    row.values["answer"] = LETTERS[labels.index(answer)]
    return True


def _is_plain(choice: Any) -> bool:
    return isinstance(choice, str | bool)


def _labelled(choices: Any) -> tuple[list[str], Any]:
    """The labels that the data gives its choices, if any, and the choices."""
    if isinstance(choices, str):
        return [], _run_together(choices) or choices
    if isinstance(choices, list) and all(isinstance(choice, dict) for choice in choices):
        return [str(choice.get("label")) for choice in choices], [choice.get("text", choice) for choice in choices]
    if not isinstance(choices, dict):
        return [], choices
    if "text" in choices:
        return list(map(str, choices.get("label") or ())), choices["text"]
    labels = sorted(choices, key=lambda label: (len(label), label))
    return labels, [choices[label] for label in labels]


def _run_together(text: str) -> list[str]:
    """The choices of a text such as `A) 3 B) 4`. A label that comes twice leaves it unclear where one ends."""
    opening = re.match(r"\s*(\(?)([Aa])( ?[).:])", text)
    if opening is None:
        return []
    choices, rest = [], text[opening.end() :]
    for letter in LETTERS[1:] if opening[2] == "A" else LETTERS[1:].lower():
        choice, *after = re.split(rf"(?<![^\s,;]){re.escape(opening[1] + letter + opening[3])}", rest)
        choices.append(choice.strip(" \n,;"))
        if len(after) != 1:
            return choices if choices[1:] and not after else []
        rest = after[0]
    return []


def _first_choice(where: str, answers: list[tuple[str, list[str]]]) -> int:
    from_zero = any(int(answer) == 0 for answer, _ in answers)
    from_one = any(int(answer) == len(choices) for answer, choices in answers)
    if from_zero == from_one:
        raise MathgateError(
            f"{where}: the answers are positions among the choices, and could count from 0 or from 1. "
            f"{_SET_FIRST_CHOICE}."
        )
    return int(from_one)


def _letter(where: str, answer: str, choices: list[str], position: int | None) -> str:
    letters = list(LETTERS[: len(choices)])
    named = answer.strip("(). ")
    if position is not None and 0 <= position < len(choices):
        return letters[position]
    if position is None and named not in letters and choices.count(answer) == 1:
        return letters[choices.index(answer)]
    if position is None and all(part.strip().upper() in letters for part in named.split(",")):
        return named.upper()
    raise MathgateError(
        f"{where}: the answer {clip(answer)!r} is not one of the {len(choices)} choices. Give its letter."
    )
