"""Items that are templates, and the gap between a benchmark's original problems and fresh variants of them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Annotated, Any, Self, TypeVar

from pydantic import Field, ModelWrapValidatorHandler, ValidationError, model_validator

from mathgate.errors import MathgateError
from mathgate.kinds.checks import Check
from mathgate.kinds.measures import Gap, Measure, Rate, Row, Rows
from mathgate.maths.values.exact import Undefined
from mathgate.specs.schema import Gold, Item, Maths
from mathgate.specs.settings import Listed
from mathgate.specs.variants import Template, Values, filled

_TWINS, _TWINS_DRAWN = 3, 20
Name = Annotated[str, Field(pattern=r"^[A-Za-z]\w*$")]


class Templated(Item):
    question: Maths
    answer: Gold = ""
    """The gold: a bare value, LaTeX, a sentence or a whole worked solution. In a template, its formula."""
    check: Check | None = None
    """The problem to put an answer into. `answer` is then optional."""
    variables: dict[Name, str | list[str]] | None = None
    """Makes the item a template. Each is a range such as `2..9`, a list to choose from, or a formula."""
    constraints: Annotated[list[str], Listed] | None = None
    """Conditions on the variables, such as `a < b` or `a/b is whole`."""
    original: dict[str, str] | None = None
    """The variables' values in the published problem, which is asked beside its variants."""
    twins: list[tuple[Maths, Gold]] = []
    """The same problem with other numbers, as pairs of question and answer. A formal statement must fit them too."""

    @model_validator(mode="wrap")
    @classmethod
    def _has_answer_or_check(cls, data: Any, validated: ModelWrapValidatorHandler[Self]) -> Self:
        """A missing answer is reported as any other missing key is, beside the item's other faults."""
        if isinstance(data, dict) and "check" in data and "general" in data:
            raise ValueError("found `general` beside `check`. Put it inside: check: {solves: ..., general: true}.")
        if not isinstance(data, dict) or "answer" in data or data.get("check"):
            return validated(data)
        faults: list[Any] = []
        try:
            validated(data)
        except ValidationError as error:
            faults = error.errors()
        raise ValidationError.from_exception_data(
            "item", [*faults, {"type": "missing", "loc": ("answer",), "input": data}]
        )


T = TypeVar("T", bound=Templated)


def with_twins(item: T, instances: list[T], seed: int) -> list[T]:
    """Each instance of a template, with others of it that are never asked."""
    from mathgate.grading.formalization.twins import is_twin

    if item.variables is None or not item.answer:
        return instances
    draws = Template(item.variables, item.constraints or []).draws(f"{seed} {item.id} twins")
    others = {}
    for values in islice(draws, _TWINS_DRAWN):
        with suppress(Undefined):
            others[filled(item.question, values)] = filled(item.answer, values, is_answer=True)

    def twins_of(one: T) -> list[tuple[str, str]]:
        unlike = {answer: question for question, answer in others.items() if answer != one.answer}
        return [(question, answer) for answer, question in unlike.items() if is_twin(one.question, question)][:_TWINS]

    return [one.model_copy(update={"twins": twins_of(one)}) for one in instances]


def variants_of(item: T, count: int, seed: int) -> list[T]:
    if item.variables is None:
        if item.constraints or item.original:
            raise MathgateError("found `constraints` or `original` without `variables`. Add those.")
        return [item]
    if "<<" not in item.question:
        raise MathgateError("the question of this template uses no variable. Write each as <<name>>.")
    template = Template(item.variables, item.constraints or [])

    def instance(values: Values, role: str, suffix: str) -> T:
        return item.model_copy(
            update={
                "id": item.id + suffix,
                "variant_of": item.id if suffix else None,
                "question": filled(item.question, values),
                "answer": item.answer and filled(item.answer, values, is_answer=True),
                "check": item.check and item.check.with_each(partial(filled, values=values, is_exact=True)),
                "metadata": {**item.metadata, "role": role},
                **dict.fromkeys(("variables", "constraints", "original")),
            }
        )

    try:
        made = [instance(template.original(item.original), "original", "")] if item.original else []
        wanted, questions = len(made) + count, {one.question for one in made}
        for values in template.draws(f"{seed} {item.id}") if count else ():
            if filled(item.question, values) not in questions:
                made.append(instance(values, "variant", f"~{len(made) + (not item.original)}"))
                questions.add(made[-1].question)
            if len(made) == wanted:
                break
    except Undefined:
        raise MathgateError(
            "a formula divides by zero for some values. Add a constraint that rules them out."
        ) from None
    if len(made) < wanted:
        raise MathgateError(
            f"the template gives only {len(made)} different questions, and {wanted} are wanted. Widen its "
            "ranges, or lower `variants`."
        )
    return made


def _is_right(row: Row) -> bool:
    return bool(row["outcome"] == "correct")


def _is_original(row: Row) -> bool:
    return bool(row["cluster"] == row["id"])


VARIANT_MEASURES: dict[str, Measure] = {
    "variant_accuracy": Rate(lambda row: None if _is_original(row) else _is_right(row)),
    "variant_gap": Gap(_is_right, _is_original),
}


def variant_caveats(rows: Mapping[str, Rows]) -> Iterator[str]:
    for system, cases in rows.items():
        varied = {row["cluster"] for row in cases if not _is_original(row)}
        originals = [row for row in cases if _is_original(row) and row["id"] in varied]
        paired = {row["id"] for row in originals}
        if variants := [row for row in cases if not _is_original(row) and row["cluster"] in paired]:
            yield (
                f"{system} gets {fmean(map(_is_right, originals)):.1%} of the originals and "
                f"{fmean(map(_is_right, variants)):.1%} of their variants. A variant_gap above zero suggests "
                "memorising."
            )
