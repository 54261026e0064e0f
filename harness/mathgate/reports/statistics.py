"""Intervals and paired tests. A cluster is all the cases of one problem, which are not independent."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from statistics import NormalDist, fmean, pvariance

Cluster = tuple[float, int]
"""The sum of a problem's scores, and their number."""
Interval = tuple[float, float]

_Z = NormalDist().inv_cdf(0.975)
_POWER = 0.8
_MOST_EXACT_WORK = 4_000_000


@lru_cache(maxsize=256)
def t_quantile(freedom: int) -> float:
    """The 97.5th percentile of Student's t. Its central area is an incomplete beta function, which is inverted."""
    import mpmath  # slow to import, and most runs need no quantile

    # Its own context, since the precision of mpmath's global one is shared with other threads.
    context = mpmath.MPContext()

    def excess(t: float) -> float:
        return float(context.betainc(0.5, freedom / 2, 0, t * t / (freedom + t * t), regularized=True)) - 0.95

    return float(context.findroot(excess, (_Z, _Z + 0.1), tol=1e-20))


def t_tail(size: float, freedom: float) -> float:
    """The chance that Student's t is at least this."""
    import mpmath

    share = freedom / (freedom + size * size)
    tail = float(mpmath.MPContext().betainc(freedom / 2, 0.5, 0, share, regularized=True)) / 2
    return tail if size > 0 else 1 - tail


def wilson(rate: float, size: float) -> Interval:
    spread = _Z * _Z / size
    centre = (rate + spread / 2) / (1 + spread)
    half = _Z * math.sqrt(rate * (1 - rate) / size + spread / (4 * size)) / (1 + spread)
    return 0.0 if rate == 0 else max(0.0, centre - half), 1.0 if rate == 1 else min(1.0, centre + half)


def clustered_variance(clusters: Sequence[Cluster]) -> float:
    """The cluster-robust variance of the mean score."""
    cases = sum(size for _, size in clusters)
    mean = sum(total for total, _ in clusters) / cases
    scatter = sum((total - size * mean) ** 2 for total, size in clusters)
    return scatter / cases**2 * len(clusters) / (len(clusters) - 1)


def rate_interval(clusters: Sequence[Cluster]) -> Interval:
    """Wilson's 95% interval. Repeats count as the independent cases that they are worth (Korn and Graubard)."""
    cases = sum(size for _, size in clusters)
    rate = sum(total for total, _ in clusters) / cases
    if len(clusters) == 1 or rate in (0, 1) or all(size == 1 and total in (0, 1) for total, size in clusters):
        return wilson(rate, len(clusters))
    # The scatter of a few problems is often too small by chance, so it gets that of half a problem more.
    variance = clustered_variance(clusters) + (0.5 / len(clusters)) ** 2
    worth = rate * (1 - rate) / variance * (_Z / t_quantile(len(clusters) - 1)) ** 2
    least = cases**2 / sum(size**2 for _, size in clusters)  # what they would be worth if repeats never differed
    most = cases if cases > len(clusters) else math.inf  # scores between 0 and 1 already sum up several samples
    return wilson(rate, min(most, max(worth, least)))


def difference_interval(clusters: Sequence[Cluster]) -> Interval:
    """A 95% interval for a mean of paired differences."""
    if len(clusters) < 2:
        return -1.0, 1.0
    cases = sum(size for _, size in clusters)
    mean = sum(total for total, _ in clusters) / cases
    # One more case's worth of disagreement, after Agresti and Min: two runs that agree are not certainly alike.
    half = t_quantile(len(clusters) - 1) * math.sqrt(clustered_variance(clusters) + 1 / cases**2)
    return max(-1.0, mean - half), min(1.0, mean + half)


def drop_p_value(differences: Sequence[int]) -> float:
    """One-sided: the chance of so low a sum if each problem's difference were as likely to have the other sign.

    With one sample a problem, this is McNemar's exact test.
    """
    sizes = Counter(abs(difference) for difference in differences if difference)
    gained = sum(difference for difference in differences if difference > 0)
    if len(sizes) > 1 and gained * sizes.total() > _MOST_EXACT_WORK:
        step = math.gcd(*sizes)
        return NormalDist().cdf((sum(differences) + step) / math.sqrt(sum(d * d for d in differences)))
    return _chance_of_gaining(gained, sizes)


