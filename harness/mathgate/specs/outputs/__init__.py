"""Files of outputs that people already have: plain rows, and the logs of other harnesses and of batch APIs.

`mathgate grade`, `replay/` and `--baseline` all read them here.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from mathgate.errors import MathgateError
from mathgate.specs.columns import covers
from mathgate.specs.limits import at_most_max_rows
from mathgate.specs.outputs import batch, lighteval, lm_eval, plain
from mathgate.specs.outputs.inspect_ai import from_inspect
from mathgate.specs.outputs.output import Output as Output
from mathgate.specs.rows import DataRow, IsHeader, read_rows, rows_as_found


def read_outputs(path: Path, named: Mapping[str, str] | None = None) -> list[Output]:
    """`named` gives the columns of a plain file, where they are unusual."""
    if (outputs := from_inspect(path)) is not None:
        return outputs
    columns = plain.columns_with(named or {})
    rows = read_rows(path, lambda names: covers(names, columns, ["response"]) and len(names) > 1)
    if (first := next(rows, None)) is None:
        return []
    rows = chain([first], rows)
    logged = None if named and "response" in named else _logged(path, first, rows)
    listed = (output for number, row in enumerate(rows, 1) for output in plain.from_row(row, number, columns))
    return list(at_most_max_rows(path, listed if logged is None else logged))


def _logged(path: Path, first: DataRow, rows: Iterator[DataRow]) -> Iterable[Output] | None:
    """None unless a known tool wrote the rows."""
    if first.values.keys() >= lm_eval.MARK:
        return lm_eval.from_lm_eval(path, rows)
    if first.values.keys() >= lighteval.MARK:
        return (output for number, row in enumerate(rows, 1) for output in lighteval.from_lighteval(row, number))
    if batch.is_batch(first):
        return chain.from_iterable(map(batch.from_batch, rows))
    if {"custom_id", "method", "body"} <= first.values.keys():
        raise MathgateError(f"{path}: holds a batch's requests. Give the file of its results.")
    if "results" in first.values and first.values.keys() & {"n-shot", "config_general"}:
        raise MathgateError(
            f"{path}: holds a harness's totals, and no replies. Give the samples that lm-eval writes with "
            "--log_samples, or the details that lighteval writes with --save-details."
        )
    return None


def problem_rows(path: Path, is_header: IsHeader, header: Sequence[str] = ()) -> Iterator[DataRow]:
    """A data set's rows. Those of a harness's log are its problems, each once."""
    outputs = from_inspect(path)
    if outputs is None:
        rows = rows_as_found(path, is_header, header)
        first = next(rows, None)
        if not first or not any(first.values.keys() >= mark for mark in (lm_eval.MARK, lighteval.MARK)):
            return chain([first] if first else [], rows)
        outputs = read_outputs(path)
    return (_problem(output) for output in outputs if not output.sample)


def _problem(output: Output) -> DataRow:
    values = {"id": output.id, "question": output.question, "answer": next(iter(output.golds), None)}
    fault = f"{output.where}: has several golds, and an item takes one. Use `mathgate grade` on this log."
    return DataRow(output.where, values | {"choices": output.choices or None}, faults=[fault] * bool(output.golds[1:]))
