"""Settings that can stand on the command line, in a spec or under [tool.mathgate]."""

import json
import re
import shlex
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
)

from mathgate.errors import MathgateError, clip
from mathgate.files import read_text
from mathgate.specs.tools import Tools
from mathgate.specs.validation import Strict, at, validate

Metric = Literal["fsr", "faa", "pss", "derived", "formalization"]
MAX_REPEATS = 10_000
LOOPBACK_HOSTS = frozenset(("localhost", "127.0.0.1", "::1"))
# What mathgate fills in itself, or could not read the reply to.
_OWN_FIELDS = ("model", "messages", "prompt", "stream", "n", "echo")


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return [f"{name}={part}" for name, part in value.items()]
    return [value] if isinstance(value, str) else value


def _fraction(value: Any) -> Any:
    found = re.fullmatch(r"\s*(\d*\.?\d+)\s*%\s*", value) if isinstance(value, str) else None
    return float(found[1]) / 100 if found else value


def split_name(entry: str) -> tuple[str | None, str]:
    """The parts of `NAME=VALUE`. A bare URL has no name, even when its query has an equals sign."""
    name, equals, value = entry.partition("=")
    return (name.strip(), value.strip()) if equals and "://" not in name else (None, entry)


def split_command(entry: str) -> tuple[str | None, str]:
    """The parts of `PROVIDER/NAME=COMMAND`. A bare command has no name, even when it starts by setting a variable."""
    named = re.fullmatch(r"([a-z]+/[^\s=]+)=(.+)", entry, re.DOTALL)
    return (named[1], named[2].strip()) if named else (None, entry)


def _extra_body(value: Any) -> Any:
    try:
        fields = json.loads(value) if isinstance(value, str) else value
        json.dumps(fields, allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise ValueError(f"found {clip(str(value))!r}. Write a JSON object, such as '{{\"top_k\": 20}}'.")
    if own := next((name for name in _OWN_FIELDS if name in fields), None):
        raise ValueError(f"found the field {own!r}, which is mathgate's to set. Leave it out.")
    return fields


def _url(entry: str) -> str:
    parts = urlsplit(split_name(entry)[1])
    if parts.username or parts.password or re.search(r"(?i)(key|token|secret)=", parts.query):
        raise ValueError("found a password or key in the URL. Keys come only from environment variables.")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError(f"found {entry!r}. Write a whole URL, such as http://127.0.0.1:8000/v1.")
    return entry.rstrip("/")


def _shaped(pattern: str, example: str, *, quote: bool = True) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"found {repr(value) if quote else 'something else'}. Write {example}.")
        return value

    return AfterValidator(check)


def _shard(value: str) -> str:
    index, count = map(int, value.split("/"))
    if not 1 <= index <= count:
        raise ValueError(f"found {value!r}. Shards count from 1 up to their number.")
    return value


Listed = BeforeValidator(_listed, json_schema_input_type=str | list[str] | dict[str, str])
Paths = BeforeValidator(lambda value: _listed(value or []), json_schema_input_type=str | list[str] | None)
Url = Annotated[str, AfterValidator(_url)]
# What fails these two checks may be the key itself, so it is not quoted.
Variable = Annotated[str, _shaped(r"[A-Z_][A-Z0-9_]*", "the name of an environment variable, not a key", quote=False)]
Header = Annotated[str, _shaped(r"[\w-]+=[A-Z_][A-Z0-9_]*", "HEADER=ENVIRONMENT_VARIABLE", quote=False)]
NamedUrl = Annotated[Url, _shaped(r"[^=:/]+=.+", "NAME=URL, such as full=http://localhost:31415")]
Price = Annotated[str, _shaped(r".+=\d*\.?\d+, *\d*\.?\d+", "MODEL=INPUT,OUTPUT a million tokens: openai/m=0.5,2")]
PublicScore = Annotated[str, _shaped(r"([^|]+\|){3}.+", "BENCHMARK|MODEL|SCORE|SOURCE")]
Shard = Annotated[str, _shaped(r"\d+/\d+", "I/N, such as 1/4"), AfterValidator(_shard)]
Command = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
ExtraBody = Annotated[dict[str, Any], BeforeValidator(_extra_body, json_schema_input_type=str | dict[str, Any])]


