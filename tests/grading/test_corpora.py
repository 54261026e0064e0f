import json

import sympy

from mathgate import verify
from mathgate.grading.extract.boxes import last_box
from support.answers import LABEL_FAULTS, PUBLIC, rows


def graded(corpora, names):
    labelled = [row for name in names for row in rows(corpora, name) if "policy" not in row]
    return [(row, verify(row["gold"], row["response"], row.get("question")).status) for row in labelled]


def test_public_rows(corpora):
    results = graded(corpora, PUBLIC)
    assert sum(row["expect"] == status for row, status in results) >= 0.98 * len(results)
    assert {row["id"] for row, status in results if status == "equal" != row["expect"]} <= set(LABEL_FAULTS)


def test_written_rows(corpora):
    assert [row["id"] for row, status in graded(corpora, ["written"]) if row["expect"] != status] == []


def test_slow_inputs_are_never_accepted(corpora):
    assert {status for _, status in graded(corpora, ["slow_inputs"])} == {"different", "unresolved"}


def test_syntexis_golds_accept_their_latex(corpora):
    problems = json.loads((corpora / "datasets" / "syntexis.json").read_text("utf-8"))["problems"]
    assert all(verify(p["gold"]["value"], f"\\boxed{{{p['gold']['value']}}}", p["prompt"]) for p in problems)
    numeric = [
        p for p in problems if p["answer_type"] in ("number", "integer", "expr") and "=" not in p["gold"]["value"]
    ]
    assert len(numeric) > 100
    for problem in numeric:
        gold = problem["gold"]["value"]
        latex = sympy.latex(sympy.sympify(gold, locals={"i": sympy.I}))
        assert verify(gold, f"\\boxed{{{latex}}}", problem["prompt"]), gold
        assert not verify(gold, f"\\boxed{{{latex} + 1}}", problem["prompt"]), gold


def test_worked_solutions_serve_as_golds(corpora):
    for line in (corpora / "datasets" / "gsm8k_test.jsonl").read_text("utf-8").splitlines():
        solution = json.loads(line)["answer"]
        value = int(solution.rpartition("####")[2].replace(",", ""))
        assert verify(solution, str(value))
        assert not verify(solution, str(value + 1))
    for line in (corpora / "datasets" / "minerva_math.jsonl").read_text("utf-8").splitlines():
        solution = json.loads(line)["solution"]
        assert verify(solution, f"\\boxed{{{last_box(solution)}}}"), last_box(solution)
