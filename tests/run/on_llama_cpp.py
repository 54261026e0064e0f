"""The README's example in short, and a thinking template, on llama.cpp's own server. Run it with `tox -e llama`.

It needs llama-server and llama-quantize on PATH (conda-forge's llama.cpp has both), and a small model's GGUF file in
MATHGATE_GGUF.
"""

import json
import os
import shutil
import subprocess
from importlib.metadata import distribution
from pathlib import Path

import psutil
import pytest

ITEMS = 3


def test_a_quantised_copy_is_compared_with_the_full_model(project, corpora):
    assert shutil.which("llama-server"), "install llama.cpp"
    (project.folder / "full.gguf").symlink_to(Path(os.environ["MATHGATE_GGUF"]).resolve(strict=True))
    quantise = ["llama-quantize", "--allow-requantize", "full.gguf", "q4.gguf", "Q4_0"]
    subprocess.run(quantise, cwd=project.folder, check=True, capture_output=True)
    command = ["run", "gsm8k", "--api", "completions", "--shots", 5, "--limit", ITEMS, "--data", corpora]
    command += ["--serve", "llama-server -m {model}.gguf --port {port} --parallel 1", "--extra-body", '{"top_k": 1}']

    full = project.mathgate(*command, "--model", "openai/full")
    quantised = project.mathgate(*command, "--model", "openai/q4", "--baseline", full.path)

    assert (full.code, quantised.code) == (0, 0)
    assert quantised.report["comparisons"][0]["shared"] == ITEMS
    for record in full.records + quantised.records:
        assert record["input_tokens"] > 500 and record["output_tokens"] <= 256 and "Question" not in record["response"]
    assert full.metric("cached_tokens") > 500  # the examples are computed once
    assert "listening" in (project.folder / full.report["provenance"]["server_logs"][0]).read_text()
    running = psutil.process_iter(["name", "cwd"])
    assert [one for one in running if one.info == {"name": "llama-server", "cwd": str(project.folder)}] == []


@pytest.mark.parametrize("parsing", ["deepseek", "none"])
@pytest.mark.parametrize("way", [[], ["--no-stream"], ["--api", "responses"]], ids=["stream", "whole", "responses"])
def test_a_template_that_opens_the_thinking(project, parsing, way):
    """Qwen3's own template, as TRL ships it. The model cannot think, so a grammar gives it its words."""
    template = distribution("trl").locate_file("trl/chat_templates/qwen3_thinking_2507.jinja")
    serve = f"llama-server -m {os.environ['MATHGATE_GGUF']} --port {{port}} --threads 1 --parallel 1"
    serve += f" --jinja --chat-template-file {template} --reasoning-format {parsing}"
    words = {
        "finished": "Is it \\boxed{41}?\n</think>\n\nIt is \\boxed{42}.",
        "cut": "It may be \\boxed{42}." + " Hm, let me see." * 20,
    }
    # One model for each, all on one server.
    models = [
        {"model": f"openai/{name}", "extra_body": {"grammar": f"root ::= {json.dumps(text)}"}}
        for name, text in words.items()
    ]
    project.write(
        "s.yaml", json.dumps({"mathgate": 1, "models": models, "items": [{"question": "6*7?", "answer": 42}]})
    )
    done = project.mathgate("run", "s.yaml", "--serve", serve, "--max-tokens", 45, *way)
    finished, cut = done.records
    assert (finished["outcome"], cut["outcome"], cut["output_tokens"]) == ("correct", "truncated", 45)
    assert "41" in finished["reasoning" if parsing == "deepseek" else "response"]
