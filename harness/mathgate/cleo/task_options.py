"""The `-T` parameters of the Inspect tasks."""

import os
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PositiveInt

from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.specs.tools import Commas, ToolSettings
from mathgate.specs.validation import Strict, at, validate

JUDGE_KEY_VARIABLE = "OPENROUTER_API_KEY_JUDGE"
# Inspect splits any value at its commas.
Whole = Annotated[str | None, BeforeValidator(lambda value: ",".join(value) if isinstance(value, list) else value)]


class TaskOptions(Strict):
    dataset_file: Annotated[Whole, BeforeValidator(lambda v: str(v) if isinstance(v, Path) else v)] = None
    dps: Annotated[int, Field(ge=1, le=1000)] = 80
    tolerance: Annotated[float, Field(ge=0)] = 1e-6
    use_judge_when_unresolved: bool = True
    judge_model: str | None = None
    judge_api_key: None = None
    judge_api_key_env: str | None = JUDGE_KEY_VARIABLE
    judge_max_tokens: int | None = 8192
    judge_reasoning_effort: str | None = None
    solver_require_sagemath_tool_call: bool = True
    solver_sagemath_tool_choice: Literal["auto", "any", "none"] = "auto"

    judge_use_sagemath_mcp: bool = False
    judge_sagemath_mcp_command: Whole = "sagemath-mcp"
    judge_sagemath_mcp_args: Commas = []
    judge_sagemath_mcp_cwd: Whole = None
    judge_sagemath_mcp_tools: Commas = []
    judge_sagemath_mcp_allow_imports: bool = False
    judge_sagemath_mcp_allowed_imports: Commas = []
    judge_sagemath_mcp_eval_timeout_seconds: float | None = 300

    solver_use_sagemath_mcp: bool = False
    solver_sagemath_mcp_command: Whole = "sagemath-mcp"
    solver_sagemath_mcp_args: Commas = []
    solver_sagemath_mcp_cwd: Whole = None
    solver_sagemath_mcp_tools: Commas = []
    solver_sagemath_mcp_allow_imports: bool = False
    solver_sagemath_mcp_allowed_imports: Commas = []
    solver_sagemath_mcp_eval_timeout_seconds: float | None = 300

    scoring: Literal["strict", "cleo"] = "strict"
    judge_base_url: str | None = None
    max_tool_turns: PositiveInt = ToolSettings.model_fields["turns"].default
    max_tool_servers: PositiveInt = ToolSettings.model_fields["servers"].default

    def tools(self, role: str, root: Path) -> Json | None:
        """One role's tool settings as plain data. Relative paths start at `root`."""
        if not getattr(self, f"{role}_use_sagemath_mcp"):
            return None
        prefix = f"{role}_sagemath_mcp_"
        own = {name.removeprefix(prefix): value for name, value in self if name.startswith(prefix)}
        table = {
            "command": own["command"] or "",
            "args": own["args"],
            "cwd": str(root / os.path.expanduser(own["cwd"] or ".")),
            "only": own["tools"],
            "allow_imports": own["allow_imports"],
            "imports": own["allowed_imports"],
            "timeout": own["eval_timeout_seconds"] or 0,
            "turns": self.max_tool_turns,
            "servers": self.max_tool_servers,
        }
        if role == "solver":
            table |= {"choice": self.solver_sagemath_tool_choice, "required": self.solver_require_sagemath_tool_call}
        return validate(ToolSettings, table, at(f"-T {prefix}…")).model_dump()


def task_options(given: Json) -> TaskOptions:
    """What may be a key is never quoted. Inspect would write it into the log with the other parameters."""
    variable = str(given.get("judge_api_key_env") or JUDGE_KEY_VARIABLE)
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable) and variable not in os.environ:
        raise MathgateError(
            f"-T judge_api_key_env takes the name of a variable, such as {JUDGE_KEY_VARIABLE}, not a key."
        )
    if given.get("judge_api_key"):
        raise MathgateError(
            "-T judge_api_key is refused: a key given as a value ends up in logs and shell history. "
            f"Put it in the environment variable {variable}, or name another with -T judge_api_key_env."
        )
    options = validate(TaskOptions, {**given, "judge_api_key": None}, at("-T"))
    needs_key = options.judge_model and options.use_judge_when_unresolved and variable != JUDGE_KEY_VARIABLE
    if needs_key and not os.environ.get(variable):
        raise MathgateError(f"-T judge_api_key_env names {variable}, which is not set. Set it to the judge's key.")
    return options
