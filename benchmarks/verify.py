"""The verifier beside Math-Verify: accuracy, speed, limits and start-up, in one run.

    pip install "math-verify[antlr4_13_2]"
    MATHGATE_CORPORA=path/to/corpora python benchmarks/verify.py

Math-Verify needs about a minute of CPU; --no-peer leaves it out. Exits with 1 if a target is missed.
"""

import argparse
import importlib.util
import json
import logging
import os
import resource
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mathgate import verify

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support.answers import LABEL_FAULTS, PUBLIC, rows
from support.hostile import GOLDS, hostile_replies

BATCH = 200
# One-off imports are not part of the rate. These load the parts for roots, integrals and general solutions.
WARM_UP = (("2", "\\sqrt{4}"), ("2", "\\int_0^2 dx"), ("y=c_1x", "y=2c_1x"))
START_UP = "import time, mathgate; assert mathgate.verify({!r}, {!r}); print(time.process_time())"


def ours(row):
    return verify(row["gold"], row["response"], row.get("question")).status


def math_verify(row):
    """Called as its README says, with bare LaTeX put between dollar signs so that it is found."""
    import math_verify as peer

    def read(text, bare):
        return peer.parse(f"${text}$" if bare and "$" not in text else text) or peer.parse(text)

    return (
        "equal" if peer.verify(read(row["gold"], True), read(row["response"], row["form"] == "bare")) else "different"
    )


def measure(graders, corpus):
    """Each grader's statuses and rate. They take turns on batches, so that a change in load affects both alike."""
    statuses, seconds = [[] for _ in graders], [0.0] * len(graders)
    for grade in graders:
        for gold, text in WARM_UP:
            grade({"gold": gold, "response": text, "form": "bare"})
    for start in range(0, len(corpus), BATCH):
        for index, grade in enumerate(graders):
            started = time.process_time()
            statuses[index] += map(grade, corpus[start : start + BATCH])
            seconds[index] += time.process_time() - started
    return [(found, len(corpus) / spent) for found, spent in zip(statuses, seconds, strict=True)]


def accuracy(name, corpus, statuses, written):
    pairs = [
        (row, status)
        for row, status in zip(corpus, statuses, strict=True)
        if "policy" not in row and (row["source"] == "original") == written
    ]
    right = sum(row["expect"] == status for row, status in pairs) / len(pairs)
    accepted = [row["id"] for row, status in pairs if status == "equal" != row["expect"]]
    unresolved = Counter(status for _, status in pairs)["unresolved"] / len(pairs)
    print(
        f"{name:12} {'written' if written else 'public':8} {len(pairs):5} rows  {right:7.2%} right  "
        f"{unresolved:6.2%} unresolved  {len(accepted):3} accepted against the label"
    )
    return right, unresolved, accepted


def slowest(corpus):
    def timed(row):
        started = time.thread_time()
        ours(row)
        return time.thread_time() - started

    with ThreadPoolExecutor(1) as pool:
        return max(pool.map(timed, corpus))


def start_up(gold, answer):
    command = [sys.executable, "-c", START_UP.format(gold, answer)]
    return min(float(subprocess.check_output(command)) for _ in range(5))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peer", action="store_true")
    wants_peer = not parser.parse_args().no_peer
    folder = Path(os.environ.get("MATHGATE_CORPORA", "absent"))
    if not (folder / "answers").is_dir():
        print("Skipped: the corpora are absent. Set MATHGATE_CORPORA to their folder.")
        return 0
    corpus = [row for name in (*PUBLIC, "written") for row in rows(folder, name)]
    has_peer = wants_peer and importlib.util.find_spec("math_verify")
    logging.disable(logging.CRITICAL)
    (statuses, rate), *peer = measure([ours, math_verify] if has_peer else [ours], corpus)
    public, written = (accuracy("mathgate", corpus, statuses, written) for written in (False, True))
    for row_id in public[2] + written[2]:
        print(f"  {row_id}: {LABEL_FAULTS.get(row_id, 'FALSE ACCEPT')}")

    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    subprocess.run(
        [sys.executable, "-m", "mathgate.maths.backends.sympy_worker"], input=b"", capture_output=True, check=True
    )
    sympy_start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    hostile = [{"gold": gold, "response": reply} for reply in hostile_replies() for gold in GOLDS[:3]]
    worst = slowest([*rows(folder, "slow_inputs"), *hostile])
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    rational, irrational = start_up("1/2", "0.5"), start_up("\\sqrt{8}", "2\\sqrt{2}")
    figures = {"pairs per CPU second": round(rate), "slowest hostile input, s": round(worst, 3)}
    figures |= {"peak MB": round(megabytes), "SymPy's one-off start, s": round(sympy_start, 2)}
    figures |= {"start-up, rational, s": round(rational, 3), "start-up, irrational, s": round(irrational, 3)}
    targets = {
        "98% of public rows": public[0] >= 0.98,
        "99% of written rows": written[0] >= 0.99,
        "no false accept": set(public[2] + written[2]) <= set(LABEL_FAULTS),
        "at most 3% unresolved": max(public[1], written[1]) <= 0.03,
        "under 1 s and 500 MB": worst < 1 and megabytes < 500,
        "start-up under 0.2 s": max(rational, irrational) < 0.2,
    }
    if has_peer:
        peer_statuses, peer_rate = peer[0]
        for is_written in (False, True):
            accuracy("Math-Verify", corpus, peer_statuses, is_written)
        figures |= {"Math-Verify's pairs per CPU second": round(peer_rate, 1), "ratio": round(rate / peer_rate)}
        targets["60 times Math-Verify's speed"] = rate >= 60 * peer_rate
    elif wants_peer:
        print("Math-Verify is not installed, so the ratio of speeds was not measured.")
    print(json.dumps(figures, indent=2))
    for target, met in targets.items():
        print("met   " if met else "MISSED", target)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
