"""The worked examples that `shots` puts before each question."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from mathgate.errors import MathgateError
from mathgate.kinds.answer_rows import CONTEXT_COLUMNS, whole_question
from mathgate.kinds.base import AnySuite
from mathgate.specs.columns import ANSWER_COLUMNS, QUESTION_COLUMNS, covers, first_cell, with_mapping
from mathgate.specs.prompt import Example
from mathgate.specs.rows import named_cells
from mathgate.specs.schema import Dataset, Item
from mathgate.specs.sources import Sources

_NEEDED = ("question", "answer")
# The working is what makes an example, so a solution comes before a bare answer.
_COLUMNS = {"question": QUESTION_COLUMNS, "answer": ("response", "solution", *ANSWER_COLUMNS)}


def examples_for(suite: AnySuite, items: Iterable[Item], sources: Sources, where: str) -> list[Example]:
    """The first of the prompt's own and then of the examples file, passing over any that asks what an item does."""
    wanted = max((suite.spec_of(system).shots or 0 for system in suite.systems), default=0)
    if not wanted or not hasattr(suite.spec, "prompt"):
        return []
    under_test = {_plain(str(getattr(item, "question", ""))) for item in items}
    offered = chain(suite.spec.prompt.examples, _in_file(suite.spec.examples, sources, where))
    examples = list(islice((one for one in offered if _plain(one.question) not in under_test), wanted))
    if len(examples) < wanted:
        raise MathgateError(
            f"{where}: {wanted} shots are wanted, and {suite.name} has {len(examples) or 'no'} worked examples "
            "that are not items under test. Lower --mg-shots, or name a file of them in a spec, as `examples: FILE`."
        )
    return examples


def _in_file(dataset: Dataset | None, sources: Sources, where: str) -> Iterator[Example]:
    if dataset is None:
        return
    columns = with_mapping(_COLUMNS, dataset.fields, where)
    for row in sources.rows(dataset, lambda names: covers(names, columns, _NEEDED)):
        cells = named_cells(row)
        question, response = (first_cell(cells, columns[key])[1] for key in _NEEDED)
        question = whole_question(first_cell(cells, CONTEXT_COLUMNS)[1], question)
        if row.faults:
            raise MathgateError(row.faults[0])
        if not all(isinstance(text, str) and text.strip() for text in (question, response)):
            raise MathgateError(f"{row.where}: an example needs a question and a worked answer, as text. Fill them in.")
        yield Example(question=question, response=response)


def _plain(question: str) -> str:
    return "".join(question.lower().replace("$", "").split()).rstrip(".?")