class ModelSettings(Strict):
    """How a model is reached and asked. Each entry of a spec's `models` can have its own."""

    base_url: Annotated[list[Url], Listed] = []
    api_key_env: Variable | None = None
    serve: Annotated[list[Command], Listed] = []
    wait: PositiveFloat | None = None
    api: Literal["chat", "completions", "responses"] = "chat"
    no_stream: bool = False
    shots: Annotated[int, Field(ge=0, le=10_000)] | None = None
    max_tokens: PositiveInt | None = None
    temperature: NonNegativeFloat | None = None
    top_p: Annotated[float, Field(gt=0, le=1)] | None = None
    stop: Annotated[list[Annotated[str, Field(min_length=1)]], Listed] = []
    reasoning_effort: str | None = None
    extra_body: ExtraBody = {}
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    tools: Tools = None

    batch_size: PositiveInt = 16
    device: str | None = None
    dtype: Literal["float32", "bfloat16", "float16"] | None = None
    trust_remote_code: bool = False

    concurrency: PositiveInt = 8
    timeout: PositiveFloat = 600
    retries: Annotated[int, Field(ge=0, le=100)] = 5

    def given(self) -> dict[str, Any]:
        """Only the settings that were written, so that one source can be laid over another."""
        return {name: getattr(self, name) for name in self.model_fields_set if name in Settings.model_fields}


class Settings(ModelSettings):
    """`mathgate run --help` describes each of these."""

    model: Annotated[list[str], Listed] = []

    judge: str | None = None
    judge_base_url: Url | None = None
    judge_api_key_env: Variable | None = None
    judge_max_tokens: PositiveInt = 8192
    judge_reasoning_effort: str | None = None
    judge_tools: Tools = None
    critic: str | None = None
    critic_base_url: Url | None = None
    critic_api_key_env: Variable | None = None
    prm: str | None = None
    prm_4bit: bool = False
    metric: Annotated[list[Metric], Listed] = []
    solver: str | None = None
    solver_base_url: Url | None = None
    solver_api_key_env: Variable | None = None

    system: Annotated[list[NamedUrl], Listed] = []
    header: Annotated[list[Header], Listed] = []
    public_bench: Annotated[list[PublicScore], Listed] = []

    repeats: Annotated[int, Field(ge=1, le=MAX_REPEATS)] = 1
    variants: Annotated[int, Field(ge=0, le=10_000)] = 3
    limit: PositiveInt | None = None
    shard: Shard | None = None
    resume: bool = False
    dry_run: bool = False
    price: Annotated[list[Price], Listed] = []
    max_cost: PositiveFloat | None = None

    gate: Annotated[list[str], Listed] = []
    measure: bool = False
    breakdown: Annotated[list[str], Listed] = []
    baseline: Annotated[list[Annotated[str, Field(min_length=1)]], Paths] = []
    decide_early: bool = False
    risk: Annotated[float, Field(gt=0, lt=1), BeforeValidator(_fraction, json_schema_input_type=float | str)] = 0.01
    report_dir: str = "reports"
    csv: bool = False

    data: Annotated[list[str], Listed] = []
    download: bool = False
    trust_spec: bool = False


def anchored(given: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The settings of a file, with its relative paths made to start at the file's folder."""
    return {name: _anchored(name, value, folder) if value else value for name, value in given.items()}


def _anchored(name: str, value: Any, folder: Path) -> Any:
    if name in ("baseline", "report_dir"):
        return _each(value, lambda path: str(folder / path))
    if name in ("tools", "judge_tools"):
        return {**value, "cwd": str(folder / Path(value.get("cwd", ".")).expanduser())}
    if name in ("model", "judge", "critic", "prm", "solver"):
        return _each(value, lambda model: _model_in(folder, model))
    if name == "serve" and folder != Path():
        return [_started_in(folder, entry) for entry in value]
    return value


def _each(value: str | list[str], change: Callable[[str], str]) -> str | list[str]:
    return change(value) if isinstance(value, str) else list(map(change, value))


def _model_in(folder: Path, name: str) -> str:
    provider, _, rest = name.partition("/")
    is_path = provider == "replay" or (provider == "hf" and (folder / rest).is_dir())
    return f"{provider}/{folder / rest}" if is_path else name


def _started_in(folder: Path, entry: str) -> str:
    name, command = split_command(entry)
    return f"{f'{name}=' if name else ''}cd {shlex.quote(str(folder))} && {command}"


def underscored(table: dict[str, Any]) -> dict[str, Any]:
    return {name.replace("-", "_"): value for name, value in table.items()}


def project_settings() -> dict[str, Any]:
    """The [tool.mathgate] table of the nearest pyproject.toml at or above the working directory."""
    for depth in range(len(Path.cwd().parts)):
        path = Path(*[".."] * depth, "pyproject.toml")
        if path.is_file():
            try:
                table = tomllib.loads(read_text(path)).get("tool", {}).get("mathgate", {})
            except tomllib.TOMLDecodeError as error:
                raise MathgateError(f"{path}: not valid TOML ({error}). Mend that line.") from None
            return anchored(validate(Settings, underscored(table), at(f"{path}: [tool.mathgate]")).given(), path.parent)
    return {}


def command_line_settings(options: dict[str, Any]) -> dict[str, Any]:
    """Checks the options that were given; those left out are None or absent."""
    given = {name: value for name, value in options.items() if value is not None}
    return validate(Settings, given, at("the command line")).given()
