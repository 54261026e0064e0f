"""Installs the package as a stranger would. It needs a package index, so only tox's `install` environment runs it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1]


def run(*command, cwd, code=0):
    done = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def uv(*arguments, cwd):
    return run(sys.executable, "-m", "uv", *arguments, cwd=cwd)


def wheel(folder):
    uv("build", "--wheel", "--out-dir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """Of a repository that holds the working tree as it stands, committed or not."""
    copy = folder / "repository"
    shutil.copytree(ROOT / "harness", copy / "harness")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    for arguments in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "t"],
    ):
        run("git", *arguments, cwd=copy)
    return f"git+{copy.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_init_and_the_main_job_work_outside_the_checkout(tmp_path, serve, source):
    programs, work = tmp_path / "environment" / "bin", tmp_path / "work"
    work.mkdir()
    uv("venv", "--python", sys.executable, "environment", cwd=tmp_path)
    uv("pip", "install", "--python", programs / "python", source(tmp_path), cwd=tmp_path)
    assert "No module named 'torch'" in run(programs / "python", "-c", "import torch", cwd=work, code=1)

    run(programs / "mathgate", "init", cwd=work)
    assert 'pip install "mathgate[local]"' in run(programs / "mathgate", "run", cwd=work, code=4)
    golds = {
        item["question"]: item["answer"] for item in yaml.safe_load((work / "specs/starter.yaml").read_text())["items"]
    }
    server = serve(lambda call: f"\\boxed{{{golds[call.prompt]}}}")
    assert "openmathbench" in run(programs / "mathgate", "benchmarks", cwd=work)
    assert "24 correct" in run(programs / "pytest", "-n", "auto", "specs/", *server.options, cwd=work)
    assert sorted(path.suffix for path in work.glob("reports/starter/*")) == [".html", ".json", ".jsonl", ".md"]
    assert "60 verified" in run(programs / "mathgate", "smoke", cwd=work)
