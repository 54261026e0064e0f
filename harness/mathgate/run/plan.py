"""The cases that a run will ask, and how they cross from an xdist worker to the controller."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.kinds.base import AnyCase, AnySuite, Case
from mathgate.kinds.records import roster_of
from mathgate.kinds.suite_data import suite_data, suite_from
from mathgate.reports.skipped import Skipped, skipped_from
from mathgate.specs.settings import ModelSettings

# Changing these changes no reply, so a run can be resumed, or shards merged, across them.
INCIDENTAL_SETTINGS = frozenset(
    {"concurrency", "retries", "batch_size", "resume", "dry_run", "price", "max_cost", "gate", "breakdown", "baseline"}
    | {
        "report_dir",
        "csv",
        "download",
        "data",
        "trust_spec",
        "header",
        "public_bench",
        "no_stream",
        "timeout",
        "wait",
        "measure",
    }
    | {"decide_early", "risk"}
    | {"api_key_env", "judge_api_key_env", "critic_api_key_env", "solver_api_key_env"}
)


@dataclass
class Plan:
    cases: list[AnyCase] = field(default_factory=list)
    node_ids: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    """Why specs were refused. With any, nothing is asked."""
    left_out: list[str] = field(default_factory=list)
    """The names of suites of which no case was selected."""
    notes: list[str] = field(default_factory=list)
    """A line for each file that looks like a spec and is none."""

    @cached_property
    def suites(self) -> list[AnySuite]:
        suites: dict[str, AnySuite] = {}
        for suite in dict.fromkeys(case.suite for case in self.cases):
            if (other := suites.setdefault(suite.name, suite)) is not suite:
                raise MathgateError(
                    f"{suite.path}: the suite's name {suite.name!r} is also that of {other.path}. Set `suite` in one."
                )
        return list(suites.values())

    def counts(self) -> Counter[tuple[str, str]]:
        return Counter((case.suite.name, case.system) for case in self.cases)

    def fingerprint(self) -> str:
        """Finds the run to resume. Each stored reply is also keyed by its whole request, which is what guards it."""
        settings = {suite.name: _telling(suite.spec) for suite in self.suites}
        for suite in self.suites:
            if suite.spec.models:
                settings[suite.name]["models"] = [_telling(entry) for entry in suite.spec.models]
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:16]

    def encoded(self) -> str:
        suites = {suite: index for index, suite in enumerate(dict.fromkeys(case.suite for case in self.cases))}
        items: dict[int, tuple[int, int, object]] = {}
        cases = []
        for case in self.cases:
            if id(case.item) not in items:
                items[id(case.item)] = len(items), suites[case.suite], case.item.model_dump(exclude_defaults=True)
            cases.append([items[id(case.item)][0], case.system, case.sample, case.position])
        counts = Counter(case.suite for case in self.cases)
        # The cases of a whole suite bring all its items with them.
        described = [(suite_data(suite), roster_of(suite) if counts[suite] < suite.size else []) for suite in suites]
        skipped, rest = [one.data() for one in self.skipped], [self.refusals, self.left_out, self.notes]
        return json.dumps([described, list(items.values()), cases, self.node_ids, skipped, rest])

    @classmethod
    def decoded(cls, text: str) -> "Plan":
        described, items_data, places, node_ids, skipped, rest = json.loads(text)
        suites = [replace(suite_from(data), roster=roster) for data, roster in described]
        items = [(suites[n], suites[n].kind.item_model.model_validate(data)) for _, n, data in items_data]
        for suite, item in items:
            suite.items.append(item)
        cases: list[AnyCase] = [Case(*items[index], *place) for index, *place in places]
        return cls(cases, node_ids, list(map(skipped_from, skipped)), *rest)


def _telling(settings: ModelSettings) -> Json:
    """The settings that can change a reply."""
    fields = type(settings).model_fields
    given = settings.given().items()
    return {name: value for name, value in given if name not in INCIDENTAL_SETTINGS and value != fields[name].default}
