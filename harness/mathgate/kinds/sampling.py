"""Metrics over several samples of one item: pass@k, pass^k and the majority vote."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from math import comb
from statistics import stdev

from mathgate.kinds.measures import Amount, ItemRate, Measure, Row, Rows, grouped

_USUAL_K = (*range(1, 11), 16, 32, 64, 100, 128, 256)


def _successes(rows: Rows) -> int:
    return sum(row["outcome"] == "correct" for row in rows)


def pass_at(k: int) -> ItemRate:
    """The unbiased estimate of the chance that at least one of k samples is right."""
    return ItemRate(
        lambda rows: 1 - comb(len(rows) - _successes(rows), k) / comb(len(rows), k) if len(rows) >= k else None
    )


def pass_all(k: int) -> ItemRate:
    """The unbiased estimate of the chance that all of k samples are right."""
    return ItemRate(lambda rows: comb(_successes(rows), k) / comb(len(rows), k) if len(rows) >= k else None)


def _majority(rows: Rows) -> float:
    """A tie earns the share that a draw among the tied answers would."""
    right = _successes(rows)
    wrong = Counter(row["vote"] for row in rows if row["outcome"] != "correct" and "vote" in row)
    # A case with no reply, when supposed wrong, is supposed to side with the strongest wrong answer.
    if unknown := sum(row.get("supposed") is False and "vote" not in row for row in rows):
        wrong[max(wrong, key=wrong.__getitem__, default="")] += unknown
    if not right or right < max(wrong.values(), default=0):
        return 0.0
    return 1 / (1 + sum(votes == right for votes in wrong.values()))


def _spread(rows: Rows) -> float | None:
    """The standard deviation of accuracy from one pass over the items to the next."""
    passes = grouped(rows, lambda row: row["sample"]).values()
    return stdev(_successes(cases) / len(cases) for cases in passes) if len(passes) > 1 else None


def sampling_measures(repeats: int, gates: Iterable[str]) -> dict[str, Measure]:
    gated = {int(k) for gate in gates for k in re.findall(r"pass[@^](\d+)", gate)}
    if repeats == 1 and not gated:
        return {}
    sizes = sorted(k for k in {*_USUAL_K, *gated, repeats} if 1 <= k <= repeats)
    return {
        **{f"pass@{k}": pass_at(k) for k in sizes},
        **{f"pass^{k}": pass_all(k) for k in sizes},
        "majority": ItemRate(_majority),
        "accuracy_spread": Amount(_spread),
    }


def assign_votes(rows: Rows, same: Callable[[str, str], bool]) -> None:
    """Gives the answers that are not right one `vote` for each class of equivalent ones."""

    def has_vote(row: Row) -> bool:
        return row["outcome"] in ("wrong", "unresolved") and bool(row.get("answer"))

    for samples in grouped(filter(has_vote, rows), lambda row: row["id"]).values():
        classes: list[str] = []
        for answer, alike in grouped(samples, lambda row: row["answer"] or "").items():
            vote = next((known for known in classes if same(known, answer)), None)
            if vote is None:
                classes.append(vote := answer)
            for row in alike:
                row["vote"] = vote
