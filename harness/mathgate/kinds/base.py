"""Suites, cases, and what a kind must provide. The plugin, dispatcher and reports know kinds only through this."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from mathgate.files import Json
from mathgate.kinds.display import Display, Passage, Standing
from mathgate.kinds.facts import Listed, Record, Reply
from mathgate.kinds.measures import UNGRADED, Breakdowns, Measure, Row, Rows, Table
from mathgate.specs.columns import Columns
from mathgate.specs.prompt import Example
from mathgate.specs.rows import DataRow
from mathgate.specs.schema import Dataset, Item, ModelEntry, Spec
from mathgate.systems.caller import Caller
from mathgate.systems.chat import CaseKey, Request, Target
from mathgate.systems.providers import is_local, target_for

S = TypeVar("S", bound=Spec)
I = TypeVar("I", bound=Item)  # noqa: E741


@dataclass(eq=False)
class Suite(Generic[S]):
    name: str
    path: str
    kind: "AnyKind"
    spec: S
    """The spec, with the command line's settings laid over it and the project's under it."""
    systems: list[str]
    untrusted: list[str] = field(default_factory=list)
    """The settings whose addresses only the spec vouches for. One model's own is `base_url of MODEL`."""
    spec_sha256: str = ""
    items_sha256: str = ""
    size: int = 0
    """The number of cases before any selection."""
    examples: list[Example] = field(default_factory=list)
    """The worked examples that `shots` takes from."""
    other_names: list[str] = field(default_factory=list)
    """What to call it, best first, should another suite of the run have its name. Empty if the spec chose it."""
    within_limit: int = 0
    """How many items a limit leaves, where it is a selection."""
    items: list[Item] = field(default_factory=list)
    """All of them, before any selection. They do not cross into a report."""
    roster: list[Listed] = field(default_factory=list)
    """Read it through `roster_of`."""
    _targets: dict[tuple[str, str], Target] = field(default_factory=dict)
    _specs: dict[str, S] = field(default_factory=dict)

    def spec_of(self, system: str) -> S:
        """The spec, with a model's own settings laid over it."""
        entry = self._entry(system)
        if entry and system not in self._specs:
            own = {**entry.given(), "model": self.spec.model} | ({"prompt": entry.prompt} if entry.prompt else {})
            self._specs[system] = self.spec.model_copy(update=own)
        return self._specs[system] if entry else self.spec

    def target(self, model: str, role: str = "model") -> Target:
        if (model, role) not in self._targets:
            spec = self.spec_of(model) if role == "model" else self.spec
            untrusted = [name.removesuffix(f" of {model}") for name in self.untrusted]
            self._targets[model, role] = target_for(model, role, spec, untrusted)
        return self._targets[model, role]

    def turn_of(self, system: str) -> Hashable | None:
        """What a model shares with those that are in memory together with it. None if it runs somewhere else."""
        if is_local(system):
            return self.target(system)
        return self.target(system).serve if self.spec_of(system).serve and "/" in system else None

    @property
    def gates(self) -> list[str]:
        return self.spec.all_gates

    def gates_of(self, system: str) -> list[str]:
        entry = self._entry(system)
        return list(dict.fromkeys([*self.spec.gates, *(entry.gates if entry else ()), *self.spec.gate]))

    @property
    def only_measures(self) -> bool:
        """Whether wrong answers fail nothing, although no gate decides."""
        return bool(self.spec.measure or self.spec.benchmark) and not self.gates

    def _entry(self, system: str) -> ModelEntry | None:
        return next((entry for entry in self.spec.models if entry.model == system), None)

    @property
    def breakdowns(self) -> Breakdowns:
        """By tag, by the kind's own fields, and by those that the settings ask for."""
        own = self.kind.breakdowns(self.spec)
        return {by: own.get(by, [self.kind.headline]) for by in ("tag", *own, *self.spec.breakdown)}


@dataclass(frozen=True, slots=True, eq=False)
class Case(Generic[S, I]):
    suite: Suite[S]
    item: I
    system: str
    sample: int
    position: int
    """Its place among all the suite's cases, whatever was selected."""

    @property
    def key(self) -> CaseKey:
        return self.suite.name, self.item.id, self.sample


