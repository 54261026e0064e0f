"""How much a file may hold. Each check runs before the values are built, so that refusing takes little memory."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from mathgate.errors import MathgateError

T = TypeVar("T")
MAX_DEPTH = 50
MAX_ROWS = 1_000_000
MAX_JSON_VALUES = 20_000_000
MAX_YAML_BYTES = 64 * 2**20
MAX_YAML_VALUES = 5_000_000  # counting what aliases stand for
_STRIDE = 1000
# Every value but the first follows a comma or a bracket that is not inside a string.
_JSON_VALUES = rf'(?:(?:[^",\[{{]++|"(?:[^"\\]++|\\.)*+")*+[,\[{{]){{{_STRIDE}}}+'


def too_many_rows(source: object) -> MathgateError:
    return MathgateError(f"{source}: has more than the limit of {MAX_ROWS:,} rows. Split it, or take a sample.")


def at_most_max_rows(source: object, rows: Iterable[T]) -> Iterator[T]:
    for number, row in enumerate(rows, 1):
        if number > MAX_ROWS:
            raise too_many_rows(source)
        yield row


def refuse_crowded_json(source: object, text: str) -> None:
    if sum(map(text.count, ",[{")) <= MAX_JSON_VALUES:
        return
    stride, position = re.compile(_JSON_VALUES), 0
    for _ in range(MAX_JSON_VALUES // _STRIDE):
        if not (found := stride.match(text, position)):
            return
        position = found.end()
    raise MathgateError(f"{source}: holds more than the limit of {MAX_JSON_VALUES:,} values. Split it.")


def refuse_crowded_yaml(source: object, text: str) -> None:
    """Only parsing could tell which commas separate values, but no real spec comes near this many of any sort."""
    if text.count(",") + text.count("\n") > MAX_YAML_VALUES:
        raise MathgateError(f"{source}: has over {MAX_YAML_VALUES:,} lines and commas. Put the items in a data set.")
