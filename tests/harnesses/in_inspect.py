"""The scorer in the real Inspect. Run by `tox -e harnesses`."""

import json

from support.harnesses import OFFLINE, scripted, write_problems

TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import Sample, json_dataset
from inspect_ai.scorer import match
{imports}

@task
def local():
    rows = json_dataset("data.jsonl", lambda row: Sample(row["question"], target=["-1", row["answer"]]))
    return Task(rows, scorer={scorer}, epochs=2)
"""


def inspect(project, *arguments):
    project.env |= OFFLINE
    with project.start("inspect_ai._cli.main", *arguments, "--display", "none") as process:
        output = process.communicate(timeout=300)[0]
    assert process.returncode == 0, output
    return json.loads(next(project.folder.glob("logs/*.json")).read_text())


def evaluated(project, server, imports, scorer):
    write_problems(project.folder)
    project.write("task.py", TASK.format(imports=imports, scorer=scorer))
    model = ["--model", "openai-api/local/m", "--model-base-url", server.url, "--max-samples", 1]
    return inspect(project, "eval", "task.py", *model, "--log-format", "json")


def metrics(log):
    scores = [score for score in log["results"]["scores"] if score["scorer"].endswith("verifier")]
    return {name.rpartition("/")[2]: one["value"] for score in scores for name, one in score["metrics"].items()}


def test_in_a_task(project, serve):
    log = evaluated(project, serve(scripted()), "from mathgate.harnesses.inspect_ai import verifier", "verifier()")
    assert (metrics(log)["accuracy"], metrics(log)["unresolved_rate"]) == (5 / 8, 0)
    (cut,) = (sample["scores"]["verifier"] for sample in log["samples"] if (sample["id"], sample["epoch"]) == (3, 2))
    assert (cut["value"], cut["metadata"]) == ("N", {"outcome": "truncated"})
    assert "differs from mathgate on 0" in project.mathgate("grade", next(project.folder.glob("logs/*.json"))).output


def test_on_an_earlier_log_by_name_with_an_option(project, serve):
    evaluated(project, serve(scripted()), "", "match()")
    options = ["--scorer", "mathgate/verifier", "-S", "tolerance=0.05", "--action", "overwrite", "--overwrite"]
    log = inspect(project, "score", next(project.folder.glob("logs/*.json")), *options)
    assert metrics(log)["accuracy"] == 6 / 8  # 41 now passes for 42
