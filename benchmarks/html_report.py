"""How long Chromium takes to open the HTML report of 10,000 cases with real worked solutions, beside an empty page."""

import json
import shutil
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from _running import corpus, measure, pytest, write_rows
from playwright.sync_api import sync_playwright

solutions = [json.loads(line) for line in corpus("steps/processbench_math.jsonl").read_bytes().splitlines()]
rows = [
    {"id": n, "question": one["problem"], "answer": 1, "response": "\n\n".join(one["steps"])}
    for n, one in enumerate(islice(cycle(solutions), 10_000))
]


def seconds(action):
    started = time.monotonic()
    action()
    return time.monotonic() - started


def opened(page, url, selector):
    page.goto(url)
    page.wait_for_selector(selector)


with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
    folder = Path(name)
    write_rows(folder / "data.jsonl", rows)
    measure(pytest("data.jsonl", "--mg-model=replay/data.jsonl", "--mg-gate=accuracy>=0"), folder)
    report = next(folder.glob("reports/data/*.html"))
    (folder / "empty.html").write_text("<h1>Empty</h1>")
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    empty = seconds(lambda: opened(page, (folder / "empty.html").as_uri(), "h1"))
    ours = seconds(lambda: opened(page, report.as_uri(), "#case h3"))
    search = seconds(lambda: (page.fill("#search", "triangle"), page.wait_for_selector("#clear")))
    found = page.inner_text("#count")
    page.goto("about:blank")
    last = seconds(lambda: opened(page, f"{report.as_uri()}#id=9999", "#case h3"))
    print(
        f"{report.stat().st_size / 1e6:.0f} MB opens in {ours:.2f} s (target: about 1); an empty page in {empty:.2f} s"
    )
    print(f"A link to the last case opens in {last:.2f} s. The first search takes {search:.2f} s, and finds {found}")
