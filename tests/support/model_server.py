"""A model's server for --serve to start. It answers "What is n + n?", and notes what happens to it in events.txt."""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("port", type=int)
parser.add_argument("name")
parser.add_argument("--off-by", type=int, default=0)
options = parser.parse_args()
ready_at = time.monotonic() + 0.2


def note(*words):
    with Path("events.txt").open("a") as file:
        print(*words, file=file)


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer({"data": []})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        n = int(re.search(r"What is (\d+) \+", body["messages"][-1]["content"])[1])
        note("asked", options.name, n)
        if Path(f"die-at-{n}").exists():
            print("CUDA error: out of memory")
            os._exit(3)
        if Path("hang").exists():
            time.sleep(60)
        self.answer({"choices": [{"message": {"content": f"\\boxed{{{2 * n + options.off_by}}}"}}]})

    def answer(self, data):
        self.send_response(200 if time.monotonic() > ready_at else 503)
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())


earlier = Path("events.txt").read_text() if Path("events.txt").exists() else ""
others = sum(is_alive(int(pid)) for pid in re.findall(r"(?m)^process (\d+)", earlier))
note("started", options.name, f"beside {others}")
# A worker in a session of its own, which a signal to the server's group would miss.
worker = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(120)"], start_new_session=True)
note("process", os.getpid())
note("process", worker.pid)
print("loading the weights")
ThreadingHTTPServer(("127.0.0.1", options.port), Handler).serve_forever()
