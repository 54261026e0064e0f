"""Rows of Arrow tables, which is how Parquet files and Hugging Face data sets are read."""

import json
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError, missing_extra
from mathgate.files import MAX_FILE_BYTES, Json
from mathgate.specs.limits import MAX_ROWS, too_many_rows

ROWS_A_BATCH = 1024


class Numeral(str):
    """A whole number that its file stored as a number, and not as text."""

    __slots__ = ()


def parquet_records(path: Path) -> Iterator[Json]:
    try:
        import pyarrow.parquet
    except ImportError:
        raise missing_extra(f"{path}: reading Parquet", "parquet") from None
    try:
        file = pyarrow.parquet.ParquetFile(path)
        if file.metadata.num_rows > MAX_ROWS:
            raise too_many_rows(path)
        # Its rows can all repeat one long value, so the stated size is only the least that it unpacks to.
        stated = sum(file.metadata.row_group(index).total_byte_size for index in range(file.num_row_groups))
        rows_a_batch = max(1, min(ROWS_A_BATCH, MAX_FILE_BYTES // 8 // (stated or 1)))
        sizes = accumulate(batch.nbytes for batch in file.iter_batches(rows_a_batch))
        if stated > MAX_FILE_BYTES or any(size > MAX_FILE_BYTES for size in sizes):
            raise MathgateError(f"{path}: unpacks to more than {MAX_FILE_BYTES // 2**20} MiB. Split it.")
        yield from records(file.iter_batches(ROWS_A_BATCH), _features(file.schema_arrow.metadata))
    except (OSError, pyarrow.ArrowException) as error:
        raise MathgateError(f"{path}: cannot be read as Parquet ({error}). Check the path and the file.") from error


def _features(metadata: dict[bytes, bytes] | None) -> Json:
    """What the `datasets` library noted about the columns of a file that it wrote."""
    try:
        return dict(json.loads((metadata or {})[b"huggingface"])["info"]["features"])
    except (LookupError, TypeError, ValueError, RecursionError):
        return {}


def _named(value: Any, feature: Any) -> Any:
    """A ClassLabel is stored as its place among the names, and as -1 where there is none."""
    if isinstance(feature, list) and feature:
        feature = {"feature": feature[0]}
    if not isinstance(feature, dict):
        return value
    if isinstance(value, list):
        return [_named(part, feature.get("feature")) for part in value]
    if isinstance(value, dict):
        return {key: _named(part, feature.get(key)) for key, part in value.items()}
    if feature.get("_type") == "ClassLabel" and isinstance(value, int) and (names := feature.get("names")):
        return names[value] if 0 <= value < len(names) else None
    return value


def records(batches: Iterable[Any], features: Json) -> Iterator[Json]:
    labelled = {name: feature for name, feature in features.items() if "ClassLabel" in str(feature)}
    for batch in batches:
        columns = [column.cast(_readable(column.type)).to_pylist() for column in batch.columns]
        for place, name in enumerate(batch.schema.names):
            if name in labelled:
                columns[place] = [_named(value, labelled[name]) for value in columns[place]]
        for cells in zip(*columns, strict=True):
            yield dict(zip(batch.schema.names, map(_as_text, cells), strict=True))


def _readable(shape: Any) -> Any:
    """Arrow writes a 32-bit 0.1 as 0.1. Python would widen it first, to 0.10000000149011612."""
    import pyarrow

    if pyarrow.types.is_float32(shape):
        return pyarrow.string()
    if pyarrow.types.is_list(shape):
        return pyarrow.list_(shape.value_field.with_type(_readable(shape.value_type)))
    if pyarrow.types.is_struct(shape):
        return pyarrow.struct([field.with_type(_readable(field.type)) for field in shape])
    return shape


def _as_text(value: Any) -> Any:
    """Typed cells in the shape that JSON rows have here: numbers as text, and None for a missing number or an image."""
    if isinstance(value, dict):
        return {str(key): _as_text(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_as_text(part) for part in value]
    if isinstance(value, bytes) or value != value or value == "nan":
        return None
    if value is None or isinstance(value, bool | str):
        return value
    return Numeral(value) if isinstance(value, int) else str(value)
