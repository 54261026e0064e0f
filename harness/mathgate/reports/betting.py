"""Tests that may be looked at after every problem: betting on draws without replacement.

After Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting". If the scores of all the
problems add up to at most a target, no bet that the next one is high can gain on average. So the chance that a bettor's
wealth ever grows k-fold is at most 1 / k, whenever we look (Ville's inequality).
"""

from collections.abc import Sequence

from mathgate.reports.statistics import Cluster, Interval

# Shares of the wealth that a bet puts at stake. The best depends on the truth, so the wealth is divided among several.
_STAKES = (0.12, 0.25, 0.35, 0.45, 0.65, 0.9)
_TIE = 1e-9
_ODDS_OF_AN_END = 40  # each end of a 95% interval is wrong once in 40 times


class Bettor:
    """Bets that the scores of all the problems, drawn in a random order, add up to more than 0."""

    def __init__(self, problems: int, lowest: float, odds: float) -> None:
        """No score is below `lowest`. If the claim is false, it wins at most once in `odds` times."""
        self.has_won = False
        self._left, self._lowest, self._odds = problems, lowest, odds
        self._total = 0.0
        self._wealth = [1.0] * len(_STAKES)

    def see(self, score: float) -> None:
        if self.has_won:
            return
        tying = -self._total / self._left  # the mean of the unseen scores at which the claim just fails
        if tying - self._lowest > _TIE:
            gain = (score - tying) / (tying - self._lowest)
            self._wealth = [wealth * (1 + stake * gain) for wealth, stake in zip(self._wealth, _STAKES, strict=True)]
        self._total += score
        self._left -= 1
        is_certain = self._total + self._left * self._lowest > _TIE
        self.has_won = is_certain or sum(self._wealth) >= self._odds * len(_STAKES)


def interval_after_stopping(seen: Sequence[Cluster], sizes: Sequence[int]) -> Interval:
    """A 95% interval for the whole suite's rate, valid whatever made the run stop. `sizes` are all its problems'."""
    rate = sum(total for total, _ in seen) / sum(size for _, size in seen)
    failures = [(size - total, size) for total, size in seen]
    return _low_end(seen, sizes, rate), 1 - _low_end(failures, sizes, 1 - rate)


def _low_end(seen: Sequence[Cluster], sizes: Sequence[int], most: float) -> float:
    """The highest rate that a bettor would have shown to be too low."""

    def is_too_low(rate: float) -> bool:
        bettor = Bettor(len(sizes), -rate * max(sizes), _ODDS_OF_AN_END)
        for total, size in seen:
            bettor.see(total - rate * size)
        return bettor.has_won

    low, high = 0.0, most
    for _ in range(14):
        middle = (low + high) / 2
        low, high = (middle, high) if is_too_low(middle) else (low, middle)
    return low
