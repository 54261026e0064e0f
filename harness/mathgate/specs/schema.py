"""What every spec and item has. Each kind extends these with its own keys."""

import re
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveInt,
    StringConstraints,
    ValidationInfo,
    model_validator,
)

from mathgate.specs.escapes import mangled_latex
from mathgate.specs.prompt import Prompt
from mathgate.specs.settings import Listed, ModelSettings, Settings, Url
from mathgate.specs.validation import Strict

SPEC_FORMAT = 1
_PYTEST_MARKS = {"skip", "skipif", "xfail", "parametrize", "usefixtures", "filterwarnings", "timeout", "xdist_group"}


def _version(value: Any) -> int:
    if str(value) != str(SPEC_FORMAT):
        raise ValueError(f"found format {value!r}, and this release reads {SPEC_FORMAT}. Write that, or upgrade.")
    return SPEC_FORMAT


def _tag(tag: str) -> str:
    if tag in _PYTEST_MARKS:
        raise ValueError(f"tags become pytest marks, and {tag!r} already has a meaning there. Choose another word.")
    return tag


def _suite_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .+-]{0,99}", name):
        raise ValueError(f"found {name!r}. It names the report's folder: use letters, digits, '-', '_' and '.'.")
    return name


def _unmangled(text: str, info: ValidationInfo) -> str:
    if problem := mangled_latex(text, is_gold=info.field_name in ("answer", "errata")):
        raise ValueError(problem)
    return text


def _gold(value: Any) -> Any:
    """A list of answers stands for all of them together."""
    if isinstance(value, list) and value and all(isinstance(part, str | int | float) for part in value):
        return ", ".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else value


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Maths = Annotated[str, AfterValidator(_unmangled), AfterValidator(str.strip), Field(min_length=1)]
Gold = Annotated[Maths, BeforeValidator(_gold, json_schema_input_type=Any)]
Tags = Annotated[list[Annotated[Text, AfterValidator(_tag)]], Listed]
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)]


class Item(Strict):
    id: Annotated[Text, BeforeValidator(lambda value: value, json_schema_input_type=str | float)] = ""
    """Names the case, and pairs it across runs. Default: the item's position, from 1."""
    tags: Tags = []
    """pytest marks, for `-m`, breakdowns and gates."""
    metadata: dict[str, str] = {}
    """Further facts, for prompts, breakdowns and gates."""
    variant_of: str | None = None
    """The id of the item that this one varies. Statistics treat the two as one problem."""


class Part(Strict):
    url: Url
    sha256: Sha256
    size: PositiveInt | None = None


class Dataset(Strict):
    path: str | None = None
    """A JSONL, JSON, CSV, TSV or Parquet file, maybe gzipped, relative to the spec."""
    url: Url | None = None
    """Where to get the file when there is none at `path`."""
    sha256: Sha256 | None = None
    """The file's checksum; needed with `url`."""
    size: PositiveInt | None = None
    """The file's bytes, which spare reading other files while it is sought by its checksum."""
    parts: dict[str, Part] = {}
    """Several files, by name. An item is tagged with its part's name, which also starts its id."""
    header: list[str] = []
    """The columns of a table that has no header."""
    hf: str | None = None
    """A Hugging Face data set's name, or a folder in its layout."""
    config: str | None = None
    split: str = "test"
    revision: str | None = None
    fields: dict[str, str] = {}
    """The column for each of an item's keys, where it has an unusual name. `a.b` reaches inside a column."""
    first_choice: Annotated[int, Field(ge=0, le=1)] | None = None
    """Whether answers that give a choice's position count from 0 or from 1."""
    optional: bool = False
    """Skip the suite, rather than refuse it, while the file at `path` is absent."""

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _has_source(self) -> "Dataset":
        if sum(map(bool, (self.path or self.url, self.hf, self.parts))) != 1:
            raise ValueError("give either a `path` or `url`, or an `hf` name, or `parts`.")
        if self.url and not self.sha256:
            raise ValueError("a `url` needs the file's `sha256`, so that everyone is scored on the same data. Add it.")
        return self


DatasetOrPath = Annotated[Dataset, BeforeValidator(lambda value: value, json_schema_input_type=str | Dataset)]


class ModelEntry(ModelSettings):
    model: Text
    gates: Annotated[list[str], Listed] = []
    """Gates for this model alone, beside the suite's."""
    prompt: Prompt | None = None
    """In place of the suite's."""


class Spec(Settings):
    mathgate: Annotated[Literal[1], BeforeValidator(_version)]
    """Marks the file as a spec, and gives the format's version."""
    suite: Annotated[str, AfterValidator(_suite_name)] | None = None
    """Default: the file's stem."""
    kind: str = "answer"
    description: str = ""
    benchmark: str | None = None
    """Start from this benchmark. The spec's other keys override its own."""
    credit: str = ""
    """Whose work the data is."""
    licence: str = ""
    tags: Tags = []
    """Added to every item."""
    dataset: DatasetOrPath | None = None
    gates: Annotated[list[str], Listed] = []
    """Conditions that decide the exit code, such as `accuracy >= 0.8`."""
    exclude: dict[Text, Text] = {}
    """Ids of items to leave out, each with the reason."""
    errata: dict[Text, Gold] = {}
    """Ids of items whose gold is wrong, each with the right one."""
    examples: DatasetOrPath | None = None
    """A file of questions with worked answers, from which `shots` takes the first."""
    models: list[ModelEntry] = []
    """Models, each with settings and gates of its own."""

    @property
    def all_gates(self) -> list[str]:
        """Whichever model they are for."""
        return list(dict.fromkeys([*self.gates, *(gate for one in self.models for gate in one.gates), *self.gate]))
