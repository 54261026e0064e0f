"""A metric for lm-eval, which a task names as `!function mathgate.harnesses.lm_eval.mathgate`.

lm-eval does not tell a metric how a reply ended, so one that was cut off is known only by a thinking left open.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.harnesses.marking import checked, marked, options_in
from mathgate.specs.columns import ANSWER_COLUMNS, QUESTION_COLUMNS, first_cell
from mathgate.specs.outputs.output import said_by
from mathgate.specs.rows import column_name
from mathgate.systems.thinking import with_think_tags

__all__ = ["mathgate", "process_results"]


def mathgate(
    references: Sequence[Any], predictions: Sequence[Any], *, thinking_opened: bool = False, **options: Any
) -> dict[str, float]:
    """For `metric_list`, whose further keys are the options of `verify`. lm-eval names the score after the function."""
    return _scores(references, predictions[0], None, checked(options), thinking_opened)


def process_results(doc: Mapping[str, Any], results: Sequence[Any]) -> dict[str, float]:
    """For `process_results`. It also sees the question, and any options that are columns of the data."""
    cells = {column_name(name): value for name, value in doc.items()}
    gold, options = first_cell(cells, ANSWER_COLUMNS)[1], options_in(cells)
    if gold is None and "check" not in options:
        raise MathgateError(f"found no gold among the columns {', '.join(doc)}. Call its column `answer`.")
    question = said_by("user", first_cell(cells, QUESTION_COLUMNS)[1])
    return _scores([gold], results[0], question, options, bool(cells.get("thinking_opened")))


def _scores(golds: Sequence[Any], result: Any, question: str | None, options: Json, is_open: bool) -> dict[str, float]:
    """A filter such as `take_first_k` leaves several repeats, whose mean is the score."""
    replies = [
        with_think_tags(reply or "", is_open=is_open) for reply in (result if isinstance(result, list) else [result])
    ]
    outcomes = [marked(golds, reply, question, "stop", options)["outcome"] for reply in replies]
    return {
        "mathgate": fmean(outcome == "correct" for outcome in outcomes),
        "mathgate_unresolved": fmean(outcome == "unresolved" for outcome in outcomes),
    }
