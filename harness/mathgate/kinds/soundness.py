"""The metrics that an `answer` suite can ask for beside accuracy: format, soundness of the steps, formalization."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from mathgate.errors import clip
from mathgate.files import Json
from mathgate.grading.extract.boxes import last_box
from mathgate.kinds.display import reasoning_of
from mathgate.kinds.facts import Reply, fact
from mathgate.kinds.measures import (
    Breakdowns,
    CaseId,
    Formula,
    Measure,
    Rate,
    Row,
    Rows,
    Table,
    all_rows,
    first_rows_note,
    outcome_rate,
)
from mathgate.kinds.scorers import soundness
from mathgate.kinds.solving import SolvingSpec
from mathgate.kinds.templates import Templated
from mathgate.specs.settings import Listed, Metric
from mathgate.systems.local.reward import shared_family

if TYPE_CHECKING:
    from mathgate.grading.steps import StepReport

SCORERS = {"prm": "The reward model", "critic": "The critic"}
_ANSWERS = {"correct": "right", "unresolved": "ungraded", "error": "ungraded"}
_REASONING = ("derived", "stated", "refuted")
_FORMALIZATIONS = ("faithful", "misread", "restated", "missing", "unresolved")
_QUOTED = 30


class SoundnessSpec(SolvingSpec):
    metrics: Annotated[list[Metric], Listed] = []
    """Further metrics. Giving a `prm` or a `critic` adds its own."""
    flagged: dict[str, str] = {}
    """Ids of items whose gold is prose, not unique or wrong, each with the reason. A mismatch there is unresolved."""

    def wants(self, metric: Metric) -> bool:
        return metric in self.metrics or metric in self.metric

    @property
    def scorers(self) -> list[str]:
        return [name for name in SCORERS if getattr(self, name)]

    @property
    def checks_steps(self) -> bool:
        return self.wants("pss") or self.wants("derived") or bool(self.scorers)


def steps_of(response: str) -> list[str]:
    from mathgate.grading.formalization import without_block
    from mathgate.grading.steps.layout import split_steps

    return split_steps(without_block(response))


def soundness_facts(spec: SoundnessSpec, question: str, reply: Reply) -> Json:
    facts: Json = {"fsr": last_box(reply["response"]) is not None} if spec.wants("fsr") else {}
    return facts | _step_facts(spec, question, reply) if spec.checks_steps else facts


def formal_facts(item: Templated, reply: Reply, *, is_flagged: bool) -> Json:
    from mathgate.grading.formalization import check_formalization

    status, reason = check_formalization(item.question, item.answer or "?", reply["response"], item.twins)
    if status == "misread" and (is_flagged or not item.answer):
        status, reason = "unresolved", "The item has no gold that a value can be held to."
    return {"formalization": status, "formalization_reason": reason, "formalization_twins": len(item.twins)}


def _step_facts(spec: SoundnessSpec, question: str, reply: Reply) -> Json:
    from mathgate.grading.steps import check_steps

    report = check_steps(question, steps_of(reply["response"]))
    refuted = [claim for claim in report.claims if claim.status == "invalid"]
    facts: Json = {
        "claims": [asdict(claim) for claim in report.claims],
        "sources": [source._asdict() for source in report.sources],
        "pss": report.pss,
        "pss_coverage": report.coverage,
        "derived": report.derived,
    }
    if gap := report.gap:
        facts["gap"] = {"step": gap.step, "text": clip(gap.text, 200), "reason": clip(gap.reason, 300)}
    if refuted:
        first = refuted[0]
        facts["refuted"] = {"step": first.step, "text": clip(first.text, 200), "reason": clip(first.reason, 300)}
    return facts | _scorer_facts(spec, reply, report)


def _scorer_facts(spec: SoundnessSpec, reply: Reply, report: "StepReport") -> Json:
    """A model may find no fault with a reply that does nothing, so the symbolic check has the last word."""
    facts: Json = {}
    refuted = [claim.step for claim in report.claims if claim.status == "invalid"]
    for name in spec.scorers:
        scored = fact(reply, name, {"error": "it was not asked in the run that made this reply"})
        if "error" in scored and report.steps:
            facts[f"{name}_error"] = scored["error"]
        elif report.steps:
            facts[f"pss_{name}"] = 0.0 if report.shows_no_working else soundness(scored, refuted)
        else:
            facts[f"pss_{name}"] = None
    return facts


def _score(key: str, unscored: float | None = None) -> Rate:
    """A score that was never worked out, for an error, is whatever a gate supposes."""
    return Rate(lambda row: fact(row, key, row.get("supposed", unscored)))


def _of_scored(key: str) -> Rate:
    return Rate(_score(key).score, rests_on=lambda row: fact(row, key) is not None)


def _is_right_and_derived(row: Row) -> bool:
    return row["outcome"] == "correct" and bool(fact(row, "derived", row.get("supposed")))


def _is_faithful(row: Row) -> bool:
    return bool(row["formalization"] == "faithful" if "formalization" in row else row.get("supposed"))


def soundness_measures(spec: SoundnessSpec) -> dict[str, Measure]:
    measures: dict[str, Measure] = {}
    if spec.wants("fsr"):
        measures["fsr"] = _score("fsr", 0)
    if spec.wants("faa"):
        measures["faa"] = outcome_rate("correct")
        if spec.flagged:
            measures["faa_unflagged"] = Rate(
                lambda row: None if spec.flagged.keys() & {row["id"], row["cluster"]} else row["outcome"] == "correct"
            )
    if spec.checks_steps:
        measures |= {"pss": _of_scored("pss"), "pss_coverage": _score("pss_coverage", 0)}
        measures |= {"derived": _score("derived", 0), "derived_accuracy": Rate(_is_right_and_derived)}
    measures |= {f"pss_{name}": _of_scored(f"pss_{name}") for name in spec.scorers}
    if spec.wants("formalization"):
        measures["formalization"] = Rate(_is_faithful)
    return measures


def soundness_caveats(spec: SoundnessSpec, rows: Mapping[str, Rows]) -> Iterator[str]:
    for system, cases in rows.items():
        if spec.prm and (family := shared_family(spec.prm, system)):
            yield f"The reward model and {system} are of one family, {family}, so pss_prm may flatter it."
        if spec.critic and spec.critic == system:
            yield f"{system} is its own critic, so pss_critic may flatter it."
        yield from _scorer_caveats(spec, system, cases)
        if spec.checks_steps:
            yield from _reasoning_caveats(system, cases)
        yield from _formal_caveats(system, cases)


def _scorer_caveats(spec: SoundnessSpec, system: str, cases: Rows) -> Iterator[str]:
    for name in spec.scorers:
        if errors := [fact(row, f"{name}_error") for row in cases if f"{name}_error" in row]:
            yield (
                f"{SCORERS[name]} gave no score to {len(errors)} of {len(cases)} solutions by {system}, "
                f"which pss_{name} leaves out. The first: {clip(errors[0], 200)}"
            )


def _formal_caveats(system: str, cases: Rows) -> Iterator[str]:
    faithful = [row for row in cases if row.get("formalization") == "faithful"]
    if untried := sum(not fact(row, "formalization_twins") for row in faithful):
        yield (
            f"{untried} of {system}'s {len(faithful)} faithful statements were checked by value only, so some may "
            "be coincidences. Those of a template are also tried with other numbers."
        )


def _reasoning_caveats(system: str, cases: Rows) -> Iterator[str]:
    right = Counter(reasoning_of(row) for row in cases if row["outcome"] == "correct")
    if right["refuted"]:
        yield f"{right['refuted']} of {system}'s right answers came with a refuted step."
    if right["stated"]:
        yield f"{right['stated']} of {system}'s {right.total()} right answers were only stated, not derived."
    scored = sum(row.get("pss") is not None for row in cases)
    if 0 < 2 * scored < len(cases):
        yield f"pss rests on only {scored} of {system}'s {len(cases)} replies. The rest have no claim that counts."


def soundness_breakdowns(spec: SoundnessSpec) -> Breakdowns:
    measures = soundness_measures(spec)
    shown = list(measures) if "faa" in measures else ["accuracy", *measures]
    return dict.fromkeys(["answer_type", "role"] if measures else ["role"], shown)


def soundness_tables(spec: SoundnessSpec, rows: Mapping[str, Rows]) -> Iterator[Table]:
    measures = soundness_measures(spec)
    if not measures:
        return
    by_model = [
        [system, len(cases), *(_mean(one, cases) for one in measures.values())] for system, cases in rows.items()
    ]
    notes = ["The table of metrics has their intervals."]
    if spec.checks_steps:
        notes.append("pss is over the checked claims that bear on the problem. pss_coverage is their share of all.")
    yield Table("By model", ["Model", "Problems", *measures], by_model, notes)
    if spec.checks_steps:
        note = (
            "Derived: checked claims lead from the problem's numbers to the answer, though they may model it wrongly. "
            "Stated: that path has a gap, which sound reasoning in words may fill."
        )
        yield _crossed("Answers against reasoning", rows, _REASONING, reasoning_of, note)
        yield from _refuted_steps(rows)
        yield from _gaps(rows)
    if spec.wants("formalization"):
        note = "A wrong answer with a faithful statement is a slip in execution; with a misread one, in understanding."
        yield _crossed(
            "Answers against formalization",
            rows,
            _FORMALIZATIONS,
            lambda row: row.get("formalization", "missing"),
            note,
        )


def _mean(measure: Measure, rows: Rows) -> str | None:
    scores = [score for row in rows if isinstance(measure, Rate) and (score := measure.score(row)) is not None]
    return f"{100 * sum(scores) / len(scores):.2f}%" if scores else None


def _crossed(
    title: str, rows: Mapping[str, Rows], columns: Sequence[str], column_of: Callable[[Row], str], note: str
) -> Table:
    cells = []
    for system, cases in rows.items():
        counts = Counter((_ANSWERS.get(row["outcome"], "wrong"), column_of(row)) for row in cases)
        for answer in ("right", "wrong", "ungraded"):
            line = [counts[answer, column] for column in columns]
            if answer != "ungraded" or any(line):
                cells.append([system, answer, *line])
    return Table(title, ["System", "Answer", *map(str.capitalize, columns)], cells, [note])


def _refuted_steps(rows: Mapping[str, Rows]) -> Iterator[Table]:
    refuted = [row for row in all_rows(rows) if "refuted" in row]
    refuted.sort(key=lambda row: row["outcome"] != "correct")
    cells = [
        [
            CaseId(row),
            row["system"],
            _ANSWERS.get(row["outcome"], "wrong"),
            claim["step"] + 1,
            Formula(claim["text"]),
            claim["reason"],
        ]
        for row in refuted[:_QUOTED]
        for claim in [row["refuted"]]
    ]
    notes = first_rows_note(_QUOTED, len(refuted), ", right answers first")
    if cells:
        yield Table("Refuted steps", ["Id", "System", "Answer", "Step", "Claim", "Witness"], cells, notes)


def _gaps(rows: Mapping[str, Rows]) -> Iterator[Table]:
    stated = [row for row in all_rows(rows) if row["outcome"] == "correct" and "gap" in row and "refuted" not in row]
    cells = [
        [CaseId(row), row["system"], gap["step"] + 1, Formula(gap["text"]), gap["reason"]]
        for row in stated[:_QUOTED]
        for gap in [row["gap"]]
    ]
    if cells:
        headers = ["Id", "System", "Step", "First gap", "Why"]
        yield Table("Right answers that were only stated", headers, cells, first_rows_note(_QUOTED, len(stated), ""))
