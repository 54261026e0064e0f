"""Seeded simulations of the code that decides early, pools baselines and suggests thresholds."""

import random
import sys
from collections import deque
from statistics import median

from _gating import ITEMS, chances, drawn, exactly

from mathgate.kinds import kind_named
from mathgate.kinds.base import Case, Suite
from mathgate.reports.betting import interval_after_stopping
from mathgate.reports.gates import decide_gates
from mathgate.reports.history import threshold_for
from mathgate.reports.noise import best_runs, levels_of, noise_between_neighbours, totals_of
from mathgate.reports.pooling import Shared, drop_chance, gains, noise_in
from mathgate.reports.results import Result
from mathgate.reports.statistics import detectable_drop
from mathgate.run.referee import Referee

TRIALS = int(sys.argv[1]) if sys.argv[1:] else 1000
CONCURRENCY = 16
chance = random.Random(1)
KIND = kind_named("answer")
PROBLEMS = [KIND.item_model(id=str(n), question="?", answer="1") for n in range(ITEMS)]
ROSTER = [{"id": item.id, "cluster": item.id, "tags": (), "fields": {}} for item in PROBLEMS]
OUTCOMES = {True: "correct", False: "wrong", None: "unresolved"}


def rows_of(right):
    case = {"suite": "s", "system": "m", "sample": 0}
    return [{**ROSTER[n], **case, "position": n, "outcome": OUTCOMES[one]} for n, one in enumerate(right)]


def early_run(gate, right, before, seed):
    """Of the cases that may be asked, the right ones always come back first."""
    spec = KIND.spec_model(mathgate=1, gates=[gate], decide_early=True, seed=seed)
    suite, rows = Suite("s", "s.yaml", KIND, spec, ["m"], size=ITEMS, roster=ROSTER), rows_of(right)
    referee = Referee([Result(suite, "m", [], ITEMS, before)], CONCURRENCY)
    (contest,) = referee.contests
    unasked, asked = deque(map(int, contest.sizes)), []
    quick, slow = deque(), deque()
    while True:
        while unasked and len(quick) + len(slow) < CONCURRENCY:
            leave = referee.leave_to_ask(Case(suite, PROBLEMS[unasked[0]], "m", 0, 0))
            if not (leave.done() and leave.result()):
                break
            asked.append(unasked.popleft())
            (quick if right[asked[-1]] else slow).append(asked[-1])
        if not (quick or slow):
            whole = decide_gates([Result(suite, "m", rows, ITEMS, before)])[0].status
            return asked, contest.settlements[gate].status != whole
        referee.see(rows[(quick or slow).popleft()])


def decide_early(title, gate, make, make_before=None):
    counts, differing, covered = [], 0, []
    for seed in range(TRIALS):
        right = make()
        asked, differs = early_run(gate, right, make_before and rows_of(make_before()), seed)
        counts.append(len(asked))
        differing += differs
        if seed % 4 == 0 and len(asked) < ITEMS:
            low, high = interval_after_stopping([(bool(right[n]), 1) for n in asked], [1] * ITEMS)
            covered.append(low <= right.count(True) / ITEMS <= high)
    coverage = f"; the interval holds in {sum(covered) / len(covered):.1%}" if len(covered) > TRIALS / 8 else ""
    print(f"  {title}, {gate}: {median(counts):g} requests, {differing / TRIALS:.2%} differ{coverage}", flush=True)


def sound():
    return drawn(chances(0.86), chance)


def lowered(drop):
    """That share of the problems, all of them always solved before, is lost."""
    lost = round(drop * ITEMS)
    return [0.0] * lost + chances(0.86)[lost:]


def shifted(spread, drop=0.0):
    """A run on a server that moves the whole score, by moving the chance of every problem that flips."""
    rates = lowered(drop)
    shift = chance.gauss(0, spread) * ITEMS / rates.count(0.5)
    return drawn([rate + shift if rate == 0.5 else rate for rate in rates], chance)


def varying(runs):
    return [track for track in zip(*runs, strict=True) if any(track) and not all(track)]


def from_folder(runs):
    """Those that a folder would give."""
    if len(runs) < 2:
        return runs
    tracks = varying(runs)
    noise = noise_between_neighbours(tracks, ITEMS)
    return [runs[run] for run in best_runs(levels_of(totals_of(tracks), noise), noise)][-10:]


