"""Words the shell command that runs a picked subset. `flags` are those of `mathgate cleo pick`."""

import re
import shlex
from pathlib import Path

from mathgate.cleo.store import TASKS
from mathgate.files import Json

_MODEL = "openrouter/deepseek/deepseek-v3.2"
_BASE_URL = "https://openrouter.ai/api/v1"
_MODEL_KEY_VARIABLE = "OPENROUTER_API_KEY_MATH"


def inspect_command(flags: Json, subset: Path) -> str:
    model = flags["model"] or _MODEL
    provider, _, rest = model.partition("/")
    is_openrouter = provider == "openrouter"
    task = flags["task"] if flags["task"] != "auto" else TASKS["integral_only" in flags["dataset"].name]
    words = ["inspect", "eval", f"mathgate/{task}", "--model", model]
    # The defaults are OpenRouter's, and would break another provider.
    if url := flags["base_url"] or (is_openrouter and _BASE_URL):
        words += ["--model-base-url", url]
    if effort := flags["reasoning_effort"]:
        words += ["--reasoning-effort", effort, *(["-M", "reasoning_enabled=true"] if is_openrouter else [])]
    if flags["max_tokens"] > 0:
        words += ["--max-tokens", str(flags["max_tokens"])]
    if flags["logs_dir"] != Path("logs"):
        words += ["--log-dir", str(flags["logs_dir"])]
    for name, value in _parameters(flags, subset).items():
        if value not in (None, ""):
            words += ["-T", f"{name}={_as_yaml(value)}"]
    variable = flags["math_key_env"] or (is_openrouter and _MODEL_KEY_VARIABLE)
    service = re.sub(r"\W", "_", rest.partition("/")[0] if provider == "openai-api" else provider).upper()
    return (f'{service}_API_KEY="${variable}" ' if variable else "") + shlex.join(words)


def _parameters(flags: Json, subset: Path) -> Json:
    parameters = {
        "dataset_file": str(subset),
        "judge_model": flags["judge_model"],
        "judge_api_key_env": flags["judge_key_env"],
        "judge_max_tokens": flags["judge_max_tokens"] if flags["judge_max_tokens"] > 0 else None,
    }
    for role in ("judge", "solver"):
        if flags[f"{role}_use_sagemath_mcp"]:
            parameters[f"{role}_use_sagemath_mcp"] = True
            parameters |= {name: value for name, value in flags.items() if name.startswith(f"{role}_sagemath_")}
            for name in ("allow_imports", "allowed_imports", "eval_timeout_seconds"):
                parameters[f"{role}_sagemath_mcp_{name}"] = flags[f"sagemath_{name}"]
    if flags["solver_use_sagemath_mcp"]:
        # The task's default is true, so leaving it out could not turn it off.
        parameters["solver_require_sagemath_tool_call"] = flags["solver_require_sagemath_tool_call"]
    return parameters


def _as_yaml(value: object) -> str:
    """Inspect reads each value as YAML."""
    if isinstance(value, str):
        is_plain = not re.search(r"""^[\s!&*#?|>@`"'%\[\]{},]|: | #|:$|^-(?: |$)""", value)
        return value if is_plain else "'" + value.replace("'", "''") + "'"
    return str(value).lower() if isinstance(value, bool) else f"{value:g}" if isinstance(value, float) else str(value)


def mathgate_command(flags: Json, subset: Path) -> str:
    model = flags["model"] or _MODEL
    options = {
        "model": model,
        "base-url": flags["base_url"],
        "api-key-env": flags["math_key_env"] or (model.startswith("openrouter/") and _MODEL_KEY_VARIABLE),
        "reasoning-effort": flags["reasoning_effort"],
        "max-tokens": max(flags["max_tokens"], 0),
        "report-dir": flags["reports_dir"] != Path("reports") and flags["reports_dir"],
    }
    words = [word for name, value in options.items() if value for word in (f"--{name}", str(value))]
    return shlex.join(["mathgate", "run", str(subset), *words])
