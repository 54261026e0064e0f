"""The table of answers that are put into a `check`."""

from pathlib import Path

import yaml

STATUSES = {"=": "equal", "x": "different", "?": "unresolved"}
TABLE = Path(__file__).parents[1] / "grading" / "problems" / "checks.txt"


def check_cases():
    """Each row's line number, status, check, reply and question."""
    for number, line in enumerate(TABLE.read_text("utf-8").splitlines(), 1):
        if line.startswith("@"):
            check, _, question = line[2:].partition("} | ")
            check = yaml.safe_load(check + "}" * bool(question))
        elif line and not line.startswith("#"):
            yield number, STATUSES[line[0]], check, f"So we get\n\n$$\\boxed{{{line[2:]}}}$$", question or None
