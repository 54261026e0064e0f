"""`mathgate run --decide-early` against a loopback server: the requests that it receives, and the verdicts."""

import asyncio
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from _gating import ITEMS, chances, drawn, exactly
from _running import Model, write_rows
from aiohttp import web

TRIALS = int(sys.argv[1]) if sys.argv[1:] else 15
chance = random.Random(1)


class SlowWhenWrong(Model):
    """Counts requests as they arrive, so that those in flight count too."""

    right, requests = (), 0

    async def _handle(self, request):
        self.requests += 1
        number = int(re.search(r"What is (\d+) \+", (await request.json())["messages"][-1]["content"])[1])
        await asyncio.sleep(0.005 if self.right[number] else 0.05)
        message = {"content": f"\\boxed{{{2 * number + (not self.right[number])}}}"}
        return web.json_response({"choices": [{"message": message, "finish_reason": "stop"}]})


def run(right, *options):
    model.right, model.requests = right, 0
    command = [sys.executable, "-m", "mathgate", "run", "sums.jsonl", "--model=openai/m", f"--base-url={model.url}"]
    done = subprocess.run([*command, "--concurrency=16", *options], cwd=folder, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stdout[-3000:] + done.stderr)
    return done.returncode


def measure(title, gate, rates, is_met, *options):
    requests, differing = [], 0
    for seed in range(TRIALS):
        right = drawn(rates, chance)
        code = run(right, "--decide-early", f"--gate={gate}", f"--seed={seed}", *options)
        requests.append(model.requests)
        differing += (code == 0) != is_met(sum(right) / ITEMS)
    print(
        f"{title}, {gate}: a median of {median(requests):g} requests ({min(requests)} to {max(requests)}); "
        f"{differing} of {TRIALS} verdicts differ from the whole run's",
        flush=True,
    )


with tempfile.TemporaryDirectory() as name:
    folder, model = Path(name), SlowWhenWrong(None)
    write_rows(folder / "sums.jsonl", [{"question": f"What is {n} + {n}?", "answer": 2 * n} for n in range(ITEMS)])
    run(drawn(chances(0.86), chance), "--measure", "--report-dir=before")
    report = json.loads(next(folder.glob("before/*/*.json")).read_text(encoding="utf-8"))
    before = report["results"][0]["metrics"]["accuracy"]["value"]
    measure("A model at 0.86", "accuracy >= 0.78", chances(0.86), lambda score: score >= 0.78)
    measure("A broken model at 0.30", "accuracy >= 0.78", chances(0.3), lambda score: score >= 0.78)
    measure("Nothing changed", "drop <= 0.05", chances(0.86), lambda score: before - score <= 0.05, "--baseline=before")
    measure("One item short", "accuracy >= 0.78", exactly(1028), lambda score: score >= 0.78)
