"""The table of models by benchmarks, from one run or from the reports of several."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from mathgate.errors import MathgateError
from mathgate.reports.metrics import Metric, percent
from mathgate.reports.results import Result
from mathgate.reports.stored import StoredReport

AVERAGE = "Average"
SPREAD = "accuracy_spread"
_USAGE = {"reasoning_tokens": "Reasoning tokens", "cached_tokens": "Cached tokens", "tokens_per_second": "Tokens/s"}
_UNREAD = (("unresolved",), ("no_answer",), ("unresolved", "no_answer"))
"""Outcomes that may hide a right answer which the grader could not read, alone and together."""


@dataclass(frozen=True)
class Score:
    """One cell of the table."""

    suite: str
    system: str
    headline: str
    metric: Metric
    shares: Mapping[str, float]
    """Of the cases, by outcome."""
    cases: int
    spread: float | None = None
    """The standard deviation of the score from one repeat to the next."""
    amounts: Mapping[str, float] = field(default_factory=dict)
    """The other metrics' values."""


class Scoreboard:
    def __init__(self, scores: Iterable[Score]) -> None:
        self.scores = {(score.system, score.suite): score for score in scores}
        self.systems = list(dict.fromkeys(system for system, _ in self.scores))
        self.suites = list(dict.fromkeys(suite for _, suite in self.scores))
        averages = (self._average(system) for system in self.systems)
        self.averages = {average.system: average for average in averages if average}
        known = {name for score in self.scores.values() for name, value in score.amounts.items() if value}
        self.usage_columns = {name: title for name, title in _USAGE.items() if name in known}

    @property
    def columns(self) -> list[str]:
        return [*self.suites, AVERAGE] if self.averages else self.suites

    def row(self, system: str) -> list[Score | None]:
        """A cell for each column."""
        cells = [self.scores.get((system, suite)) for suite in self.suites]
        return [*cells, self.averages.get(system)] if self.averages else cells

    def usage(self, system: str) -> list[float | None]:
        """A figure for each of the usage columns, over all the system's benchmarks."""
        own = [score.amounts for score in self.scores.values() if score.system == system]
        return [_total(name, [amounts for amounts in own if amounts.get(name)]) for name in self.usage_columns]

    @property
    def legend(self) -> str:
        headlines = dict.fromkeys(score.headline.replace("_", " ") for score in self.scores.values())
        legend = f"{' or '.join(headlines).capitalize()} of all cases asked, with its 95% interval."
        if any(score.spread is not None for score in self.scores.values()):
            legend += " SD is the standard deviation over repeats."
        if self.averages:
            legend += " The average weighs benchmarks equally, and needs them all."
        return legend

    def order_warnings(self) -> Iterator[str]:
        """Where a model may be behind only because more of its replies could not be read."""
        for column in zip(*map(self.row, self.systems), strict=True):
            scores = [score for score in column if score]
            for behind in scores:
                doubts = [doubt for ahead in scores if (doubt := _doubt(behind, ahead))]
                if doubts:
                    yield f"{behind.suite}: the order of the models could change. {doubts[0]}" + (
                        f" So it is against {len(doubts) - 1} more." if doubts[1:] else ""
                    )

    def _average(self, system: str) -> Score | None:
        """None unless the system has every benchmark of its sort, since a mean of the easy ones would flatter it."""
        own = [score for score in self.scores.values() if score.system == system]
        alike = {score.suite for score in self.scores.values() if score.headline == own[0].headline}
        if len(own) < 2 or alike != {score.suite for score in own}:
            return None
        return _mean_score(own)


def _total(name: str, suites: list[Mapping[str, float]]) -> float | None:
    if not suites:
        return None
    if name != "tokens_per_second":
        return sum(amounts[name] for amounts in suites)
    seconds = sum(amounts["output_tokens"] / amounts[name] for amounts in suites)
    return sum(amounts["output_tokens"] for amounts in suites) / seconds


def _mean_score(scores: Sequence[Score]) -> Score:
    first = scores[0]
    shares = {outcome: fmean(score.shares.get(outcome, 0) for score in scores) for outcome in first.shares}
    metric = macro_average([score.metric for score in scores])
    return Score(AVERAGE, first.system, first.headline, metric, shares, sum(score.cases for score in scores))


def macro_average(metrics: Sequence[Metric]) -> Metric:
    """The mean of independent rates. Each side of its interval joins theirs in quadrature (Zou and Donner's MOVER)."""
    mean = fmean(metric.value for metric in metrics)
    below = math.hypot(*(metric.value - metric.ends[0] for metric in metrics))
    above = math.hypot(*(metric.ends[1] - metric.value for metric in metrics))
    return Metric(mean, mean - below / len(metrics), mean + above / len(metrics))


def _doubt(behind: Score, ahead: Score) -> str | None:
    lead = round(ahead.metric.value - behind.metric.value, 12)
    for outcomes in _UNREAD if lead >= 0 else ():
        ours, theirs = (sum(score.shares.get(outcome, 0) for outcome in outcomes) for score in (behind, ahead))
        excess = round(ours - theirs, 12)
        if excess > 0 and excess >= lead:
            place = f"{lead * 100:.3g} points behind" if lead else "level with"
            return (
                f"{behind.system} is {place} {ahead.system}, but {percent(ours)} of its cases are "
                f"{' or '.join(outcomes)}, against {percent(theirs)}. Read those replies before ranking them."
            )
    return None


def _score(suite: str, system: str, headline: str, metrics: Mapping[str, Metric], counts: Mapping[str, int]) -> Score:
    cases = sum(counts.values())
    shares = {outcome: count / cases for outcome, count in counts.items()}
    amounts = {name: metric.value for name, metric in metrics.items()}
    return Score(suite, system, headline, metrics[headline], shares, cases, amounts.get(SPREAD), amounts)


def scoreboard_of(results: Sequence[Result]) -> Scoreboard:
    return Scoreboard(
        _score(result.suite.name, result.system, result.suite.kind.headline, result.metrics, result.counts)
        for result in results
        if result.rows
    )


def stored_scores(report: StoredReport) -> list[Score]:
    headlines = {suite.name: suite.kind.headline for suite in report.suites}
    try:
        return [
            _score(
                result["suite"],
                result["system"],
                headlines[result["suite"]],
                {name: Metric(**figures) for name, figures in result["metrics"].items()},
                result["counts"],
            )
            for result in report.data["results"]
            if any(result["counts"].values())
        ]
    except (LookupError, TypeError, AttributeError) as error:
        raise MathgateError(
            f"{report.path}: its results are not whole ({type(error).__name__}: {error}). "
            "Give the .json file that a run wrote."
        ) from None
