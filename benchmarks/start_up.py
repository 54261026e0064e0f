"""The cost of a one-item run that names no benchmark, against another checkout's.

usage: python start_up.py OTHER_CHECKOUT
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from _running import measure

ROUNDS = 9
COMMAND = [sys.executable, "-m", "mathgate", "run", "one.yaml", "--model", "replay/replies.jsonl"]

checkouts = {"this checkout": Path(__file__).resolve().parents[1], "the other": Path(sys.argv[1]).resolve()}
with tempfile.TemporaryDirectory() as folder:
    Path(folder, "one.yaml").write_text("mathgate: 1\nitems: [{question: 'What is 1 + 1?', answer: 2}]\n")
    Path(folder, "replies.jsonl").write_text('{"id": 1, "response": "2"}\n')
    # Taken in turn, so that a busy spell falls on each alike. The first round pays for compiling, and is dropped.
    _, *rounds = [
        [measure(COMMAND, folder, {"PYTHONPATH": str(path / "harness")}).cpu for path in checkouts.values()]
        for _ in range(ROUNDS + 1)
    ]
for name, times in zip(checkouts, zip(*rounds, strict=True), strict=True):
    print(f"{name:14}{median(times):.2f} s of CPU")
print(f"{median(ours / theirs for ours, theirs in rounds):.2f} times the other's (target: at most 1)")
