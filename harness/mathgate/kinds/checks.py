"""An item's `check`: the problem that its answer is put into."""

from collections.abc import Callable
from typing import Any, Self

from pydantic import model_validator

from mathgate.files import Json
from mathgate.specs.schema import Maths
from mathgate.specs.validation import Strict


class Check(Strict):
    solves: Maths | list[Maths] | None = None
    """Equations, inequalities, congruences or differential equations that the answer must satisfy."""
    antiderivative: Maths | None = None
    """An expression that the answer's derivative must be."""
    span: Maths | list[Maths | list[Maths]] | None = None
    """Vectors or functions whose span the answer must have."""
    general: bool = False
    """Whether the answer must be the whole family of solutions."""

    @model_validator(mode="before")
    @classmethod
    def _names_its_kind(cls, data: Any) -> Any:
        if isinstance(data, str | list):
            raise ValueError("found a problem without its kind. Put it under `solves`, `antiderivative` or `span`.")
        return data

    @property
    def given(self) -> Json:
        """As `verify` takes it."""
        return self.model_dump(exclude_defaults=True)

    def with_each(self, change: Callable[[str], str]) -> Self:
        def changed(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(changed, value))
            return change(value) if isinstance(value, str) else value

        return self.model_copy(update={key: changed(value) for key, value in self.given.items()})
