"""The metric in the real lm-eval. Run by `tox -e harnesses`."""

import json

import pytest

from support.harnesses import OFFLINE, lm_eval_command, scripted, write_problems

METRIC = """metric_list:
  - metric: !function mathgate.harnesses.lm_eval.mathgate
    aggregation: mean
    higher_is_better: true
"""
RESULTS = (
    "process_results: !function mathgate.harnesses.lm_eval.process_results\n"
    "metric_list: [{metric: mathgate, aggregation: mean, higher_is_better: true}]"
)


@pytest.mark.parametrize(("lines", "score"), [(METRIC, 3 / 4), (f"{METRIC}    tolerance: 0.3", 1), (RESULTS, 3 / 4)])
def test_in_a_task(project, serve, lines, score):
    write_problems(project.folder)
    project.env |= OFFLINE
    with project.start("lm_eval", *lm_eval_command(project.folder, serve(scripted()), lines)) as process:
        output = process.communicate(timeout=300)[0]
    assert process.returncode == 0, output
    results = json.loads(next(project.folder.glob("out/*/results_*.json")).read_text())["results"]["local"]
    assert (results["mathgate,none"], results["mathgate_unresolved,none"]) == (score, 0)
    graded = project.mathgate("grade", next(project.folder.glob("out/*/samples_*.jsonl")))
    assert graded.path.parent.name == "local" and f"mathgate has {score * 4:.0f} of 4 correct" in graded.output
