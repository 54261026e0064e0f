"""The step checker on labelled solutions: first errors found, false alarms and speed.

    MATHGATE_CORPORA=path/to/corpora python benchmarks/steps.py

A third of the problems, chosen by a hash, is reported apart: the checker was developed without looking at them.
Exits with 1 if a target is missed.
"""

import hashlib
import json
import os
import sys
import time
from pathlib import Path
from statistics import fmean

from mathgate import check_steps

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support.hostile_steps import HOSTILE

PROCESSBENCH = [f"processbench_{name}" for name in ("gsm8k", "math", "olympiadbench", "omnimath")]
SETS = [*PROCESSBENCH, "mr_gsm8k", "bbm_arithmetic"]
PARTS = {"developed on": {False}, "set aside": {True}, "all": {False, True}}


def timed(problem, steps):
    start = time.process_time()
    report = check_steps(problem, steps)
    return report, time.process_time() - start


def checked(path):
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    for row in rows:
        report, row["seconds"] = timed(row["problem"], row["steps"])
        row["found"] = -1 if report.first_error is None else report.first_error
        row["statuses"] = [claim.status for claim in report.claims]
        row["is_aside"] = hashlib.sha256(row["problem"].encode()).digest()[0] % 3 == 0
    return rows


def counts(rows):
    """First errors named exactly, wrong solutions, sound solutions flagged, and sound solutions."""
    wrong = [row["found"] == row["first_error"] for row in rows if row["first_error"] >= 0]
    sound = [row["found"] >= 0 for row in rows if row["first_error"] < 0]
    return sum(wrong), len(wrong), sum(sound), len(sound)


def f1(rows):
    found, wrong, flagged, sound = counts(rows)
    a, b = found / wrong, 1 - flagged / sound
    return 200 * a * b / (a + b)


def main():
    folder = Path(os.environ.get("MATHGATE_CORPORA", "absent"), "steps")
    if not folder.is_dir():
        print("Skipped: the corpora are absent. Set MATHGATE_CORPORA to their folder.")
        return 0
    corpus = {name: checked(folder / f"{name}.jsonl") for name in SETS}
    targets = {}
    for part, kept in PARTS.items():
        chosen = {name: [row for row in rows if row["is_aside"] in kept] for name, rows in corpus.items()}
        print(f"\n{part}")
        for name, rows in chosen.items():
            print(
                "  {:28} found {:3} of {:3}, flagged {} of {:3} sound, F1 {:.1f}".format(name, *counts(rows), f1(rows))
            )
        mean = fmean(f1(chosen[name]) for name in PROCESSBENCH)
        *_, flagged, sound = counts([row for name in PROCESSBENCH for row in chosen[name]])
        print(
            f"  ProcessBench: mean F1 {mean:.1f}, {flagged} of {sound} sound solutions flagged ({flagged / sound:.1%})"
        )
        targets[f"mean F1 of 30, {part}"] = mean >= 30
        targets[f"at most 1% flagged, {part}"] = flagged <= 0.01 * sound
    found, wrong, flagged, sound = counts(checked(folder / "written.jsonl"))
    print(f"\nwritten: found {found} of {wrong}, flagged {flagged} of {sound} sound")
    minerva = map(json.loads, (folder.parent / "datasets" / "minerva_math.jsonl").read_bytes().splitlines())
    refuted = [
        n for n, row in enumerate(minerva) if check_steps(row["problem"], row["solution"]).first_error is not None
    ]
    print(f"Minerva's reference solutions with a refuted claim, by row from 0: {refuted}")
    rows = [row for rows in corpus.values() for row in rows]
    statuses = [status for row in rows for status in row["statuses"]]
    print(f"claims: {len(statuses)}, of which {1 - statuses.count('unchecked') / len(statuses):.0%} were checked")
    rate, slowest = 1 / fmean(row["seconds"] for row in rows), max(row["seconds"] for row in rows)
    hostile, name = max((timed("", text)[1], name) for name, text in HOSTILE.items())
    print(f"{rate:.0f} solutions a CPU second; slowest {slowest:.2f} s; slowest hostile input {hostile:.2f} s ({name})")
    targets["nine written slips and no false alarm"] = found >= 9 and not flagged
    targets["20 solutions a second, none over 2 s"] = rate >= 20 and max(slowest, hostile) <= 2
    missed = [target for target, is_met in targets.items() if not is_met]
    print(f"Missed: {'; '.join(missed)}." if missed else "Every target is met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
