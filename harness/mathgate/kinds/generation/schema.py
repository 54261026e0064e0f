"""Generation specs: the cells of a matrix, or cases of one's own."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt

from mathgate.files import Json
from mathgate.specs.schema import Item, Spec, Text
from mathgate.specs.settings import Listed
from mathgate.specs.validation import Strict

Mode = Literal["structural", "conceptual", "auto"]
Difficulty = Literal["easy", "medium", "hard"]
MOST_PROBLEMS = 3


def _count(count: int) -> int:
    if count > MOST_PROBLEMS:
        raise ValueError(f"found {count}, and a server silently makes at most {MOST_PROBLEMS}. Use 1, with `repeats`.")
    return count


Count = Annotated[PositiveInt, AfterValidator(_count)]


class Wish(Strict):
    """Fields of the request, under the names that the endpoint knows."""

    topic: Text | None = None
    """The unit's code."""
    topic_name: str | None = None
    grade: Annotated[int, Field(ge=1, le=3)] | None = None
    school_level: Literal["middle", "high"] | None = None
    mode: Mode | None = None
    difficulty: Difficulty | None = None
    problem_type: Literal["objective", "short_answer", "essay", "subjective"] | None = None
    dims: Annotated[list[str], Listed] = []
    source_problem_text: str | None = None
    """The problem to transform."""
    source_origin: Literal["corpus", "attached"] | None = None
    generation_kind: str | None = None
    count: Count | None = None
    """Problems asked for in one request. Each is a case, whether or not it arrives."""


class GenerationItem(Item, Wish):
    slot: int = 0
    """Which of its request's problems this case is; set by mathgate when `count` is above 1."""

    @property
    def request_id(self) -> str:
        return self.id.removesuffix(f"~{self.slot + 1}") if self.slot else self.id

    def body(self) -> Json:
        return {"grade": None, "count": 1, **self.model_dump(include=set(Wish.model_fields), exclude_defaults=True)}


class Unit(Wish):
    topic: Text
    tags: Annotated[list[str], Listed] = []


class Matrix(Strict):
    units: Annotated[list[Unit], Field(min_length=1)]
    modes: Annotated[list[Mode], Listed] = ["structural", "conceptual"]
    difficulties: Annotated[list[Difficulty], Listed] = []

    def cells(self) -> Iterator[dict[str, Any]]:
        difficulties: list[Difficulty | None] = [*self.difficulties] or [None]
        for unit, mode, difficulty in product(self.units, self.modes, difficulties):
            cell = {
                **unit.model_dump(exclude_defaults=True),
                "mode": mode,
                **({"difficulty": difficulty} if difficulty else {}),
            }
            yield {"id": "-".join(filter(None, [unit.topic, mode, difficulty])), **cell}


class BuiltIn(Strict):
    mistakes: Annotated[float, Field(ge=0, le=1)] = 0
    """The share of requests that the generator gets wrong on purpose."""


class GenerationSpec(Spec):
    timeout: PositiveFloat = 240
    matrix: Matrix | None = None
    """Makes an item of each unit, mode and difficulty."""
    request: Wish = Field(default_factory=Wish)
    """Fields for every item that does not set its own."""
    built_in: BuiltIn | None = None
    """Test mathgate's own small generator, instead of any `system`."""
    stop_after_outages: PositiveInt | None = None
    """Stop, so that the run can be resumed, when this many requests in a row fail for reasons of infrastructure."""
