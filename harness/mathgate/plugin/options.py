"""The command-line options. pytest takes them with the prefix `--mg-`, and `mathgate run` without."""

import argparse
import os
import shlex
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import pytest

from mathgate.errors import MathgateError

if TYPE_CHECKING:
    from mathgate.specs.settings import Settings

Layers = tuple[dict[str, Any], dict[str, Any]]
_LAYERS = pytest.StashKey[Layers]()
SUBCOMMAND = pytest.StashKey[list[str]]()
"""The words that made the run, where `run` and its paths would not repeat it."""
NAMES_AS_ARGUMENTS = "--mg-names-as-arguments"
_TOOL_KEYS = "args, cwd, only, choice, required, timeout, imports, allow_imports, turns, servers"


class Option(NamedTuple):
    name: str
    value: str | None
    """How the value is shown in help; None for a flag."""
    help: str
    repeatable: bool = False

    @property
    def setting(self) -> str:
        return self.name.replace("-", "_")


def _helper(role: str, purpose: str) -> tuple[Option, ...]:
    return (
        Option(role, "PROVIDER/NAME", purpose),
        Option(f"{role}-base-url", "URL", f"The {role}'s server."),
        Option(f"{role}-api-key-env", "VARIABLE", f"The environment variable with the {role}'s key."),
    )


OPTIONS = (
    Option("benchmark", "NAME", "A benchmark to run, such as gsm8k. `mathgate benchmarks` lists them.", True),
    Option("model", "PROVIDER/NAME", "A model to test: hf/, openai/, openrouter/, anthropic/ or replay/FILE.", True),
    Option("base-url", "[MODEL=]URL", "The models' server, or one model's. Several are replicas.", True),
    Option("api-key-env", "VARIABLE", "The environment variable with the key, instead of the provider's usual one."),
    Option("serve", "[MODEL=]COMMAND", "Start the model's server with this command. {port} is a free port.", True),
    Option("wait", "SECONDS", "How long a server may take to answer at the start. Default with --serve: 600."),
    Option("api", "chat|completions|responses", "The route: chat (the default), plain text to continue, or Responses."),
    Option("no-stream", None, "Ask for whole replies. By default they are streamed from servers that can."),
    Option("shots", "N", "Worked examples before each question, from the benchmark's or the spec's examples."),
    Option(
        "max-tokens",
        "N",
        "The longest reply. Default: the server's; 1024 for hf/ and completions, 8192 for anthropic/.",
    ),
    Option("temperature", "T", "Default: 0, or 0.7 with repeats."),
    Option("top-p", "P", "Sample only from the likeliest tokens that add up to P."),
    Option("stop", "TEXT", "End a reply at this text.", True),
    Option("reasoning-effort", "LEVEL", "For reasoning models, such as low or high."),
    Option("extra-body", "JSON", "Further fields for each request, such as top_k or chat_template_kwargs."),
    Option(
        "tools",
        "COMMAND|KEY=VALUE",
        f"Give the models an MCP server's tools, such as sagemath-mcp's. Keys: {_TOOL_KEYS}.",
        True,
    ),
    Option("batch-size", "N", "Prompts that a local model takes at once. Default: 16."),
    Option("device", "DEVICE", "Where a local model runs. Default: CUDA, else MPS, else the CPU."),
    Option("dtype", "TYPE", "float32, bfloat16 or float16. Default: half precision where the device has it."),
    Option("trust-remote-code", None, "Run the Python code that comes with a local model."),
    *_helper("judge", "A model that is asked about answers which mathematics leaves unresolved."),
    Option("judge-max-tokens", "N", "The judge's longest reply. Default: 8192."),
    Option("judge-reasoning-effort", "LEVEL", "The judge's reasoning effort."),
    Option("judge-tools", "COMMAND|KEY=VALUE", "Give the judge tools of its own, in the same way.", True),
    *_helper("critic", "A model that is asked for each solution's first wrong step."),
    Option("prm", "hf/NAME", "A process reward model that scores each step."),
    Option("prm-4bit", None, "Load the reward model in 4 bits."),
    *_helper("solver", "A model that gives a second opinion on generated problems which the audit cannot check."),
    Option("system", "NAME=URL", "A generation endpoint to test.", True),
    Option("header", "HEADER=VARIABLE", "Send endpoints this header, with an environment variable's value.", True),
    Option("public-bench", "BENCH|MODEL|SCORE|SOURCE", "An outside score, shown as context.", True),
    Option("concurrency", "N", "Requests in flight for the whole run, whatever -n is. Default: 8."),
    Option(
        "timeout",
        "SECONDS",
        "The longest wait for a reply, or in a stream. Default: 600; 240 for endpoints.",
    ),
    Option("retries", "N", "Further tries after a 429, a 5xx or a dropped connection. Default: 5."),
    Option("repeats", "N", "Samples of each item. Default: 1."),
    Option("variants", "N", "Fresh variants of each template. Default: 3."),
    Option("limit", "N", "Only the first N items of each suite."),
    Option("seed", "N", "Seeds sampling and variants. Default: 0."),
    Option("shard", "I/N", "Only the Ith of N parts of each suite, for `mathgate merge`."),
    Option("resume", None, "Continue the latest unfinished run of the same specs and settings."),
    Option("dry-run", None, "Count the requests and estimate the tokens, without asking."),
    Option("price", "MODEL=INPUT,OUTPUT", "What a million of a model's input and output tokens cost.", True),
    Option("max-cost", "AMOUNT", "Stop when the run has cost this much. It can be resumed."),
    Option("gate", "GATE", "A further gate for every suite, such as 'accuracy >= 0.8'.", True),
    Option("metric", "NAME", "A further metric for answer suites: fsr, faa, pss, derived or formalization.", True),
    Option("measure", None, "In suites without gates, wrong answers fail nothing."),
    Option("breakdown", "FIELD", "Also report scores by this field of the items.", True),
    Option(
        "baseline",
        "REPORT.json|FOLDER",
        "An earlier run or another tool's log to compare with, or a folder of runs. Several are pooled.",
        True,
    ),
    Option("decide-early", None, "Ask the items in a seeded random order, and stop when every gate is settled."),
    Option("risk", "P", "The chance that an early verdict differs from the whole suite's. Default: 0.01."),
    Option("report-dir", "DIR", "Where reports go. Default: reports."),
    Option("csv", None, "Also write the records as CSV."),
    Option(
        "data", "[SUITE=]FILE|FOLDER", "A local copy of a data set, or a folder in which to find pinned files.", True
    ),
    Option("download", None, "Download data sets that specs name by URL."),
    Option("trust-spec", None, "Let specs run programs, read variables, and send keys to the addresses they name."),
)


