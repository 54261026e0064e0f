"""Evaluates generated integrals whose values are known by construction. Exits with 1 if a vouched digit is wrong.

python benchmarks/known_integrals.py [COUNT [FIRST_SEED]]
"""

import sys
import time
from collections import Counter
from pathlib import Path

from mathgate import evaluate

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support.known_integrals import known_integral, wrong_digits


def main(count=5000, first=0):
    outcomes, seconds = {}, Counter()
    for seed in range(first, first + count):
        maker, formula, value = known_integral(seed)
        started = time.process_time()
        result = evaluate(formula)
        seconds[maker] += time.process_time() - started
        if wrong_digits(result, value):
            outcome = "WRONG"
        elif result.status == "ok":
            outcome = "fewer digits" if result.digits < 30 else "proved" if "proved" in result.reason else "estimated"
        else:
            outcome = "unresolved"
        if outcome in ("WRONG", "unresolved"):
            print(f"{outcome} {seed}: {formula} gave {result}", flush=True)
        outcomes.setdefault(maker, Counter())[outcome] += 1
    for maker, counts in outcomes.items():
        print(f"{maker:20} {seconds[maker]:5.0f} CPU s  {dict(counts)}")
    total = sum(outcomes.values(), Counter())
    print(dict(total))
    return 1 if total["WRONG"] else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
