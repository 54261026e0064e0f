"""Records the status, answer and reason of every corpus row and test row, to show what a change to the grader does.

    export MATHGATE_CORPORA=path/to/corpora      # without it, only the tests' rows are recorded
    python benchmarks/verdicts.py before.jsonl
    python benchmarks/verdicts.py after.jsonl --against before.jsonl

With --against it lists the rows that changed, and exits with 1 if a status did.
"""

import argparse
import json
import os
import re
import sys
from pathlib import Path

import yaml

from mathgate import check_steps, evaluate, verify
from mathgate.grading import integrals
from mathgate.grading.audit import audit

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support.checks import check_cases

ROOT = Path(__file__).parent.parent
TESTS = ROOT / "tests"
CORPORA = Path(os.environ.get("MATHGATE_CORPORA", "absent"))


def corpus_rows(pattern):
    for path in sorted(CORPORA.glob(pattern)):
        for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
            if line:
                yield f"{path.stem}:{number}", json.loads(line)


def table_rows(pattern):
    """Each line is named by its content, so that adding a row renames no other."""
    for path in sorted(TESTS.glob(pattern)):
        for line in path.read_text("utf-8").splitlines():
            if line and not line.startswith("#"):
                yield path.stem, line


def answers():
    for name, row in corpus_rows("answers/*.jsonl"):
        verdict = verify(row["gold"], row["response"], row.get("question"))
        yield name, row["expect"], verdict.status, verdict.answer, verdict.reason
    for table, line in table_rows("grading/cases/*.txt"):
        mark, _, arguments = line.partition(" | ")
        verdict = verify(*arguments.replace("⏎", "\n").split(" | "))
        yield f"{table}: {arguments}", mark, verdict.status, verdict.answer, verdict.reason
    for _, status, check, reply, question in check_cases():
        verdict = verify(None, reply, question, check=check)
        yield f"checks: {check} {reply} {question}", status, verdict.status, verdict.answer, verdict.reason


def evaluated(name, latex):
    result = evaluate(latex, 21)
    return name, None, result.status, str(result) if result.status == "ok" else None, result.reason


def integral_rows():
    for table, line in table_rows("maths/cases/*.txt"):
        formula = line.partition(" ;; ")[0]
        yield evaluated(f"{table}: {formula}", formula)
    for item in yaml.safe_load((ROOT / "specs" / "integrals.yaml").read_text("utf-8"))["items"]:
        yield evaluated(f"shipped: {item['id']}", item["integral"])
    for name, row in corpus_rows("integrals/*.jsonl"):
        yield evaluated(name, row.get("integral_latex") or row["latex"])
        reference = integrals.closed_reference(row.get("closed_form_latex"))
        for key, expected in (("closed_form_latex", "equal"), ("wrong_latex", "different")):
            if row.get(key):
                score = integrals.score(integrals.extract_answer(f"So \\boxed{{{row[key]}}}."), reference)
                yield f"{name} {key}", expected, score.strict.status, score.answer, score.strict.reason


def checked(name, expected, problem, steps):
    report = check_steps(problem, steps)
    claims = [[claim.step, claim.text, claim.status] for claim in report.claims]
    return name, expected, report.first_error, claims, [claim.reason for claim in report.claims]


def step_rows():
    for name, row in corpus_rows("steps/*.jsonl"):
        if "steps" in row:
            yield checked(name, row["first_error"], row["problem"], row["steps"])
    for _, line in table_rows("grading/steps/solutions.txt"):
        label, problem, *steps = (part.strip() for part in re.split(r"(?<= )\|(?= )", line))
        yield checked(line, label, problem, steps)


def audit_rows():
    problems = [(row["question_latex"], row["answer_latex"]) for _, row in corpus_rows("generation/problems.jsonl")]
    for _, line in table_rows("grading/audit_cases.txt"):
        question, *given = line.split(" | ")
        problems += [(question, answer) for answer in given]
    for question, answer in problems:
        found = audit(question, answer)
        yield f"{question} | {answer}", None, found.status, found.right_answer, found.reason


PARTS = {"answers": answers, "integrals": integral_rows, "steps": step_rows, "audit": audit_rows}
FIELDS = ("row", "expected", "status", "answer", "reason")


def show_changes(before, after):
    """Prints each row that both records have and that changed. Returns how many statuses changed."""
    earlier = {(row["part"], row["row"]): row for row in before}
    counts = dict.fromkeys(FIELDS[2:], 0)
    for row in after:
        old = earlier.get((row["part"], row["row"]), row)
        field = next((field for field in counts if old[field] != row[field]), None)
        if field:
            counts[field] += 1
            print(f"{field.upper()} {row['row']:.300} (expected: {row['expected']})")
            print(f"    was {old['status']}: {old['reason']!s:.200}\n    now {row['status']}: {row['reason']!s:.200}")
    print(f"{len(after)} rows. Changed: {counts}")
    return counts["status"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("--against", type=Path, help="an earlier record")
    parser.add_argument("--only", action="append", choices=PARTS)
    arguments = parser.parse_args()
    lines = [
        json.dumps({"part": part, **dict(zip(FIELDS, row, strict=True))})
        for part in arguments.only or PARTS
        for row in PARTS[part]()
    ]
    arguments.output.write_text("\n".join(lines) + "\n", "utf-8")
    if not arguments.against:
        return 0
    before = arguments.against.read_text("utf-8").splitlines()
    return int(bool(show_changes(map(json.loads, before), list(map(json.loads, lines)))))


if __name__ == "__main__":
    sys.exit(main())
