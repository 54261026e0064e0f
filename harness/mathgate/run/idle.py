"""Settings that change nothing in a run. Each is usually a slip, so the run says so."""

from collections.abc import Iterator, Sequence

from mathgate.kinds.base import AnySuite
from mathgate.specs.settings import split_name
from mathgate.systems.costs import prices
from mathgate.systems.providers import is_local, provider_of


def idle_settings(suites: Sequence[AnySuite]) -> list[str]:
    return list(dict.fromkeys(_idle(suites)))


def _idle(suites: Sequence[AnySuite]) -> Iterator[str]:
    yield from _unread_data(suites)
    yield from _unused_servers(suites)
    for suite in suites:
        yield from _unpriced(suite)
    if any("risk" in suite.spec.model_fields_set for suite in suites) and not any(
        one.spec.decide_early for one in suites
    ):
        yield "--mg-risk was not used: every item is asked. Add --mg-decide-early."


def _unread_data(suites: Sequence[AnySuite]) -> Iterator[str]:
    with_data = {suite.name for suite in suites if suite.spec.dataset}
    for name, path in map(split_name, suites[0].spec.data):
        if not with_data or (name and name not in with_data):
            yield (
                f"--mg-data {path} was not read: no suite here {f'is named {name} and ' if name else ''}has a dataset."
            )


def _unused_servers(suites: Sequence[AnySuite]) -> Iterator[str]:
    for role in ("judge", "critic", "solver"):
        has_server = any(getattr(suite.spec, f"{role}_base_url") for suite in suites)
        if has_server and not any(getattr(suite.spec, role) for suite in suites):
            yield f"--mg-{role}-base-url was not used: no {role} is set. Add --mg-{role} PROVIDER/NAME."
    if suites[0].spec.base_url and all(is_local(system) for suite in suites for system in suite.systems):
        yield "--mg-base-url was not used: hf/ models run on this machine. For a server, write --mg-model openai/NAME."


def _unpriced(suite: AnySuite) -> Iterator[str]:
    for target in suite.kind.targets(suite) if suite.spec.price else ():
        if provider_of(target.model).is_billed and target.model not in prices(suite.spec):
            yield f"--mg-price gives no price for {target.model}, so its cost is not counted."
