"""What a release promises. The files in stored/ were written by releases, and are never to be changed."""

import inspect
import json
import shutil
from pathlib import Path

import click
import pytest

import mathgate
from mathgate import plugin, rewards
from mathgate.cli import main
from mathgate.kinds import KINDS, kind_named
from mathgate.plugin.options import OPTIONS
from mathgate.specs.settings import Settings

STORED = Path(__file__).parent / "stored"


def commands(command, name):
    if isinstance(command, click.Group):
        for child in command.list_commands(click.Context(command)):
            yield from commands(command.get_command(click.Context(command), child), f"{name} {child}")
    elif name != "mathgate run":  # whose options are pytest's, below
        yield f"{name}: {' '.join(word for parameter in command.params for word in parameter.opts)}"


def interface():
    functions = [*(getattr(mathgate, name) for name in mathgate.__all__), rewards.trl_reward, rewards.compute_score]
    for function in functions:
        yield (
            f"{function.__name__}: "
            f"{' '.join(inspect.signature(function).parameters) if inspect.isfunction(function) else 'class'}"
        )
    yield f"fixtures: {' '.join(plugin.__all__)}"
    yield f"pytest: {' '.join(f'--mg-{option.name}' for option in OPTIONS)}"
    yield from commands(main, "mathgate")
    for name, kind in ((name, kind_named(name)) for name in KINDS):
        yield (
            f"{name} spec: {' '.join(key for key in kind.spec_model.model_fields if key not in Settings.model_fields)}"
        )
        yield f"{name} item: {' '.join(kind.item_model.model_fields)}"
        yield f"{name} outcomes: {' '.join(kind.outcomes)}"
        yield f"{name} metrics: {' '.join(kind.measures(kind.spec_model(mathgate=1, repeats=2)))}"


def test_the_public_names_and_options():
    """A line of interface.txt may grow, and lines may be added. Nothing may leave it."""
    assert list(interface()) == (Path(__file__).parent / "interface.txt").read_text().splitlines()


@pytest.fixture(params=sorted(path.name for path in STORED.iterdir()))
def stored(request, project):
    shutil.copytree(STORED / request.param, project.folder, dirs_exist_ok=True)
    return project


def verdicts(records):
    return [(record["suite"], record["id"], record["sample"], record["outcome"]) for record in records]


def test_stored_specs_run_and_stored_reports_open(stored):
    before = verdicts(json.loads(line) for line in (stored.folder / "report.jsonl").read_bytes().splitlines())
    # The release let one row serve both samples of sample.yaml. That was a wrong result: now each needs its own.
    short = stored.pytest("sample.yaml")
    assert (short.code, short.counts) == (10, {"correct": 1, "wrong": 1, "error": 2})
    replies = stored.folder / "replies.jsonl"
    lines = replies.read_bytes().splitlines()
    replies.write_bytes(b"\n".join([*lines, *lines[:2]]))
    rerun, regraded = stored.pytest(".", "--mg-baseline", "report.json"), stored.mathgate("regrade", "report.json")
    assert (rerun.code, regraded.code) == (0, 0)
    assert verdicts(rerun.records) == verdicts(regraded.records) == before
    assert sum(comparison["shared"] for comparison in rerun.report["comparisons"]) == len(before)


def test_a_stored_reply_store_resumes(stored):
    shutil.copytree(stored.folder / "store", stored.folder / "reports/made/.replies")
    done = stored.pytest("made.yaml", "--mg-resume")
    assert done.code == 0 and "Resumed: 2 stored replies" in done.output


def test_stored_cleo_data_opens(stored):
    stored.folder /= "cleo"
    for command in ("validate", "build", "validate"):
        assert stored.mathgate("cleo", command).code == 0
        rows = [
            json.loads(line) for line in (stored.folder / "data/processed/cleo_bench.jsonl").read_bytes().splitlines()
        ]
        assert [row["item_id"] for row in rows] == ["q1_a101", "q2_a102", "q3_a103"]
    assert [row["status"] for row in rows] == ["ok", "needs_manual_review", "non_integral"]
