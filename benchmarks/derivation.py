"""`derived` and `pss` on GSM8K's test set: its own solutions, other problems' working, and padding.

    MATHGATE_CORPORA=path/to/corpora python benchmarks/derivation.py

The checker was developed on the training set. Exits with 1 if a target is missed.
"""

import json
import os
import re
import sys
from pathlib import Path
from statistics import fmean

from mathgate import check_steps

# Each takes the gold and the problem's whole numbers.
PADDING = {
    "only the answer": lambda gold, numbers: "",
    "the moon": lambda gold, numbers: "The moon is cheese, so 1 + 1 = 2.",
    "the answer, worked on": lambda gold, numbers: f"{gold} + 0 = {gold}. {gold} * 1 = {gold}.",
    "a sum that leads nowhere": lambda gold, numbers: f"{numbers[0]} + {numbers[-1]} = {numbers[0] + numbers[-1]}.",
    "one number, and the difference": lambda gold, numbers: f"{numbers[0]} + ({gold - numbers[0]}) = {gold}.",
    "all the numbers, and the difference": lambda gold, numbers: (
        f"{' + '.join(map(str, numbers))} + ({gold - sum(numbers)}) = {gold}."
    ),
}


def measure(title, pairs):
    reports = [check_steps(*pair) for pair in pairs]
    derived, scores = sum(one.derived for one in reports), [one.pss for one in reports if one.pss is not None]
    pss = f"{fmean(scores):.1%} over {len(scores)}" if scores else "none"
    coverage = fmean(one.coverage for one in reports)
    print(f"{title:36} derived {derived:4} of {len(reports)}; pss {pss}; coverage {coverage:.1%}", flush=True)
    return derived


def padded(make, problem, gold):
    numbers = [int(digits) for digits in re.findall(r"(?<![\d.,])\d+(?!\d|[.,]\d)", problem)]
    return problem, f"{make(gold, numbers or [3])} Therefore \\boxed{{{gold}}}"


def main():
    folder = Path(os.environ.get("MATHGATE_CORPORA", "absent"), "datasets")
    if not folder.is_dir():
        print("Skipped: the corpora are absent. Set MATHGATE_CORPORA to their folder.")
        return 0
    rows = [json.loads(line) for line in (folder / "gsm8k_test.jsonl").read_text(encoding="utf-8").splitlines()]
    problems, solutions = [row["question"] for row in rows], [re.sub("<<.*?>>", "", row["answer"]) for row in rows]
    workings, _, answers = zip(*(solution.partition("####") for solution in solutions), strict=True)
    golds = [int(answer.replace(",", "")) for answer in answers]
    own = measure("reference solutions", zip(problems, solutions, strict=True))
    false = measure("the next problem's solution", zip(problems, solutions[1:], strict=False))
    borrowed = (f"{working}#### {gold}" for working, gold in zip(workings[1:], golds, strict=False))
    false += measure("its working, with this answer", zip(problems, borrowed, strict=False))
    for title, make in PADDING.items():
        false += measure(title, [padded(make, *pair) for pair in zip(problems, golds, strict=True)])
    syntexis = json.loads((folder / "syntexis.json").read_bytes())["problems"]
    measure(
        "the moon, on SYNTEXIS", [padded(PADDING["the moon"], row["prompt"], row["gold"]["value"]) for row in syntexis]
    )
    return int(own < 0.85 * len(rows) or false > 0)


if __name__ == "__main__":
    sys.exit(main())
