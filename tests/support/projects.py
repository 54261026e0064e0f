"""A user's folder, in which real pytest and mathgate processes run."""

import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Done:
    code: int
    output: str
    paths: list[Path]
    """The JSON reports that this command wrote."""

    @property
    def path(self):
        assert len(self.paths) == 1, self.output
        return self.paths[0]

    @property
    def report(self):
        return json.loads(self.path.read_text(encoding="utf-8"))

    @property
    def records(self):
        return [json.loads(line) for line in self.path.with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()]

    @property
    def markdown(self):
        return self.path.with_suffix(".md").read_text(encoding="utf-8")

    @property
    def outcomes(self):
        return {record["id"]: record["outcome"] for record in self.records}

    @property
    def counts(self):
        return {outcome: count for outcome, count in self.report["results"][0]["counts"].items() if count}

    @property
    def gates(self):
        return [gate["status"] for gate in self.report["gates"]]

    def metric(self, name, result=0):
        return self.report["results"][result]["metrics"][name]["value"]


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
        self.env = {name: value for name, value in self.env.items() if not name.startswith("PYTEST_")}
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # compiling anew would take most of each test's time
        self.env |= {"COLUMNS": "200", "PYTHONUTF8": "1"}
        self.env["PYTEST_ADDOPTS"] = "-p no:anyio -p no:platformdirs"  # unused, and a tenth of each start

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def rows(self, name, rows):
        return self.write(name, "".join(json.dumps(row) + "\n" for row in rows))

    def sums(self, count, settings="", name="sums"):
        """A spec whose item qN asks for N + N."""
        items = "".join(
            f"  - {{id: q{n}, question: 'What is {n} + {n}?', answer: {2 * n}, tags: [{'odd' if n % 2 else 'even'}]}}\n"
            for n in range(count)
        )
        return self.write(f"specs/{name}.yaml", f"mathgate: 1\n{textwrap.dedent(settings)}\nitems:\n{items}")

    def replay(self, count, wrong=(), name="replies.jsonl", samples=1):
        """Options that replay answers to `sums`."""
        self.rows(
            name, [{"id": f"q{n}", "response": f"\\boxed{{{2 * n + (n in wrong)}}}"} for n in range(count)] * samples
        )
        return ["--mg-model", f"replay/{name}"]

    def start(self, module, *arguments, **options):
        command = [sys.executable, "-m", module, *map(str, arguments)]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, cwd=self.folder, env=self.env, encoding="utf-8", **pipes, **options)

    def _reports(self):
        return set(self.folder.rglob("*-20??????T??????Z.json"))

    def _run(self, module, arguments, options):
        before = self._reports()
        with self.start(module, *arguments, **options) as process:
            try:
                output = process.communicate(timeout=300)[0]
            finally:
                process.kill()
        assert "INTERNALERROR" not in output, output
        print(output)
        return Done(process.returncode, output, sorted(self._reports() - before))

    def pytest(self, *arguments, **options):
        return self._run("pytest", arguments, options)

    def mathgate(self, *arguments, **options):
        return self._run("mathgate", arguments, options)