def _chance_of_gaining(gained: int, sizes: Counter[int]) -> float:
    """At most this much, when each difference of these sizes is as likely a gain as a loss."""
    chances = {0: 1.0}  # of each sum of the differences that came out positive
    for size, count in sizes.items():
        weights = [_coin_chance(count, heads) for heads in range(min(count, gained // size) + 1)]
        combined: dict[int, float] = {}
        for total, chance in chances.items():
            for heads, weight in enumerate(weights[: (gained - total) // size + 1]):
                combined[total + heads * size] = combined.get(total + heads * size, 0.0) + chance * weight
        chances = combined
    return min(1.0, math.fsum(chances.values()))


def pooled_p_value(problems: Sequence[Sequence[int]]) -> float:
    """One-sided: the chance of so low a sum of each problem's first result, if it were any one of its results."""
    varying = [[result - min(results) for result in results] for results in problems if len(set(results)) > 1]
    total = sum(results[0] for results in varying)
    if total * sum(len(set(results)) for results in varying) > _MOST_EXACT_WORK:
        expected, spread = sum(map(fmean, varying)), math.sqrt(sum(pvariance(one) for one in varying))
        return NormalDist(expected, spread).cdf(total + 0.5)
    return _chance_of_drawing(total, varying)


def _chance_of_drawing(total: int, problems: Sequence[Sequence[int]]) -> float:
    """At most this much, in one result from each problem."""
    chances = [1.0] + [0.0] * total  # of each sum
    for results in problems:
        combined = [0.0] * len(chances)
        for result, count in Counter(results).items():
            share = count / len(results)
            combined[result:] = [so_far + share * chance for so_far, chance in zip(combined[result:], chances)]  # noqa: B905
        chances = combined
    return min(1.0, math.fsum(chances))


def _coin_chance(tosses: int, heads: int) -> float:
    if tosses <= 1000:
        return float(math.comb(tosses, heads) / 2**tosses)
    ways = math.lgamma(tosses + 1) - math.lgamma(heads + 1) - math.lgamma(tosses - heads + 1)
    return math.exp(ways - tosses * math.log(2))


def holm(p_values: Sequence[float]) -> list[float]:
    """p-values adjusted so that the chance of any false alarm among them stays at the stated rate."""
    adjusted, floor = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = floor = max(floor, min(1.0, p_values[index] * (len(p_values) - rank)))
    return adjusted


def detectable_drop(
    clusters: Sequence[Cluster], alpha: float = 0.05, runs: int = 1, variance: float | None = None
) -> float | None:
    """The smallest true drop that the one-sided test finds four times in five, or None if these are too few for any.

    `clusters` are the problems' gains over the mean of some `runs`, whose totals have this `variance`. Where that is
    not known, the noise is the disagreement that the gains show both ways. The drop comes on top of it, as cases
    lost at random. Counted in cases: drop = z(alpha) sqrt(noise + seen / runs) + z(power) sqrt(noise + drop) + step,
    where `seen` is the sum of the squares of the problems' losses, which the test takes for noise too.
    """
    cases, problems = sum(size for _, size in clusters), len(clusters)
    if (runs + 1) ** -problems > alpha:
        return None
    noise = _both_ways(clusters) if variance is None else variance * (1 + 1 / runs)
    z_alpha, z_power = NormalDist().inv_cdf(1 - alpha), NormalDist().inv_cdf(_POWER)
    drop = step = math.sqrt(cases / problems)  # for the test's coarseness
    for _ in range(100):
        seen = drop + drop**2 * (1 / problems - 1 / cases)
        drop = z_alpha * math.sqrt(noise + seen / runs) + z_power * math.sqrt(noise + drop) + step
    return drop / cases if drop <= cases else None


def _both_ways(clusters: Sequence[Cluster]) -> float:
    losses = sum(total**2 for total, _ in clusters if total < 0)
    gains = sum(total**2 for total, _ in clusters if total > 0)
    # With repeats a few problems make most of each sum, so the smaller one is often too small by chance.
    return 2 * (min(losses, gains) if all(size == 1 for _, size in clusters) else math.sqrt(losses * gains))
