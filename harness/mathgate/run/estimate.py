"""What a run would ask and cost, without asking."""

from collections import Counter
from collections.abc import Iterator

from mathgate.kinds.base import AnySuite
from mathgate.reports.metrics import amount
from mathgate.run.idle import idle_settings
from mathgate.run.plan import Plan
from mathgate.systems.costs import cost_of, estimated_tokens

_TOKENS_A_MESSAGE = 4  # the role and separators


def estimate_lines(plan: Plan) -> Iterator[str]:
    tokens: Counter[tuple[AnySuite, str]] = Counter()
    longest: Counter[tuple[AnySuite, str]] = Counter()
    requests: Counter[tuple[AnySuite, str]] = Counter()
    for case in plan.cases:
        requests[case.suite, case.system] += case.suite.kind.requests(case)
        if request := case.suite.kind.request(case):
            sizes = (estimated_tokens(message["content"]) + _TOKENS_A_MESSAGE for message in request.messages)
            tokens[case.suite, case.system] += sum(sizes)
            longest[case.suite, case.system] += request.max_tokens or 0
    for (suite, system), count in requests.items():
        parts = [f"{count} requests", *_usage(suite, system, tokens[suite, system], longest[suite, system])]
        yield f"{suite.name} on {system}: {', '.join(parts)}"
    yield from idle_settings(plan.suites)
    yield f"Dry run: {_total(plan, requests.total())}. Nothing was asked."


def _usage(suite: AnySuite, system: str, sent: int, most: int) -> Iterator[str]:
    if sent:
        yield f"about {sent} input tokens"
        yield f"at most {most} output tokens" if most else "output tokens not limited (see --mg-max-tokens)"
        if (cost := cost_of(system, suite.spec, sent, most)) is not None:
            yield f"cost {'at most about' if most else 'at least'} {amount(cost)}"


def _total(plan: Plan, requests: int) -> str:
    bound = "at most " if any(suite.spec.decide_early for suite in plan.suites) else ""
    has_helpers = any(target.role != "model" for suite in plan.suites for target in suite.kind.targets(suite))
    more = ", and those to the judge or other helper models" if has_helpers else ""
    return f"{bound}{requests} requests would be made{more}"
