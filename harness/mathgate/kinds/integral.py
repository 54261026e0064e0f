"""The `integral` kind: a closed form is wanted for a definite integral or a series."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.grading.integrals import Options, Reference, check_reference, closed_reference, extract_answer, score
from mathgate.grading.judge.rubric import integral_prompt, read_integral_ruling
from mathgate.kinds import cleo_rows
from mathgate.kinds.base import Case, Suite
from mathgate.kinds.facts import Reply
from mathgate.kinds.measures import Breakdowns, Measure, Rate, Row, Rows, all_rows
from mathgate.kinds.solving import OUTCOME_OF, Referral, SolvingKind, SolvingSpec, unanswered
from mathgate.maths.syntax.readings import check_notation
from mathgate.specs.columns import ID_COLUMNS, QUESTION_COLUMNS
from mathgate.specs.prompt import Prompt
from mathgate.specs.rows import DataRow
from mathgate.specs.schema import Dataset, Gold, Item, Maths
from mathgate.specs.settings import Listed

Track = Literal["full_question", "integral_only"]
MODES = ("strict", "cleo")
SYSTEM_MESSAGE = (
    "You evaluate definite integrals and series exactly. Derive the result symbolically, and use numbers only to "
    "check it. Do not guess constants to fit a decimal."
)
ANSWER_FORMAT = (
    'End your reply with one JSON object, {"final_expression_latex": "..."}, that holds the closed form in LaTeX, '
    "with no decimal approximation and no integral or infinite sum left in it."
)


def _known_letters(notation: dict[str, str]) -> dict[str, str]:
    try:
        check_notation(notation)
    except MathgateError as error:
        raise ValueError(str(error)) from None
    return notation


Notation = Annotated[dict[str, str], AfterValidator(_known_letters)]


class IntegralItem(Item):
    integral: Maths
    """A definite integral or a series, in LaTeX."""
    answer: Gold | None = None
    """Its closed form. Without one, answers are compared with the integral's own value."""
    question: Maths | None = None
    """The whole question, for the full_question track."""
    track: Track | None = None
    """How this item is asked, where the spec has no `tracks`. Default: by its question, if it has one."""
    elliptic: Literal["modulus", "parameter"] | None = None
    """What the argument of K and E is in this item. Default: the spec's."""
    notation: Notation = {}
    """What letters with several meanings are in this item, beside the spec's."""


class IntegralSpec(SolvingSpec):
    tracks: Annotated[list[Track], Listed] = []
    """Ask every item in each of these ways. With both, the ids of the integral_only track end in `_integral`."""
    scoring: Literal["strict", "cleo"] = "strict"
    """Which of the two modes decides the outcome. Reports show both."""
    digits: Annotated[int, Field(ge=1, le=1000)] = 30
    """The precision at which references are checked."""
    tolerance: Annotated[float, Field(ge=0)] = 1e-6
    """The absolute or relative error that the cleo mode allows."""
    elliptic: Literal["modulus", "parameter"] | None = None
    """What the argument of the elliptic integrals K and E is. Default: whichever confirms the reference."""
    notation: Notation = {}
    """What letters with several meanings are, as in `{H: hermite}`."""

    def options(self, item: IntegralItem) -> Options:
        notation = tuple((self.notation | item.notation).items())
        return Options(self.digits, self.tolerance, item.elliptic or self.elliptic, notation, item.question or "")


IntegralCase = Case[IntegralSpec, IntegralItem]


