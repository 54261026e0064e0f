import json

import pytest
from click.testing import CliRunner

from mathgate.cli import main


def run(*arguments, **options):
    return CliRunner().invoke(main, arguments, **options)


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        (("-1/2", "-0.5"), "equal", 0),
        (("-h", "-h"), "equal", 0),
        (("1/2", "2/4", "--form", "lowest_terms"), "different", 1),
        (("7", "a+b=7"), "unresolved", 10),
    ],
)
def test_the_verdict_is_explained_and_sets_the_exit_code(arguments, status, code):
    result = run("verify", *arguments)
    assert (result.output.splitlines()[0], result.exit_code) == (status, code)
    assert "reason: Compared" in result.output


def test_a_reply_on_standard_input():
    result = run("verify", "4", "-", "--json", input="Two and two.\n#### 4")
    assert json.loads(result.output).items() >= {"status": "equal", "answer": "4", "committed": True}.items()


def test_escape_sequences_do_not_reach_the_terminal():
    assert "\x1b[2J" not in run("verify", "4", "\\boxed{\x1b[2J}", color=True).output


def test_an_unknown_form_is_a_usage_error():
    result = run("verify", "1", "1", "--form", "exakt")
    assert result.exit_code == 2
    assert "Did you mean 'exact'?" in result.output


def test_selftest_reports_each_property(monkeypatch):
    assert "13 of 13 properties hold" in run("selftest", "--examples", "2").output
    monkeypatch.setattr("mathgate.grading.extract.bound.visible", lambda text: text)
    monkeypatch.setattr("mathgate.grading.compare.quantities._conflict", lambda *sides: False)
    result = run("selftest", "--examples", "10")
    assert result.exit_code == 1
    assert "FAILED units and labels" in result.output
