"""The table, the Markdown report and overrides, on runs that are graded in this process."""

import csv
import io
import json
import math
import re

import cmarkgfm
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from cmarkgfm.cmark import Options

from mathgate.cli import main
from mathgate.kinds import kind_named
from mathgate.kinds.base import Case, Suite
from mathgate.kinds.records import record_of
from mathgate.reports import markdown
from mathgate.reports.statistics import wilson
from mathgate.reports.summary import summary_lines
from mathgate.run.again import written_again

REPLIES = {"+": r"\boxed{1}", "-": r"\boxed{\frac{1}{2}}", "0": ""}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Takes marks by suite and model, such as "++-0", or else replies. Every gold is 1."""
    monkeypatch.chdir(tmp_path)

    def make(marks, **settings):
        kind, suites, records, planned = kind_named("answer"), [], [], {}
        for name, models in marks.items():
            spec = kind.spec_model(mathgate=1, measure=True, **settings)
            suites.append(suite := Suite(name, f"{name}.yaml", kind, spec, list(models)))
            for model, replies in models.items():
                planned[name, model] = len(replies)
                for n, reply in enumerate(replies):
                    item = kind.item_model(id=f"q{n // spec.repeats}", question="?", answer="1")
                    reply = reply if isinstance(reply, dict) else {"response": REPLIES.get(reply, reply)}
                    records.append(record_of(Case(suite, item, model, n % spec.repeats, suite.size), reply))
                    suite.size += 1
        report, paths = written_again(suites, records, planned, {"started": "2026-01-01T00:00:00"}, {})
        return report, paths[-1]

    return make


def mathgate(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def on_github(path):
    text = path.with_suffix(".md").read_text(encoding="utf-8")
    return BeautifulSoup(cmarkgfm.github_flavored_markdown_to_html(text, Options.CMARK_OPT_UNSAFE), "html.parser")


def test_the_average_weighs_benchmarks_equally_and_needs_them_all(run):
    report, _ = run({"small": {"a": "+-", "b": "++"}, "large": {"a": "+" * 9 + "-"}})
    average = report.scoreboard.averages["a"].metric
    low = 0.7 - math.hypot(0.5 - wilson(0.5, 2)[0], 0.9 - wilson(0.9, 10)[0]) / 2
    assert (average.value, average.low, list(report.scoreboard.averages)) == (0.7, pytest.approx(low), ["a"])


def test_many_models_and_benchmarks_fit_one_screen(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    report, path = run({f"bench{n}": {f"m{k}": "+" * (9 - k) + "-" * k for k in range(3)} for n in range(4)})
    lines = [text for text, _ in summary_lines(report, [path])]
    assert len(lines) < 20 and ["m1", *["88.9%"] * 5] in [line.split() for line in lines]


def test_the_table_of_earlier_runs(run):
    first = run({"x_1": {"=a&b": "++--"}})[1]
    for marks in ({"y": {"=a&b": "----"}}, {"y": {"=a&b": "++++", "c": "+++-"}}):
        run(marks)
    text = mathgate("table", "reports")
    assert "| c | – | 75.0% (30.1% to 95.4%) | – |" in text.stdout and "a later report has" in text.stderr
    row = next(csv.DictReader(io.StringIO(mathgate("table", "reports", "--format", "csv").stdout)))
    assert (row["model"], row["x_1"], row["y"], row["Average"]) == ("'=a&b", "0.5", "1.0", "0.75")
    mathgate("table", first, "-o", "t.tex")
    latex = (first.parents[2] / "t.tex").read_text()
    assert r"Model & x\_1 \\" in latex and r"=a\&b & 50.0\% {\scriptsize (15.0\% to 85.0\%)} \\" in latex
    assert mathgate("table", "t.tex").exit_code == mathgate("table", "nothing.json").exit_code == 2


def test_spread_tokens_and_speed(run):
    usage = {"output_tokens": 30, "reasoning_tokens": 20, "cached_tokens": 5, "latency": 2.0}
    replies = [
        {"response": REPLIES[mark], "asked_at": at, **usage} for mark, at in zip("+++-", (0, 1, 50, 50), strict=True)
    ]
    report, path = run({"s": {"m": replies}, "t": {"m": replies[:2]}}, repeats=2)
    table = mathgate("table", path).stdout
    assert (
        "Reasoning tokens | Cached tokens | Tokens/s" in table
        and "SD 35.4%" in table
        and "| 120 | 30 | 22.5 |" in table
    )
    names = ("accuracy_spread", "reasoning_tokens", "cached_tokens", "tokens_per_second", "reply_tokens_per_second")
    assert [report.results[0].metrics[name].value for name in names] == pytest.approx([0.5 / 2**0.5, 80, 20, 24, 15])


@pytest.mark.parametrize(
    ("ahead", "behind", "warns"),
    [
        ("++++--", "+++00-", True),
        ("+++---", "+++--0", True),
        ("+++++-", "++0---", False),
        ("++++00", "+++---", False),
        ("++++00", "+++-00", False),
    ],
)
def test_unread_replies_that_could_change_the_order_are_pointed_out(run, ahead, behind, warns):
    report, _ = run({"s": {"a": ahead, "b": behind}})
    assert any("order of the models could change. b is" in note for note in report.notes) == warns


@pytest.mark.parametrize(
    ("gate", "marks", "requirement", "finding"),
    [
        ("accuracy >= 0.667", "++-", "accuracy ≥ 66.70%", "accuracy is 66.67%, 0.03 points short"),
        ("accuracy >= 2/3", "++-", "accuracy ≥ 66.7%", "accuracy is 66.7%"),
        ("accuracy > 50%", "+-", "accuracy > 50.0%", "accuracy is 50.0%, exactly at the bound"),
        (
            "no_answer_rate <= 0.33333",
            "++0",
            "no_answer_rate ≤ 33.3330%",
            "no_answer_rate is 33.3333%, 0.0003 points over",
        ),
        ("judged >= 2", "+", "judged ≥ 2", "judged is 0, 2 short"),
    ],
)
def test_a_gate_has_enough_digits(run, gate, marks, requirement, finding):
    decision = run({"s": {"m": marks}}, gates=[gate])[0].decisions[0]
    assert (decision.requirement, decision.finding) == (requirement, finding)


def test_markdown_fits_a_screen_and_folds_every_change(run):
    baseline = run({"s": {"m": "+" * 300 + "-" * 70}})[1]
    settings = {"gates": ["accuracy >= 0.5"], "exclude": {"q999": "two readings"}, "errata": {"q0": "1"}}
    page = on_github(run({"s": {"m": "-" * 300 + "+" * 70}}, baseline=str(baseline), **settings)[1])
    changes = next(one for one in page("details") if "300 broke, 70 fixed" in one.summary.text)
    assert len(set(re.findall(r"q\d+", changes.text))) == 370
    assert r"Compared \frac{1}{2} with the gold 1" in changes.text and "`" not in page.text
    assert "two readings" in page.text
    for details in page("details"):
        details.decompose()
    assert "31.1 points short" in page.text and "1 item excluded and 1 gold corrected" in page.text
    assert len(page(["h1", "h3", "tr", "li", "p"])) < 15


def test_a_reply_stays_text_on_github_and_no_nul_reaches_a_page_or_a_sheet(run):
    hostile = "a|b </details><img src=x> [c](http://d) www.e.org @f \0 ` *g*"
    _, path = run({"s": {"m": [rf"\boxed{{\text{{{hostile}}}}}", {"error": hostile.replace("`", "")}]}}, csv=True)
    page = on_github(path)
    assert not page(["a", "img", "em"]) and len(page("details")) == 2
    assert all(len({len(row(["td", "th"])) for row in table("tr")}) == 1 for table in page("table"))
    assert not any(b"\0" in path.with_suffix(ending).read_bytes() for ending in (".csv", ".html", ".md"))
    assert "\0" in json.loads(path.with_suffix(".jsonl").read_text().splitlines()[0])["response"]


def test_markdown_keeps_under_the_limit_of_a_job_summary(run, monkeypatch):
    monkeypatch.setattr(markdown, "MOST_BYTES", 4000)
    text = run({"s": {"m": "-" * 60}})[1].with_suffix(".md").read_bytes()
    assert len(text) <= 4000 and b"left out" in text and text.count(b"<details>") == text.count(b"</details>")


def test_overrides_decide_gates_and_are_disclosed(run, tmp_path):
    _, path = run({"s": {"m": "+--"}}, gates=["accuracy >= 0.6"])
    (tmp_path / "o.csv").write_text("Review\n\nID;Outcome;Note\nq1; Correct ;fine\n")
    done = mathgate("regrade", path, "--overrides", "o.csv")
    assert done.exit_code == 0 and "1 override by a reviewer: 1 from wrong to correct" in done.output
    regraded = max(path.parent.glob("*.json"))
    assert json.loads(regraded.read_text())["overrides"][0]["overridden"]["note"] == "fine"
    assert "overrode some verdicts" in mathgate("table", regraded).stderr
    again = mathgate("regrade", regraded)
    assert again.exit_code == 1 and "overrides are not applied" in again.output


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "holds no override"),
        ([{"id": "q9", "outcome": "correct"}], "no case with id 'q9'"),
        ([{"id": "q0", "outcome": "correct"}], "2 cases have the id"),
        ([{"id": "q0", "system": "a", "outcome": "corect"}], "Did you mean 'correct'?"),
        ([{"id": "q0", "system": "b", "outcome": "correct"}], "has no reply to judge"),
        ([{"id": "q0", "system": "a", "outcome": "correct", "reply_digest": "0f"}], "read another reply"),
        ([{"id": "q0", "system": "a", "outcome": one} for one in ("correct", "wrong")], "Keep one"),
    ],
)
def test_bad_overrides_are_refused(run, tmp_path, rows, message):
    _, path = run({"s": {"a": "-", "b": [{"error": "down"}]}})
    (tmp_path / "o.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    done = mathgate("regrade", path, "--overrides", "o.jsonl")
    assert done.exit_code == 2 and message in done.output and list(path.parent.glob("*.json")) == [path]