class IntegralKind(SolvingKind[IntegralSpec, IntegralItem]):
    spec_model = IntegralSpec
    item_model = IntegralItem
    columns = {
        "id": ID_COLUMNS,
        "integral": ("integral", "integral_latex"),
        "answer": ("answer", "closed_form", "closed_form_latex"),
        "question": QUESTION_COLUMNS,
        "elliptic": ("elliptic",),
        "tags": ("tags",),
    }
    needed_columns = ("integral",)
    facets = ("track",)
    default_prompt = Prompt.model_construct(system=SYSTEM_MESSAGE, user="{{ question }}\n\n{{ answer_format }}")

    def recognised(self, rows: Iterable[DataRow], dataset: Dataset) -> Iterable[DataRow]:
        return cleo_rows.recognised(rows)

    def expand(self, spec: IntegralSpec, item: IntegralItem) -> list[IntegralItem]:
        tracks = list(dict.fromkeys(spec.tracks)) or [
            item.track or ("full_question" if item.question else "integral_only")
        ]
        second = {"id": f"{item.id}_integral", "variant_of": item.variant_of or item.id}
        return [
            item.model_copy(update={"track": track, **(second if tracks[1:] and track == "integral_only" else {})})
            for track in tracks
        ]

    def prompt_values(self, spec: IntegralSpec, item: IntegralItem) -> dict[str, Any]:
        formula = f"$$\n{item.integral.strip('$ ')}\n$$"
        question = f"Find a closed form for\n{formula}"
        if item.question and item.track == "full_question":
            has_formula = re.search(r"\\(i+nt|sum|prod)|[∫∑∏]", item.question)
            question = item.question if has_formula else f"{item.question}\n{formula}"
        answer_format = "" if "final_expression_latex" in question else ANSWER_FORMAT
        return {"question": question, "integral": item.integral, "answer_format": answer_format}

    def decide(self, case: IntegralCase, reply: Reply) -> Json:
        reference = check_reference(case.item.integral, case.item.answer, case.suite.spec.options(case.item))
        if reference.status == "disagrees":
            raise MathgateError(f"The spec is at fault, not the model. {reference.reason} Mend the item.")
        return {**_scored(case, reply, reference), "reference": reference.status, "reference_value": reference.value}

    def referral(self, case: IntegralCase, reply: Reply) -> Referral | None:
        item, spec = case.item, case.suite.spec
        # The closed form nearly always settles it, without the quadrature that belongs in the pytest case.
        if _scored(case, reply, closed_reference(item.answer, spec.options(item)))["outcome"] != "unresolved":
            return None
        reference = check_reference(item.integral, item.answer, spec.options(item))
        facts = _scored(case, reply, reference)
        if reference.status == "disagrees" or facts["outcome"] != "unresolved":
            return None
        references = [text for text in (item.answer, reference.value) if text]
        return integral_prompt(item.question, item.integral, references, facts["answer"]), read_integral_ruling

    def lint(self, suite: Suite[IntegralSpec], items: list[IntegralItem]) -> Iterator[tuple[str, str]]:
        seen: dict[str, IntegralItem] = {}
        for item in items:
            first = seen.setdefault("".join(item.integral.split()), item)
            if first is item:
                reference = check_reference(item.integral, item.answer, suite.spec.options(item))
                if reference.status != "agrees":
                    yield item.id, reference.reason
            elif (first.variant_of or first.id) != (item.variant_of or item.id):
                yield item.id, f"It has the same integral as {first.id}. Remove one."
            answer = "".join((item.answer or "").split())
            if item.track == "full_question" and len(answer) > 8 and answer in "".join((item.question or "").split()):
                yield item.id, "Its question contains the closed form. Take that out."

    def measures(self, spec: IntegralSpec) -> Mapping[str, Measure]:
        usual = super().measures(spec)
        return {"accuracy": usual["accuracy"], **{f"{mode}_accuracy": _accuracy_in(mode) for mode in MODES}, **usual}

    def caveats(self, suite: Suite[IntegralSpec], rows: Mapping[str, Rows]) -> list[str]:
        caveats = super().caveats(suite, rows)
        for system, cases in rows.items():
            strict, cleo = (sum(map(bool, map(_accuracy_in(mode).score, cases))) for mode in MODES)
            caveats.append(
                f"{system} has {strict} of {len(cases)} right by strict scoring, and {cleo} by cleo scoring."
            )
        for count in {row["fields"].get(cleo_rows.LEFT_OUT) for row in all_rows(rows)} - {None}:
            caveats.append(f"Rows of the data left out as not scorable: {count}. See `mathgate cleo review`.")
        unconfirmed = {row["cluster"] for row in all_rows(rows) if row.get("reference") == "unconfirmed"}
        if unconfirmed:
            caveats.append(f"{len(unconfirmed)} references could not be confirmed; `mathgate lint` lists them.")
        return caveats

    def breakdowns(self, spec: IntegralSpec) -> Breakdowns:
        return {"track": [f"{mode}_accuracy" for mode in MODES]}


def _scored(case: IntegralCase, reply: Reply, reference: Reference) -> Json:
    spec = case.suite.spec
    answer = extract_answer(reply["response"])
    if facts := unanswered(reply, answer is not None, answer):
        return facts
    marks = score(answer, reference, spec.options(case.item))
    deciding = getattr(marks, spec.scoring)
    return {
        "outcome": OUTCOME_OF[deciding.status],
        "reason": deciding.reason,
        "answer": answer,
        **{mode: getattr(marks, mode).status for mode in MODES},
        "absolute_error": marks.absolute_error,
    }


def _accuracy_in(mode: str) -> Rate:
    def is_right(row: Row) -> bool:
        """Where a mode could not decide, the judge's verdict or a gate's supposition stands for it."""
        is_settled_elsewhere = row.get("judged") or "supposed" in row
        if "overridden" in row:  # a reviewer's verdict stands for both modes
            return row["outcome"] == "correct"
        if row.get(mode, "unresolved") == "unresolved" and is_settled_elsewhere:
            return bool(row["outcome"] == "correct")
        return row.get(mode) == "equal"

    return Rate(is_right)
