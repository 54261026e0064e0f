"""Several baseline runs, folders of them, and their history."""

import random
import re
from itertools import product

import pytest

from mathgate.reports.earlier import read_folder
from mathgate.reports.history import BROKE, FIXED, FLIPS, TOO_NEW, history_of
from mathgate.reports.statistics import detectable_drop, pooled_p_value
from support.runs import number_of, run, statuses


@pytest.fixture
def night(project):
    spec, folder = project.sums(100), project.folder / "nightly"
    folder.mkdir()

    def one(wrong=(), **options):
        options = {"baseline": [str(folder)], "gate": ["no_regression(0.01)"], "save": folder, **options}
        return run(spec, lambda case: number_of(case) not in wrong, **options)

    one.folder = folder
    return one


def test_the_pooled_test_is_the_exact_permutation_test():
    chance = random.Random(0)
    problems = [[chance.randrange(4) for _ in range(3)] for _ in range(7)]
    sums = list(map(sum, product(*problems)))
    assert pooled_p_value(problems) == pytest.approx(sum(total <= sums[0] for total in sums) / len(sums))


def test_repeats_and_pooling_lower_the_detectable_drop():
    once = detectable_drop([(0, 1)] * 100)
    assert detectable_drop([(0, 10)] * 100) < once / 5 and detectable_drop([(0, 1)] * 100, runs=5) < once * 0.7


def test_a_first_run_passes_and_starts_the_series(night):
    first, second = night(), night()
    assert (first.verdict.exit_code, statuses(first)) == (0, ["undecided"]) and "first run" in str(first.verdict)
    assert statuses(second) == ["met"] and first.path.name in " ".join(second.notes)


def test_pooled_runs_find_what_one_cannot(night):
    paths = [str(night().path) for _ in range(5)]
    assert statuses(night({1, 2, 3}, baseline=paths[:1] * 5)) == ["met"]
    assert statuses(night({1, 2, 3}, baseline=paths)) == ["missed"]


def test_a_folder_gives_only_comparable_runs_that_met_their_gates(night):
    good = night()
    others = [night(range(50)), night(max_tokens=5), night(limit=10), night(decide_early=True, gate=["accuracy > 0.1"])]
    night(model=["openai/other"])
    (night.folder / "sums-20260101T000000Z.json").write_text('{"format": 1, "na')
    (night.folder / "settings.json").write_text("{}")
    report = night()
    assert [one.report.path for one in report.baselines["sums", "openai/m"].runs] == [good.path]
    notes = " ".join(report.notes)
    reasons = ["missed a gate", "differs in its max_tokens", "lacks some of the cases", "stopped early"]
    assert all(f"{one.path.name} ({why})" in notes for one, why in zip(others, reasons, strict=True))
    assert "is not a whole mathgate report" in notes and "settings.json" not in notes


def test_changed_settings_fail_once_and_then_start_a_new_series(night):
    assert [night(max_tokens=most).verdict.exit_code for most in (5, 6, 6)] == [0, 10, 0]


@pytest.mark.parametrize("step", [1, 2, 4])
def test_a_slow_slide_is_caught(night, step):
    codes = [night(range(step * number)).verdict.exit_code for number in range(8)]
    # Against the first run alone, it takes seven losses.
    assert codes[:2] == [0, 0] and all(code == 1 for number, code in enumerate(codes) if step * number >= 7)


def test_a_slide_that_no_gate_saw_does_not_become_the_baseline(night):
    for number in range(8):
        night(range(2 * number), gate=[])
    report = night(range(14))
    assert statuses(report) == ["missed"] and "the score has slid" in report.notes[1]


def test_one_broken_run_does_not_widen_the_test(night):
    for wrong in ((), range(70), ()):
        night(wrong, gate=[])
    assert statuses(night(range(8))) == ["missed"]


def test_runs_that_shift_as_a_whole_widen_the_test(night):
    paths = [str(night(range(shift), gate=[]).path) for shift in (4, 12, 0, 10, 2)]
    report = night(range(13), baseline=paths)
    assert statuses(report) == ["met"] and report.comparisons[0].widened_by > 2
    assert statuses(night(range(40), baseline=paths)) == ["missed"]


def test_history_finds_the_move_and_tells_flips_from_breaks(night, project):
    reports = [
        night({90 + number % 2, *(range(10) if number >= 5 else [50]), *([60] if number == 8 else [])}, gate=[])
        for number in range(9)
    ]
    night(limit=10)
    (series,) = history_of(read_folder(night.folder))
    assert [stretch.points[0].run.name for stretch in series.stretches] == [reports[0].path.name, reports[5].path.name]
    fates = {fate: {mover.name for mover in series.with_fate(fate)} for fate in (BROKE, FIXED, FLIPS, TOO_NEW)}
    assert fates == {BROKE: {f"q{n}" for n in range(10)}, FIXED: {"q50"}, FLIPS: {"q90", "q91"}, TOO_NEW: {"q60"}}
    done = project.mathgate("history", "nightly")
    assert done.code == 0 and "It moved at run 6" in done.output and "set aside: has 10 cases" in done.output
    assert 0.9 < float(re.search(r"accuracy >= ([\d.]+)", done.output)[1]) < 0.98
    page = (night.folder / "history.html").read_text()
    assert page.count("<circle") == 10 and "<script" not in page and "http://" not in page


def test_history_keeps_ids_as_text(project):
    spec = project.write("s.yaml", "mathgate: 1\nitems: [{id: '<b>##[error]', question: Why, answer: 1}]")
    for is_right in (True, False, False):
        run(spec, lambda case, is_right=is_right: is_right, save=project.folder / "all")
    done = project.mathgate("history", "all", "-o", "page.html")
    assert "<b># #[error]" in done.output and "&lt;b&gt;##[error]" in (project.folder / "page.html").read_text()
