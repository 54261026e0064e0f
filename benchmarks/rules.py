"""Switches off each named rule of the verifier in turn, to find those on which no verdict depends.

    MATHGATE_CORPORA=path/to/corpora python benchmarks/rules.py

A rule that changes no row of the corpora or the tests decides nothing: delete it, or add the case that needs it.
Exits with 1 if there is one. The rules that only save time, or that serve integrals, steps, lint or the audit, are left
out.
"""

import json
import re
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from verdicts import corpus_rows, table_rows

from mathgate import verify

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support.checks import check_cases
from support.rules import all_rules

ELSEWHERE = ("integrals", "steps", "audit", "formal", "properties", "problems.golds", "text.escapes")
SHORTCUTS = (
    "text.words: a number and nothing else",
    "read.phrases: what every phrase has",
    "read.cleaning: what has no dress",
    "read.alternatives: a plain number or fraction",
)
NEVER = re.compile("(?!)")


class Watched:
    """A compiled pattern that notes which rows it matched in."""

    row = None

    def __init__(self, pattern, rows):
        self.pattern, self.rows = pattern, rows

    def __getattr__(self, method):
        def call(*arguments):
            if self.pattern.search(arguments[1] if method == "sub" else arguments[0]) or len(arguments) > 2:
                self.rows.add(Watched.row)
            return getattr(self.pattern, method)(*arguments)

        return call


def use(rule, pattern):
    rule.compiled = pattern
    vars(rule).pop("find", None)


@cache
def caches():
    """Whatever is kept between verdicts would hide a rule's absence."""
    modules = [module for name, module in sys.modules.items() if name.startswith("mathgate.grading")]
    return {value for module in modules for value in vars(module).values() if hasattr(value, "cache_clear")}


def status(row):
    for kept in caches():
        kept.cache_clear()
    try:
        return verify(*row[:3], check=json.loads(row[3]) if row[3:] else None).status
    except Exception:  # without the rule the code may not run at all
        return "raised"


def main():
    rows = [(row["gold"], row["response"], row.get("question")) for _, row in corpus_rows("answers/[!s]*.jsonl")]
    rows += [tuple(line.replace("⏎", "\n").split(" | ")[1:]) for _, line in table_rows("grading/cases/*.txt")]
    rows += [(None, reply, question, json.dumps(check)) for _, _, check, reply, question in check_cases()]
    rules = {name: rule for name, rule in all_rules().items() if not name.startswith(ELSEWHERE + SHORTCUTS)}
    matched, statuses = defaultdict(set), {}
    for name, rule in rules.items():
        use(rule, Watched(re.compile(rule.pattern), matched[name]))
    for Watched.row in rows:
        statuses[Watched.row] = status(Watched.row)
    for rule in rules.values():
        use(rule, re.compile(rule.pattern))
    idle = []
    for name, rule in rules.items():
        use(rule, NEVER)
        if all(status(row) == statuses[row] for row in matched[name]):
            idle.append(name)
        use(rule, re.compile(rule.pattern))
    print(*idle, f"{len(idle)} of {len(rules)} rules decide none of {len(rows)} rows.", sep="\n")
    return int(bool(idle))


if __name__ == "__main__":
    sys.exit(main())
