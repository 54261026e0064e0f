"""GSM8K's test set against an instant loopback model, through mathgate, Inspect AI and lm-eval.

usage: python harnesses.py [ROUNDS] [WORDS]

A reply has 74 words unless WORDS is given. mathgate streams it, a chunk a word, and the peers ask for it whole.
"""

import re
import sys
import tempfile
from itertools import product
from pathlib import Path

from _running import OFFLINE, Model, corpus, gsm8k, gsm8k_replies, lm_eval_task, measure, peer, write_rows

ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 5
WORDS = int(sys.argv[2]) if sys.argv[2:] else None
TARGETS = {"Inspect AI": 15, "lm-eval": 6}
LM_EVAL_SCORE = r"exact_match\|[^|]*\| *([\d.]+)"
INSPECT_TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import Sample, json_dataset
from inspect_ai.scorer import match
from inspect_ai.solver import generate

@task
def local():
    samples = json_dataset("data.jsonl", lambda row: Sample(row["question"], target=row["answer"].split("#### ")[1]))
    return Task(samples, solver=generate(), scorer=match(numeric=True))
"""


def commands(folder, model):
    """Each harness's command, and where it prints its score."""
    ours = [sys.executable, "-m", "mathgate", "run", "gsm8k", "--data", corpus("datasets")]
    ours += [option.replace("--mg-", "--") for option in model.options]
    (folder / "task.py").write_text(INSPECT_TASK)
    server = f"model=m,base_url={model.url}/chat/completions,num_concurrent=64,tokenized_requests=False"
    lm_eval = [peer("lm_eval"), "--model", "local-chat-completions", "--model_args", server, *lm_eval_task(folder)]
    return {
        "mathgate": (ours, r"accuracy (\S+)"),
        "unstreamed": ([*ours, "--no-stream"], r"accuracy (\S+)"),
        "Inspect AI": (
            [
                peer("inspect"),
                "eval",
                "task.py",
                "--model",
                "openai-api/local/m",
                "--model-base-url",
                model.url,
                "--max-connections",
                64,
                "--display",
                "plain",
            ],
            r"\naccuracy +(\S+)",
        ),
        "lm-eval": (
            [*lm_eval, "--tasks", folder / "tasks" / "local.yaml"],
            LM_EVAL_SCORE,
        ),
    }


if __name__ == "__main__":
    rows = gsm8k()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_rows(folder / "data.jsonl", rows)
        harnesses = commands(folder, Model(gsm8k_replies(rows, WORDS)))
        env = {"LOCAL_API_KEY": "none", **OFFLINE}
        # Taken in turn, so that a busy spell falls on each alike. The first round pays for compiling, and is dropped.
        _, *rounds = [
            {name: measure(command, folder, env) for name, (command, _) in harnesses.items()} for _ in range(ROUNDS + 1)
        ]
        for name, (_, score) in harnesses.items():
            cost = sorted((one[name] for one in rounds), key=lambda cost: cost.cpu)[ROUNDS // 2]
            print(f"{name:11}{cost}; score {re.search(score, cost.output)[1]}")
        for name, ours in product(TARGETS, ("mathgate", "unstreamed")):
            ratios = sorted(one[name].cpu / one[ours].cpu for one in rounds)
            memory = min(one[name].megabytes / one[ours].megabytes for one in rounds)
            print(
                f"{name} takes {ratios[ROUNDS // 2]:.1f} times the CPU of {ours}, "
                f"from {ratios[0]:.1f} to {ratios[-1]:.1f} (target: at least {TARGETS[name]}), "
                f"and at least {memory:.1f} times the memory (target: above 1)"
            )
