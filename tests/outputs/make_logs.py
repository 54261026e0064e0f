"""Writes the files in logs/ with the real lm-eval, Inspect and lighteval, on four problems and a scripted model.

usage: python make_logs.py PEERS LIGHTEVAL   (the folders of two environments, since the tools' needs conflict)

lighteval 0.13 needs litellm 1.80 and xxhash 3.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.harnesses import OFFLINE, lm_eval_command, scripted, write_problems
from support.servers import Server

LOGS = Path(__file__).with_name("logs")
INSPECT = """
from inspect_ai import Task, task
from inspect_ai.dataset import Sample, json_dataset
from inspect_ai.scorer import match

@task
def local():
    rows = json_dataset("data.jsonl", lambda row: Sample(row["question"], target=row["answer"].split("#### ")[1]))
    return Task(rows, scorer=match(numeric=True), epochs=2)
"""
LIGHTEVAL_TASK = """
from lighteval.metrics.metrics import Metrics
from lighteval.tasks.lighteval_task import LightevalTaskConfig
from lighteval.tasks.requests import Doc

def prompt(line, task_name=None):
    return Doc(f"Question: {line['question']}\\nAnswer:", [" " + line["answer"]], 0, task_name=task_name)

TASKS_TABLE = [
    LightevalTaskConfig(
        name="local", prompt_function=prompt, hf_repo="rows", hf_subset="default", evaluation_splits=["test"],
        generation_size=256, metrics=[Metrics.expr_gold_metric], stop_sequence=["Question:"],
    )
]
"""
# Its own tasks are left out, since some download data as they are imported.
LIGHTEVAL = """
import nltk
nltk.download = print
from lighteval.tasks.registry import Registry
Registry._load_from_files = Registry._load_from_subdirs = staticmethod(lambda *_: {})
from lighteval.__main__ import app
app()
"""


def run(command):
    subprocess.run([*map(str, command)], env=os.environ | OFFLINE, check=True)


def keep(pattern, name):
    shutil.copy(next(Path().glob(pattern)), LOGS / name)


peers, lighteval = (Path(folder, "bin").absolute() for folder in sys.argv[1:3])
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    write_problems(Path())

    Path("rows").mkdir()
    shutil.copy("data.jsonl", "rows/test.jsonl")
    Path("custom.py").write_text(LIGHTEVAL_TASK)
    model = f"model_name=openai/m,base_url={Server(scripted()).url},api_key=none,max_model_length=4096"
    options = ["--custom-tasks", "custom.py", "--save-details", "--output-dir", "light"]
    run([lighteval / "python", "-c", LIGHTEVAL, "endpoint", "litellm", model, "local|0", *options])
    keep("light/details/**/*.parquet", "lighteval.parquet")

    regex = {"function": "regex", "regex_pattern": r"#### (\-?[0-9\.]+)"}
    filters = [
        {"name": "strict-match", "filter": [regex, {"function": "take_first"}]},
        {"name": "maj@2", "filter": [regex, {"function": "majority_vote"}, {"function": "take_first"}]},
    ]
    task = f"repeats: 2\nfilter_list: {json.dumps(filters)}\n"
    task += "metric_list: [{metric: exact_match, aggregation: mean, regexes_to_ignore: ['(?s).*#### ']}]"
    run([peers / "lm_eval", *lm_eval_command(Path(), Server(scripted()), task)])
    keep("out/**/samples_*.jsonl", "lm_eval_repeats.jsonl")

    Path("task.py").write_text(INSPECT)
    model = ["--model", "openai-api/local/m", "--model-base-url", Server(scripted()).url, "--max-samples", 1]
    run([peers / "inspect", "eval", "task.py", *model, "--display", "none"])
    keep("logs/*.eval", "inspect_epochs.eval")