def shared(earlier, now):
    return [Shared(1, track[-1], track[:-1]) for track in varying([*earlier, now])]


def alarms(runs, drop, spread=0.0):
    found = sum(
        drop_chance(shared(from_folder([shifted(spread) for _ in range(runs)]), shifted(spread, drop))) <= 0.01
        for _ in range(TRIALS * 2)
    )
    return f"{found / TRIALS / 2:.1%}"


def slide_is_caught_at(step):
    """The whole fall, when a gate is first missed."""
    runs = [sound() for _ in range(5)]
    while drop_chance(shared(from_folder(runs), now := shifted(0, fall := step * (len(runs) - 4)))) > 0.01:
        runs.append(now)
    return fall


def stated_drop_is_found(runs, repeats):
    """On 200 problems, with a drop of the stated size that strikes cases at random."""
    rates = [1.0] * 150 + [0.5] * 20 + [0.0] * 30

    def problems(kept):
        def right(rate):
            return sum(chance.random() < rate for _ in range(repeats))

        return [Shared(repeats, right(rate * kept), tuple(right(rate) for _ in range(runs))) for rate in rates]

    noise = noise_in(unchanged := problems(1))
    drop = detectable_drop(gains(unchanged), 0.05, runs, noise and noise.variance)
    return drop_chance(problems(1 - drop / 0.8)) <= 0.05


def threshold_fails(runs, spread):
    failures = 0
    for _ in range(TRIALS // 2):
        earlier = [shifted(spread) for _ in range(runs)]
        tracks = [*varying(earlier), [sum(map(all, zip(*earlier, strict=True)))] * runs]
        noise = noise_between_neighbours(tracks, ITEMS)
        threshold = threshold_for(tracks, best_runs(levels_of(totals_of(tracks), noise), noise), noise, ITEMS)
        failures += sum(sum(shifted(spread)) / ITEMS < threshold for _ in range(10))
    return f"{failures / (TRIALS // 2 * 10):.2%}"


def pooling():
    print("no_regression(0.01) against a folder of 1, 5 and 10 runs")
    for title, drop, spread in [
        ("false alarms", 0, 0),
        ("a drop of 1 point is found", 0.01, 0),
        ("a drop of 1.5 points is found", 0.015, 0),
        ("false alarms, when whole runs shift by 0.5 points", 0, 0.005),
        ("false alarms, when whole runs shift by 1 point", 0, 0.01),
    ]:
        print(f"  {title}: {', '.join(alarms(runs, drop, spread) for runs in (1, 5, 10))}", flush=True)
    for step in (0.001, 0.003):
        falls = [slide_is_caught_at(step) * 100 for _ in range(TRIALS // 10)]
        print(f"  a slide of {step * 100:g} points a run is caught at {median(falls):.1f}, at worst {max(falls):.1f}")
    for runs, repeats in [(1, 1), (1, 8), (5, 1), (5, 8)]:
        found = sum(stated_drop_is_found(runs, repeats) for _ in range(TRIALS // 2)) / (TRIALS // 2)
        print(f"  the drop called detectable with {runs} runs and {repeats} repeats is found: {found:.1%}")
    print("Sound runs that fail the threshold suggested from 3, 10 and 30 runs")
    for spread in (0, 0.005):
        print(f"  whole runs shift by {spread * 100:g} points: {[threshold_fails(n, spread) for n in (3, 10, 30)]}")


def stopping():
    print(f"Deciding early on {ITEMS} items at concurrency {CONCURRENCY}, medians of {TRIALS} trials")
    decide_early("a model at 0.86", "accuracy >= 0.78", sound)
    decide_early("a broken model at 0.30", "accuracy >= 0.78", lambda: drawn(chances(0.3), chance))
    decide_early("nothing changed", "drop <= 0.05", sound, sound)
    decide_early("just met", "accuracy >= 0.78", lambda: drawn(exactly(1029), chance))
    decide_early("one item short", "accuracy >= 0.78", lambda: drawn(exactly(1028), chance))
    decide_early("one ungraded item decides", "accuracy >= 0.78", lambda: [*drawn(exactly(1028), chance)[:-1], None])
    decide_early("a drop of 5 points", "drop <= 0.05", lambda: shifted(0, 0.05), sound)


for part in (pooling, stopping):
    if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
        part()
