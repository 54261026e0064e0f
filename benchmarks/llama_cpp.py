"""GSM8K with 5 shots on llama.cpp's server, through mathgate and through lm-eval, and each item on which they differ.

usage: python llama_cpp.py MODEL.gguf [ITEMS] [FOLDER], with llama-server on PATH. FOLDER keeps the outputs.
"""

import json
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from _running import OFFLINE, corpus, measure, peer

from mathgate import verify

TASK = """
include: {own}
task: local
dataset_path: json
dataset_name: null
dataset_kwargs: {{data_files: {{test: {test}, train: {train}}}}}
fewshot_config: {{sampler: first_n}}
"""


def write_task(folder):
    """lm-eval's own GSM8K task, on local files. Its examples are the first five too, where it would draw them."""
    own = next(peer("lm_eval").parents[1].glob("lib/*/site-packages/lm_eval/tasks/gsm8k/gsm8k.yaml"))
    files = {"test": corpus("datasets/gsm8k_test.jsonl"), "train": corpus("benchmarks/gsm8k_train.jsonl")}
    (folder / "local.yaml").write_text(TASK.format(own=own, **files))


def run_both(model, items, folder):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
    url = f"http://127.0.0.1:{port}/v1"
    ours = [sys.executable, "-m", "mathgate", "run", "gsm8k", "--api", "completions", "--shots", 5, "--limit", items]
    ours += ["--model", "openai/m", "--base-url", url, "--wait", 120, "--concurrency", 1, "--data", corpus(".")]
    server = f"model=m,base_url={url}/completions,tokenizer_backend=none,tokenized_requests=False"
    theirs = [peer("lm_eval"), "--model", "local-completions", "--model_args", server, "--tasks", "local.yaml"]
    theirs += ["--limit", items, "--log_samples", "--output_path", "lm_eval"]
    # With one slot, a reply does not depend on which others share its batch.
    command = ["llama-server", "-m", model, "--port", str(port), "--threads", "1", "--parallel", "1"]
    with (folder / "server.log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            measure(ours, folder)
            measure(theirs, folder, OFFLINE)
        finally:
            process.terminate()


def rows_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def compare(folder):
    records = {int(record["id"]) - 1: record for record in rows_of(max(folder.glob("reports/gsm8k/*.jsonl")))}
    samples = rows_of(max(folder.glob("lm_eval/*/samples_*.jsonl")))
    print(f"mathgate: {sum(record['outcome'] == 'correct' for record in records.values())} of {len(records)} right")
    for name in ("strict-match", "flexible-extract"):
        scored = [(sample, records[sample["doc_id"]]) for sample in samples if sample["filter"] == name]
        print(f"lm-eval, {name}: {sum(sample['exact_match'] for sample, _ in scored):.0f} of {len(scored)} right")
        for sample, record in scored:
            if differ(sample, record):
                print(f"  {record['id']}: lm-eval read {sample['filtered_resps'][0]!r}", end="; ")
                print(f"mathgate {record['answer']!r} ({record['outcome']}). It ends {record['response'][-60:]!r}")
    unlike = [record["id"] for sample, record in scored if not is_same(sample, record)]
    print(f"The server gave both the same reply on {len(scored) - len(unlike)}; it did not on: {' '.join(unlike)}")


def differ(sample, record):
    """In the verdict, or in the answer that they read: a weak model is nearly always wrong by both."""
    theirs, ours = sample["filtered_resps"][0], record["answer"]
    if bool(sample["exact_match"]) != (record["outcome"] == "correct"):
        return True
    if theirs == "[invalid]" or ours is None:
        return theirs != "[invalid]" or ours is not None
    return not verify(theirs.rstrip("."), ours)


def is_same(sample, record):
    return sample["resps"][0][0].strip() == record["response"].strip()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        kept = Path(sys.argv[3] if sys.argv[3:] else temporary).resolve()
        kept.mkdir(exist_ok=True)
        write_task(kept)
        run_both(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 100, kept)
        compare(kept)
