"""The tables of a generation suite's report."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping
from statistics import fmean, median

from mathgate.errors import clip
from mathgate.kinds.base import Suite
from mathgate.kinds.generation.measures import RAN, distinct_verified, is_outage, is_unrefuted, is_verified, text_of
from mathgate.kinds.generation.schema import GenerationSpec
from mathgate.kinds.generation.stream import INFRASTRUCTURE
from mathgate.kinds.measures import CaseId, Code, Formula, Prose, Row, Rows, Table, all_rows, grouped
from mathgate.specs.settings import split_name
from mathgate.systems.endpoint import GATES

BySystem = Mapping[str, Rows]
_SAMPLE_SIZE = 12
_PLACE = ("System", "Case", "Repeat")
_LIMITS = (
    "Verified is the server's opinion of itself. The audit checks only the problems whose task it can read, and "
    "unchecked does not mean right.",
    "Nothing here shows that a problem suits its unit, grade or difficulty, is well worded, or is new to pupils. "
    "That needs a teacher.",
    "Repeats of a cell are not independent, so the intervals count cells. They say nothing of units outside "
    "this suite.",
    "The server does not reveal its version, corpus or settings. Latency includes the network and any other load.",
)


def caveats(suite: Suite[GenerationSpec], rows: BySystem) -> Iterator[str]:
    if suite.spec.built_in:
        yield (
            "This tested mathgate's built-in generator. It shows that the harness works, and nothing about any "
            "real service."
        )
    for system, cases in rows.items():
        yield from _caveats_on_problems(system, cases)
        yield from _caveats_on_service(system, cases)


def _caveats_on_problems(system: str, cases: Rows) -> Iterator[str]:
    verified = list(filter(is_verified, cases))
    delivered = [row for row in cases if "question" in row]
    if refuted := sum(row["audit"] == "refuted" for row in verified):
        yield f"The audit refutes {refuted} of the {len(verified)} problems that {system} calls verified."
    if delivered and all(row["template"] for row in delivered):
        yield f"Every problem from {system} was a fixed template, so its LLM generator was never exercised."
    if (distinct := distinct_verified(cases)) < len(verified):
        yield f"Only {distinct} of {system}'s {len(verified)} verified problems are distinct."


def _caveats_on_service(system: str, cases: Rows) -> Iterator[str]:
    if outages := sum(map(is_outage, cases)):
        lead = "Inconclusive about the mathematics: " if 2 * outages >= len(cases) else ""
        yield f"{lead}{outages} of {system}'s {len(cases)} requests fell short for reasons of infrastructure."
    for breach, count in Counter(breach for row in cases for breach in row.get("breaches", ())).items():
        yield f"{count} of {system}'s streams break the protocol with {breach}."


def tables(suite: Suite[GenerationSpec], rows: BySystem) -> Iterator[Table]:
    yield _gates(rows)
    yield from (_heat_map(system, cases) for system, cases in rows.items())
    yield from _audit(rows)
    yield _origins(rows)
    yield from _shortfalls(suite, rows)
    yield _sample(rows)
    if suite.spec.public_bench:
        scores = [[part.strip() for part in entry.split("|", 3)] for entry in suite.spec.public_bench]
        note = "Outside figures about solving problems, as given. They are context, and enter no score or gate here."
        yield Table("Public LLM scores", ["Benchmark", "Model", "Score", "Source"], scores, [note])
    yield Table("What this benchmark cannot prove", notes=_LIMITS)


def _statuses(cases: Rows, gate: str) -> Counter[str]:
    return Counter(row.get("gates", {}).get(gate, "") for row in cases)


def _gates(rows: BySystem) -> Table:
    lines = []
    for system, cases in rows.items():
        for gate in GATES:
            counts = [_statuses(cases, gate)[status] for status in RAN]
            times = [
                row["gate_ms"][gate]
                for row in cases
                if row.get("gates", {}).get(gate) in RAN and gate in row["gate_ms"]
            ]
            lines.append([system, gate, *counts, len(cases) - sum(counts), round(median(times)) if times else None])
    headers = ["System", "Gate", "Passed", "Failed", "Could not decide", "Never ran", "Median ms"]
    return Table("By the server's gate", headers, lines, ["The last attempt of each request. Gates overlap in time."])


def _heat_map(system: str, cases: Rows) -> Table:
    def pass_rate(counts: Counter[str]) -> float | None:
        ran = sum(counts[status] for status in RAN)
        return counts["passed"] / ran if ran else None

    units = grouped(cases, lambda row: f"{row['fields']['unit']} {row['fields'].get('topic_name', '')}".strip())
    worst_first = sorted(units.items(), key=lambda unit: fmean(map(is_unrefuted, unit[1])))
    lines = [[unit, *(pass_rate(_statuses(some, gate)) for gate in GATES)] for unit, some in worst_first]
    notes = [
        "The share that passed, of the requests in which the gate ran. A dash means that it never ran.",
        "The unit with the lowest share of verified and unrefuted problems comes first.",
    ]
    return Table(f"Unit by gate: {system}", ["Unit", *GATES], lines, notes, heat=True)


def _audit(rows: BySystem) -> Iterator[Table]:
    statuses = ("confirmed", "refuted", "unchecked")
    delivered = [row for row in all_rows(rows) if "question" in row]
    lines = [
        [*key, *(sum(row["audit"] == status for row in some) for status in statuses)]
        for key, some in grouped(delivered, lambda row: (row["system"], row["outcome"])).items()
    ]
    note = "mathgate works each problem out itself. This stands beside the server's verdict, and does not replace it."
    yield Table("Audit", ["System", "Server's verdict", *map(str.capitalize, statuses)], lines, [note])
    yield from _refuted(delivered)
    yield from _second_opinions(delivered)


def _refuted(delivered: Rows) -> Iterator[Table]:
    if refuted := [row for row in delivered if row["audit"] == "refuted"]:
        lines = [
            [*_place(row), row["outcome"], *_problem(row), Formula(row["right_answer"] or ""), row["audit_reason"]]
            for row in refuted
        ]
        yield Table(
            "Refuted problems", [*_PLACE, "Server's verdict", "Question", "Its answer", "Right answer", "Why"], lines
        )


def _second_opinions(delivered: Rows) -> Iterator[Table]:
    if asked := [row for row in delivered if "second_opinion" in row]:
        tally = ", ".join(
            f"{opinion}: {count}" for opinion, count in Counter(r["second_opinion"] for r in asked).items()
        )
        lines = [
            [*_place(row), *_problem(row), Formula(row["solver_answer"] or "")]
            for row in asked
            if row["second_opinion"] == "disagrees"
        ]
        note = f"A model's view of {len(asked)} unchecked problems ({tally}). It can be wrong, so it refutes nothing."
        yield Table("The solver's second opinion", [*_PLACE, "Question", "Its answer", "The solver's"], lines, [note])


def _origins(rows: BySystem) -> Table:
    lines = []
    for system, cases in rows.items():
        counts: Counter[tuple[str, str]] = Counter()
        for row in cases:
            if "question" in row:
                counts["made by", row["generation_model"]] += 1
            counts.update(("refined by", name) for name in dict.fromkeys(row.get("refined_by", ())))
            counts.update(
                ("a step failed, in any attempt", code) for code in dict.fromkeys(row.get("step_failures", ()))
            )
            if row.get("stored_intent"):
                counts["used a stored learning goal", ""] += 1
        lines += [[system, *key, count] for key, count in sorted(counts.items())]
    return Table("How the problems were made", ["System", "Fact", "Name", "Requests"], lines)


def _place(row: Row) -> list[object]:
    return [row["system"], CaseId(row), row["sample"]]


def _problem(row: Row) -> list[str]:
    return [Prose(clip(row.get("question", ""), 300)), Formula(clip(row.get("answer") or ""))]


def _cause(row: Row) -> tuple[str, str]:
    if "overridden" in row:
        return "review", "overridden"
    return row.get("cause_class", INFRASTRUCTURE), row.get("cause", "could not ask")


def _shortfalls(suite: Suite[GenerationSpec], rows: BySystem) -> Iterator[Table]:
    short = [row for row in all_rows(rows) if not is_verified(row)]
    causes = grouped(short, _cause)
    for (cause_class, cause), some in sorted(causes.items(), key=lambda entry: (entry[0][0], -len(entry[1]))):
        lines = [[*_place(row), row["outcome"], row["reason"], *_problem(row), _repeat(suite, row)] for row in some]
        headers = [*_PLACE, "Outcome", "Reason", "Question", "Answer", "To repeat it"]
        yield Table(f"Not verified, {cause_class}: {cause} ({len(some)})", headers, lines)


def _repeat(suite: Suite[GenerationSpec], row: Row) -> Code:
    spec = suite.spec
    if spec.built_in:  # which makes its problem from the seed and the repeat
        options = f"--seed {spec.seed} --mistakes {spec.built_in.mistakes} --repeats {row['sample'] + 1}"
        return Code(f"mathgate smoke -k {shlex.quote(row['id'])} {options}")
    words = ["mathgate", "run", f"{suite.path}::{row['id']}"]
    words += ["--system", next(entry for entry in spec.system if split_name(entry)[0] == row["system"])]
    words += [word for header in spec.header for word in ("--header", header)]
    return Code(shlex.join([*words, "--repeats", "1"]))


def _sample(rows: BySystem) -> Table:
    lines = []
    for cases in rows.values():
        distinct = {text_of(row["question"]): row for row in reversed(cases) if is_verified(row)}
        by_unit = {row["fields"]["unit"]: row for row in distinct.values()}
        lines += [
            [row["system"], unit, *_problem(row), row["audit"]] for unit, row in sorted(by_unit.items())[:_SAMPLE_SIZE]
        ]
    note = "One verified problem a unit. --mg-csv writes them all for a spreadsheet."
    return Table("A sample for a teacher", ["System", "Unit", "Question", "Answer", "Audit"], lines, [note])