class Kind(ABC, Generic[S, I]):
    spec_model: type[S]
    item_model: type[I]
    outcomes: ClassVar[tuple[str, ...]]
    """The first is success and the second a plain failure."""
    headline: ClassVar[str]
    """The metric that is the share of successes."""
    columns: ClassVar[Columns]
    needed_columns: ClassVar[tuple[str, ...]]
    facets: ClassVar[tuple[str, ...]] = ()
    """Keys of an item that breakdowns and gates can use, beside its metadata."""
    long_texts: ClassVar[tuple[str, ...]] = ()
    """Keys of a record that no metric or table needs, and that stay on disk."""
    how_to_run: ClassVar[str]
    """Completes 'skipped:' for a suite with nothing to call."""

    # Loading

    @abstractmethod
    def systems(self, spec: S) -> list[str]:
        """The names of what is under test."""

    def check(self, suite: Suite[S], where: str) -> None:
        """Raises MathgateError for a fault of the spec that its schema cannot see."""

    def recognised(self, rows: Iterable[DataRow], dataset: Dataset) -> Iterable[DataRow]:
        """A data set's rows as they were read, with any layout that the kind knows put into the usual columns."""
        return rows

    def adapted(self, rows: Iterable[DataRow], dataset: Dataset) -> Iterable[DataRow]:
        """A data set's rows, already under an item's keys, in the shape of an inline item."""
        return rows

    def implied_items(self, spec: S) -> Iterable[Json]:
        """Items that the spec describes without listing them."""
        return ()

    def expand(self, spec: S, item: I) -> list[I]:
        """The items that one entry stands for."""
        return [item]

    def check_item(self, spec: S, item: I) -> None:
        """Raises MathgateError for an item that cannot be asked or graded."""

    def lint(self, suite: Suite[S], items: list[I]) -> Iterator[tuple[str, str]]:
        """Ids of items with a fault that would waste a run, each with what is wrong."""
        return iter(())

    # Running

    def targets(self, suite: Suite[S]) -> list[Target]:
        """Every model that the suite may call."""
        return []

    def prepare(self, suite: Suite[S], caller: Caller) -> None:
        """Raises MathgateError now for what would fail every request, such as a missing key."""
        for target in self.targets(suite):
            caller.provider(target)

    def request(self, case: Case[S, I]) -> Request | None:
        """What the model under test is sent, if there is one."""
        return None

    def requests(self, case: Case[S, I]) -> int:
        """How many requests the case makes of the system under test."""
        return 1

    @abstractmethod
    async def ask(self, case: Case[S, I], caller: Caller) -> Reply:
        """Everything that waits. Runs ahead in the dispatcher, and returns the reply."""

    @abstractmethod
    def grade(self, case: Case[S, I], reply: Reply) -> Json:
        """Everything that computes. Runs in the pytest case, and returns `outcome`, `reason` and further facts."""

    def explain(self, record: Record) -> list[tuple[str, str]]:
        """Labelled texts that show a person why a case came out as it did."""
        return []

    # Reporting

    def display(self, record: Record) -> Display:
        """The case as the HTML report shows it."""
        return Display([], [Passage(label.capitalize(), text) for label, text in self.explain(record)])

    def standing(self, case: Record | Row) -> Standing:
        outcome = case["outcome"]
        return Standing(outcome, "good" if outcome == self.outcomes[0] else "unsure" if outcome in UNGRADED else "bad")

    def reviewable(self, record: Record) -> list[str]:
        """The outcomes that a reviewer may give the case. There are none where nothing came to be judged."""
        return [outcome for outcome in self.outcomes if outcome != "error"] if "response" in record else []

    @abstractmethod
    def measures(self, spec: S) -> Mapping[str, Measure]: ...

    def annotate(self, spec: S, rows: Rows) -> None:
        """Adds to one system's rows what only all of them together can show."""

    def supposed(self, row: Row, right: bool) -> Row:
        """An ungraded row as it would be had it been a success, or a failure."""
        return {**row, "outcome": self.outcomes[0 if right else 1], "supposed": right}

    def caveats(self, suite: Suite[S], rows: Mapping[str, Rows]) -> list[str]:
        """What a reader must know beside the verdict. `rows` are by system."""
        return []

    def breakdowns(self, spec: S) -> Breakdowns:
        return {}

    def tables(self, suite: Suite[S], rows: Mapping[str, Rows]) -> list[Table]:
        return []


AnyKind = Kind[Any, Any]
AnySuite = Suite[Any]
AnyCase = Case[Any, Any]
