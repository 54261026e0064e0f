"""Multiple choices as data sets publish them: in a list or a mapping, and answered by letter, text or position."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product, takewhile
from string import ascii_uppercase as LETTERS
from typing import Any

from mathgate.errors import MathgateError, clip
from mathgate.specs.arrow import Numeral
from mathgate.specs.rows import DataRow, column_name


def with_choices_listed(question: str, choices: list[str]) -> str:
    return "\n".join([question, *(f"({letter}) {text}" for letter, text in zip(LETTERS, choices, strict=False))])


def with_choices_gathered(row: DataRow) -> DataRow:
    """The row with its columns A, B, C, or `Option A`, or `choice1` and so on, as one list."""
    if columns := _choice_columns(tuple(row.values)):
        choices = [row.values.pop(column) for column in columns]
        while choices and choices[-1] in ("", None):
            choices.pop()
        row.values["choices"] = choices
    return row


@lru_cache(maxsize=64)
def _choice_columns(headers: tuple[str, ...]) -> list[str]:
    names = {column_name(header).replace("_", ""): header for header in headers}
    if names.keys() & {"choices", "options"}:
        return []
    for prefix, labels in product(("option", "choice", "op", ""), (LETTERS.lower(), "0123456789", "123456789")):
        run = list(takewhile(names.__contains__, (prefix + label for label in labels)))
        # Two columns named a and b, or any that are only numbered, are more likely a problem's own numbers.
        if len(run) >= (2 if prefix else 3) and (prefix or labels.isalpha()):
            return [names[name] for name in run]
    return []


def lettered(rows: Iterable[DataRow], first_choice: int | None) -> list[DataRow]:
    """The rows with `choices` as a list of texts, and a letter for each answer."""
    rows = list(rows)
    # A number beside choices that are texts is a position, even where it spells one of them.
    are_typed = any(_is_typed_position(row.values) for row in rows)
    multiple = [row for row in rows if _normalise(row)]
    answers = [(str(row.values["answer"]).strip(), row.values["choices"]) for row in multiple]
    are_positions = all(answer.isdecimal() and int(answer) <= len(choices) for answer, choices in answers)
    are_texts = not are_typed and all(answer in choices for answer, choices in answers)
    if are_positions and first_choice is None and not are_texts:
        first_choice = _first_choice(multiple[0].where, answers)
    for row, (answer, choices) in zip(multiple, answers, strict=True):
        position = int(answer) - first_choice if first_choice is not None and answer.isdecimal() else None
        row.values["answer"] = _letter(row.where, answer, choices, position)
    return rows


def _is_typed_position(item: dict[str, Any]) -> bool:
    choices = item.get("choices")
    is_number = isinstance(item["answer"], Numeral) and isinstance(choices, list)
    return is_number and not any(isinstance(choice, Numeral) for choice in choices or ())


def _normalise(row: DataRow) -> bool:
    choices: Any = row.values.get("choices")
    if isinstance(choices, dict):
        choices = choices["text"] if "text" in choices else [choices[label] for label in sorted(choices)]
    if choices is None:
        return False
    if not isinstance(choices, list) or len(choices) > len(LETTERS):
        raise MathgateError(
            f"{row.where}: choices: found {clip(repr(choices))}. Give a list, or columns A, B, C and so on."
        )
    texts = [str(choice).strip() for choice in choices]
    for label in ("({})", "{})", "{}.", "{}:"):
        if all(text.upper().startswith(label.format(letter)) for letter, text in zip(LETTERS, texts, strict=False)):
            texts = [text[len(label) - 1 :].strip() for text in texts]
    row.values["choices"] = texts
    return True


def _first_choice(where: str, answers: list[tuple[str, list[str]]]) -> int:
    from_zero = any(int(answer) == 0 for answer, _ in answers)
    from_one = any(int(answer) == len(choices) for answer, choices in answers)
    if from_zero == from_one:
        raise MathgateError(
            f"{where}: the answers are positions among the choices, and could count from 0 or from 1. "
            "Set `first_choice` to 0 or 1 under `dataset` in a spec."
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
