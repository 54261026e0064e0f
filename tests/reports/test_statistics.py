from itertools import combinations
from unittest import mock

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from mathgate.kinds.measures import quantile
from mathgate.kinds.sampling import pass_all, pass_at
from mathgate.reports import statistics

CLUSTERS = st.lists(st.lists(st.integers(0, 1), min_size=1, max_size=6), min_size=3, max_size=30)


@given(st.integers(1, 2000), st.floats(0, 1))
def test_single_samples_get_wilsons_interval(size, share):
    right = round(share * size)
    ours = statistics.rate_interval([(1, 1)] * right + [(0, 1)] * (size - right))
    assert ours == pytest.approx(proportion_confint(right, size, method="wilson"), abs=1e-12)


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 23, 200, 201, 10**5])
def test_t_quantile(freedom):
    assert statistics.t_quantile(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-7)


@given(CLUSTERS)
def test_clustered_variance(problems):
    scores, groups = zip(*((score, n) for n, problem in enumerate(problems) for score in problem), strict=True)
    fit = sm.OLS(np.array(scores, float), np.ones(len(scores))).fit(
        cov_type="cluster", cov_kwds={"groups": np.array(groups)}
    )
    ours = statistics.clustered_variance([(sum(problem), len(problem)) for problem in problems])
    assert ours == pytest.approx(fit.cov_params()[0, 0], abs=1e-12)


def test_identical_repeats_add_no_certainty():
    assert statistics.rate_interval([(5, 5)] * 6 + [(0, 5)] * 2) == pytest.approx(
        proportion_confint(6, 8, method="wilson")
    )


def test_a_large_paired_interval_is_the_t_interval():
    changes = [1] * 300 + [-1] * 400 + [0] * 3000
    theirs = stats.ttest_1samp(changes, 0).confidence_interval()
    assert statistics.difference_interval([(change, 1) for change in changes]) == pytest.approx(theirs, abs=2e-5)


@given(st.integers(0, 3000), st.integers(1, 3000))
def test_single_samples_get_mcnemars_exact_test(gains, losses):
    ours = statistics.drop_p_value([1] * gains + [-1] * losses + [0] * 5)
    assert ours == pytest.approx(
        stats.binomtest(gains, gains + losses, alternative="less").pvalue, rel=1e-7, abs=1e-300
    )
    if gains < losses:
        assert min(1, 2 * ours) == pytest.approx(mcnemar([[5, losses], [gains, 0]]).pvalue, rel=1e-7, abs=1e-300)


@given(st.lists(st.integers(-5, 5), min_size=2, max_size=10))
def test_repeats_get_the_exact_permutation_test(changes):
    theirs = stats.permutation_test([changes], np.sum, permutation_type="samples", alternative="less")
    assert statistics.drop_p_value(changes) == pytest.approx(theirs.pvalue)


def test_the_approximation_for_huge_runs_is_close_to_the_exact_test(monkeypatch):
    changes = [1] * 200 + [-1] * 230 + [2] * 90 + [-2] * 100
    exact = statistics.drop_p_value(changes)
    monkeypatch.setattr(statistics, "_MOST_EXACT_WORK", 0)
    assert 0 < abs(statistics.drop_p_value(changes) - exact) < 1e-3


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm(p_values):
    with mock.patch("gc.collect"):  # statsmodels calls it each time, which takes most of a second here
        expected = multipletests(p_values, method="holm")[1]
    assert statistics.holm(p_values) == pytest.approx(expected)


@pytest.mark.parametrize(("size", "each_way"), [(200, 0), (200, 10), (1319, 60)])
def test_the_detectable_drop_is_found_about_four_times_in_five(size, each_way):
    drop = statistics.detectable_drop([(1, 1), (-1, 1)] * each_way + [(0, 1)] * (size - 2 * each_way))
    gain, loss = each_way / size, each_way / size + drop
    changed = np.arange(size + 1)
    most_gains = stats.binom.ppf(0.05, changed, 0.5) - 1
    power = stats.binom.pmf(changed, size, gain + loss) @ stats.binom.cdf(most_gains, changed, gain / (gain + loss))
    assert 0.78 < power < 0.92


@given(st.lists(st.booleans(), min_size=1, max_size=9), st.integers(1, 9))
def test_pass_at_k_and_pass_all_k(rights, k):
    k = min(k, len(rights))
    rows = [{"outcome": "correct" if right else "wrong"} for right in rights]
    draws = stats.hypergeom(len(rights), sum(rights), k)
    assert (pass_at(k).score(rows), pass_all(k).score(rows)) == pytest.approx((draws.sf(0), draws.pmf(k)))
    assert pass_at(k).score(rows) == pytest.approx(np.mean([any(some) for some in combinations(rights, k)]))


@given(st.lists(st.floats(0, 1000), min_size=1), st.floats(0, 1))
def test_quantile(values, share):
    assert quantile(share)(values) == pytest.approx(np.quantile(values, share), abs=1e-9)
