"""Changes the tests' rows token by token, and gives them to each grader. It reaches states that random bytes do not.

usage: python benchmarks/splice_fuzz.py [SECONDS] [SEED]

It prints the first input for each place that raises, and exits with 1 if there is any.
"""

import random
import re
import sys
import time
import traceback

from verdicts import check_cases, table_rows

from mathgate import check_steps, evaluate, verify
from mathgate.grading import integrals
from mathgate.grading.audit import audit
from mathgate.grading.formalization import check_formalization

TOKEN = re.compile(r"\\(?:text|mathrm)\{[^{}]*\}|\\[A-Za-z]+|\d+(?:\.\d+)?|[A-Za-z]+|\s+|.", re.DOTALL)
# Swapping a token for one of its own kind keeps a formula readable.
KINDS = (
    ("=", r"\approx", "<", r"\le", r"\equiv", r"\in", r"\ne", r"\to", ":"),
    ("x", "K", "C", "G", "e", "i", r"\gamma", "f(2)", "A", "n", r"\infty", r"\pi"),
    ("+", "-", r"\pm", r"\cdot", "/", "^", ",", r"\cup"),
    ("0", "1", "2", "-1", "0.5", r"\frac12", "10^{9}", r"\{\}", "(1,2)"),
)


def fields(pattern):
    return [line.replace("⏎", "\n").split(" | ") for _, line in table_rows(pattern)]


ANSWERS = [row[1:] for row in fields("grading/cases/*.txt")]
SOLUTIONS = [row[1:] for row in fields("grading/steps/solutions.txt") if len(row) > 2]
BLOCKS = [row[1:] for row in fields("grading/blocks.txt")]
PROBLEMS = [[row[0], row[-1]] for row in fields("grading/audit_cases.txt")]
FORMULAS = [line.partition(" ;; ")[0] for _, line in table_rows("maths/cases/*.txt")]
CHECKS = [case[2:] for case in check_cases()]
TOKENS = sorted({token for row in ANSWERS for token in TOKEN.findall(" ".join(row))})
REFERENCE = integrals.closed_reference(r"\frac{\pi}{2}")


def changed(text):
    tokens = TOKEN.findall(text) or [""]
    for _ in range(random.choice((1, 1, 2, 3))):
        place = random.randrange(len(tokens))
        token = "0" if tokens[place].isdigit() else tokens[place]
        alike = next((kind for kind in KINDS if token in kind), TOKENS)
        gold = random.choice(ANSWERS)[0]
        tokens[place] = random.choice(("", gold, f"{tokens[place]}{random.choice(TOKENS)}", *random.sample(alike, 4)))
        tokens[place] += " " * tokens[place].startswith("\\")
    return "".join(tokens)


def with_one_changed(row):
    place = random.randrange(len(row))
    return [*row[:place], changed(row[place]).strip() or row[place], *row[place + 1 :]]


def by_check(check, reply, question):
    return verify(None, reply, question, check=check)


def one_trial():
    """A grader, and its arguments."""
    check, reply, question = random.choice(CHECKS)
    trials = (
        *[(verify, ANSWERS)] * 6,
        *[(lambda problem, *steps: check_steps(problem, steps), SOLUTIONS)] * 2,
        (audit, PROBLEMS),
        (lambda question, gold, *block: check_formalization(question, gold, f"<formal>{block[0]}</formal>"), BLOCKS),
        (lambda formula: evaluate(formula, 10, budget=100_000), [[random.choice(FORMULAS)]]),
        (lambda text: integrals.score(integrals.extract_answer(text), REFERENCE), [random.choice(ANSWERS)[1:2]]),
        (lambda text: by_check(check, text, question), [[reply]]),
    )
    grader, rows = random.choice(trials)
    return grader, with_one_changed(random.choice(rows))


def main(seconds=120, seed=0):
    random.seed(seed)
    deadline, count, places = time.monotonic() + seconds, 0, set()
    while time.monotonic() < deadline:
        grader, arguments = one_trial()
        count += 1
        try:
            grader(*arguments)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (place := f"{frame.filename}:{frame.lineno}") not in places:
                places.add(place)
                print(f"{error!r:.200} at {place} on {arguments!r:.600}", flush=True)
    print(f"{count:,} inputs. Places that raised: {len(places)}.")
    return int(bool(places))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