def add_to(parser: pytest.Parser) -> None:
    group = parser.getgroup("mathgate", "mathgate: testing the mathematics of models")
    for option in OPTIONS:
        how = {"action": "append" if option.repeatable else "store", "metavar": option.value}
        group.addoption(
            f"--mg-{option.name}", default=None, help=option.help, **(how if option.value else {"action": "store_true"})
        )
    # Set by `mathgate run`, which takes benchmarks beside paths. Only pytest can tell those from its options' values.
    group.addoption(NAMES_AS_ARGUMENTS, action="store_true", help=argparse.SUPPRESS)


def given(config: pytest.Config) -> dict[str, Any]:
    values = {option.setting: config.getoption(f"mg_{option.setting}") for option in OPTIONS}
    del values["benchmark"]  # it says what to run, as a path does, and is no setting
    return {name: value for name, value in values.items() if value is not None}


def is_mathgate_run(config: pytest.Config) -> bool:
    return bool(given(config) or config.getoption("mg_names_as_arguments"))


def settings_layers(config: pytest.Config) -> Layers:
    """The settings of the command line, and of [tool.mathgate]."""
    if _LAYERS not in config.stash:
        from mathgate.specs.settings import command_line_settings, project_settings

        try:
            config.stash[_LAYERS] = command_line_settings(given(config)), project_settings()
        except MathgateError as error:
            raise pytest.UsageError(str(error)) from None
    return config.stash[_LAYERS]


def settings_without_spec(config: pytest.Config) -> "Settings":
    from mathgate.specs.settings import Settings

    options, project = settings_layers(config)
    return Settings(**{**project, **options})


def as_arguments(values: Mapping[str, Any], prefix: str) -> list[str]:
    """Settings as they are typed."""
    arguments = []
    for option in OPTIONS:
        value, name = values.get(option.setting), f"{prefix}{option.name}"
        if option.value is None:
            arguments += [name] if value else []
        elif value is not None:
            arguments += [f"{name}={one}" for one in (value if option.repeatable else [value])]
    return arguments


def repeating_command(config: pytest.Config) -> str:
    """The command that asks the same again, from the same working directory."""
    words = ["mathgate", *config.stash.get(SUBCOMMAND, ["run", *_subjects(config)])]
    for argument in [*as_arguments({**given(config), "resume": None}, "--"), *_selection(config)]:
        name, equals, value = argument.partition("=")
        words += [name, value] if equals and not value.startswith("-") else [argument]
    return shlex.join(words)


def _subjects(config: pytest.Config) -> list[str]:
    # A path wins over a name, so a benchmark that shares its name with one needs the option.
    names = [f"--benchmark={name}" if os.path.exists(name) else name for name in config.getoption("mg_benchmark") or ()]
    return [*names, *("." if path == os.getcwd() else path for path in config.args)]


def _selection(config: pytest.Config) -> list[str]:
    chosen = [("-k", config.getoption("keyword")), ("-m", config.getoption("markexpr"))]
    chosen += [("--deselect", node) for node in config.getoption("deselect") or ()]
    return [f"{flag}={value}" for flag, value in chosen if value]
