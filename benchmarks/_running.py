"""What the benchmarks of running share: a loopback model, and a command's CPU time and memory."""

import asyncio
import json
import os
import re
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import psutil
from aiohttp import web

WORKING = "First we read the problem and name its quantities. Then we combine them, one step at a time. " * 4
USAGE = {"prompt_tokens": 80, "completion_tokens": 90, "total_tokens": 170}


def corpus(name):
    path = Path(os.environ.get("MATHGATE_CORPORA", "absent"), name).resolve()
    if not path.exists():
        print(f"Skipped: {name} is absent. Set MATHGATE_CORPORA to the folder of corpora.")
        sys.exit(0)
    return path


def gsm8k():
    return [json.loads(line) for line in corpus("datasets/gsm8k_test.jsonl").read_bytes().splitlines()]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


class Model:
    """An OpenAI-compatible server in this process, whose own CPU time is therefore not counted.

    Asked to stream, it sends each word by itself, and takes turns among the streams as a batching server does.
    """

    def __init__(self, reply, delay=0.0, host="127.0.0.1"):
        self.reply, self.delay = reply, delay
        self.times, self.streamed = [], 0
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, daemon=True).start()
        self.url = asyncio.run_coroutine_threadsafe(self._start(host), loop).result()

    async def _start(self, host):
        application = web.Application()
        application.router.add_post("/v1/chat/completions", self._handle)
        runner = web.AppRunner(application, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, host, 0, backlog=1024).start()
        return f"http://{host}:{runner.addresses[0][1]}/v1"

    async def _handle(self, request):
        started = time.monotonic()
        body = await request.json()
        await asyncio.sleep(self.delay)
        message = {"role": "assistant", "content": self.reply(body["messages"][-1]["content"])}
        self.times.append((started, time.monotonic()))
        if body.get("stream"):
            self.streamed += 1
            return await _stream(request, message["content"])
        return web.json_response(
            {
                "id": "x",
                "object": "chat.completion",
                "created": 0,
                "model": "m",
                "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
                "usage": USAGE,
            }
        )

    @property
    def options(self):
        return ["--mg-model=openai/m", f"--mg-base-url={self.url}", "--mg-concurrency=64"]

    def request_phase(self):
        return max(end for _, end in self.times) - min(start for start, _ in self.times)


def _event(choices, **more):
    chunk = {"id": "chatcmpl-x", "object": "chat.completion.chunk", "created": 0, "model": "m", "choices": choices}
    return f"data: {json.dumps(chunk | more)}\n\n".encode()


@cache
def _word_event(word):
    return _event([{"index": 0, "delta": {"content": word}, "logprobs": None, "finish_reason": None}])


async def _stream(request, text):
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    for word in re.findall(r"\s*\S+", text):
        await response.write(_word_event(word))
        await asyncio.sleep(0)
    await response.write(_event([{"index": 0, "delta": {}, "finish_reason": "stop"}]))
    await response.write_eof(_event([], usage=USAGE) + b"data: [DONE]\n\n")
    return response


def gsm8k_replies(rows, words=None):
    """Four replies in five are right, in a spelling that every harness reads."""
    answers = {
        row["question"][:60]: row["answer"].rpartition("#### ")[2] if n % 5 else "-1" for n, row in enumerate(rows)
    }
    working = " ".join(islice(cycle(WORKING.split()), words - 2)) if words else WORKING

    def reply(prompt):
        return f"{working}\n#### {answers[prompt.removeprefix('Question: ')[:60]]}"

    return reply


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float
    output: str

    def __str__(self):
        return f"{self.cpu:6.2f} s of CPU, {self.wall:6.2f} s in all, {self.megabytes:5.0f} MB"


def measure(command, folder, env=None, codes=(0,)):
    """CPU time includes the children that the command waited for. Memory is the peak of its whole process tree."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    log = Path(folder, "output.log")
    started, peak = time.monotonic(), 0
    with log.open("w") as file:
        process = psutil.Popen(
            [*map(str, command)], cwd=folder, env=environment | (env or {}), stdout=file, stderr=subprocess.STDOUT
        )
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            try:
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.2)  # looking more often would itself slow the command
    wall, (_, status, usage) = time.monotonic() - started, ended
    if os.waitstatus_to_exitcode(status) not in codes:
        sys.exit(f"{command} failed:\n{log.read_text()[-3000:]}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss * 1024) / 2**20, log.read_text())


def pytest(*arguments):
    return [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]


def peer(program):
    """A peer's command, from the environment named by MATHGATE_PEERS or else from this one."""
    path = Path(os.environ.get("MATHGATE_PEERS", sys.prefix), "bin", program)
    if not path.exists():
        print(f"Skipped: there is no {path}. Install the peers, and set MATHGATE_PEERS to their environment.")
        sys.exit(0)
    return path


def lm_eval_task(folder, max_tokens=256):
    """lm-eval's GSM8K task on the rows of data.jsonl, with no worked examples."""
    task = {
        "task": "local",
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {"test": str(folder / "data.jsonl")}},
        "test_split": "test",
        "output_type": "generate_until",
        "doc_to_text": "Question: {{question}}",
        "doc_to_target": "{{answer}}",
        "generation_kwargs": {"until": ["<|im_end|>"], "do_sample": False, "max_gen_toks": max_tokens},
        "metric_list": [
            {
                "metric": "exact_match",
                "aggregation": "mean",
                "higher_is_better": True,
                "regexes_to_ignore": [",", "(?s).*#### "],
            }
        ],
        "filter_list": [
            {
                "name": "strict-match",
                "filter": [{"function": "regex", "regex_pattern": r"#### (\-?[0-9\.\,]+)"}, {"function": "take_first"}],
            }
        ],
    }
    (folder / "tasks").mkdir(exist_ok=True)
    (folder / "tasks" / "local.yaml").write_text(json.dumps(task))
    return ["--apply_chat_template", "--log_samples", "--output_path", "lm_eval"]


OFFLINE = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
