"""The manual's specs load, its links lead somewhere, and its commands and tables match the product."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import click
import pytest

from mathgate.cli import main
from mathgate.plugin.options import OPTIONS

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def blocks(page, languages):
    return re.findall(
        rf"^```(?:{languages})\n(.*?)^```", PAGES[page].read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


@pytest.mark.parametrize("page", PAGES)
def test_specs_load(load, project, page, request):
    project.rows("problems.jsonl", [{"question": "What is 6 * 7?", "answer": 42}])
    for text in blocks(page, "yaml"):
        if text.startswith("mathgate: 1"):
            # A spec that names a benchmark would otherwise download it.
            copies = [str(request.getfixturevalue("corpora"))] if "\nbenchmark:" in text else []
            loaded = load(text, trust_spec=True, data=copies)
            assert loaded.items or loaded.skipped


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", PAGES[page].read_text(encoding="utf-8")):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES)
def test_commands_have_the_options_shown(page):
    lines = "".join(blocks(page, "sh|console")).replace("\\\n", " ").splitlines()
    for words in (
        shlex.split(line.removeprefix("$ "), comments=True) for line in lines if re.match(r"(\$ )?mathgate ", line)
    ):
        command = main
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(1))
        known = {name for parameter in command.params for name in parameter.opts + parameter.secondary_opts}
        assert {word.partition("=")[0] for word in words if re.match(r"--\w", word)} <= known | {"--help", "--junitxml"}


def test_the_python_page_runs(project, serve):
    first, fixture, grader = blocks("python.md", "python")
    project.write("conftest.py", grader)
    project.write("test_page.py", first + fixture)
    project.write("specs/s.yaml", "mathgate: 1\ngrader: any-factor\nitems: [{question: Factor 170., answer: 170}]")
    done = project.pytest(*serve(lambda call: "85").options)
    assert done.code == 0 and "2 passed" in done.output


def test_every_option_is_described():
    page = PAGES["options.md"].read_text(encoding="utf-8")
    assert [option.name for option in OPTIONS if f"`--{option.name}" not in page or option.help not in page] == []


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_the_github_actions_example_passes_actionlint():
    subprocess.run(["actionlint", ROOT / "docs/examples/github-actions.yml"], check=True)
