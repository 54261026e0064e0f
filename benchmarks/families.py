"""Rewrites college-math's golds that have arbitrary constants, and grades the rewrites and near misses.

python benchmarks/families.py [-v]

A right rewrite recombines or renames the constants. A near miss merges two of them, fixes one, or adds a term. Golds
that fail their own question, or whose c is one of its quantities, are left out.
"""

import json
import re
import sys
import time
from collections import Counter

from _running import corpus

from mathgate import verify
from mathgate.grading.problems.golds import failure_of_gold

NUMBERED = re.compile(r"c_\{(\d)\}")
SINGLE = re.compile(r"(?<![A-Za-z\\_])(?<!array\}\{)c(?![a-z_])")


def rewrites(gold):
    """Pairs of whether it is right, and its text."""
    count = len(set(NUMBERED.findall(gold)))
    variable = "t" if "mathbf" in gold else "x"
    if count > 1:
        yield True, NUMBERED.sub(lambda c: f" (A_{c[1]}-2A_{int(c[1]) % count + 1}+1)", gold)
        yield True, NUMBERED.sub(lambda c: f" K_{count + 1 - int(c[1])}", gold)
        yield False, NUMBERED.sub(lambda c: " K" if c[1] in "12" else c[0], gold)
        yield False, NUMBERED.sub(lambda c: f" (K+{variable}^5)" if c[1] == "1" else c[0], gold)
    elif not count and SINGLE.search(gold):
        yield True, SINGLE.sub(" (1-3K)", gold)
        yield True, SINGLE.sub(r" (\\ln K)", gold)
        yield False, SINGLE.sub(" (2)", gold)
        yield False, SINGLE.sub(" (K+x^5)", gold)


def main():
    rows = [json.loads(line) for line in corpus("benchmarks/college_math.jsonl").read_text().splitlines()]
    counts, slowest = Counter(), 0.0
    for row in (row for row in rows if row["data_topic"].endswith("differential_equation")):
        gold, question = row["answer"], row["question"]
        if re.search(r"\$c[$_]|[ =]c [y\\]", question) or failure_of_gold(gold, question, None):
            continue
        for is_right, text in rewrites(gold):
            started = time.process_time()
            verdict = verify(gold, "\\boxed{" + text.replace("$", " ") + "}", question)
            slowest = max(slowest, time.process_time() - started)
            counts[is_right, verdict.status] += 1
            if "-v" in sys.argv and verdict.status != ("equal" if is_right else "different"):
                print(is_right, verdict.status, question, text, verdict.reason, sep="\n  ")
    for is_right, name in ((True, "right rewrites"), (False, "near misses")):
        print(f"{name}:", {status: counts[is_right, status] for status in ("equal", "unresolved", "different")})
    print(f"slowest: {slowest:.2f} s")
    return 1 if counts[False, "equal"] else 0


if __name__ == "__main__":
    sys.exit(main())
