"""What a run would ask and cost, without asking."""

from collections import Counter
from collections.abc import Iterator

from mathgate.reports.metrics import amount
from mathgate.run.idle import idle_settings
from mathgate.run.plan import Plan
from mathgate.systems.costs import cost_of, estimated_tokens

_TOKENS_A_MESSAGE = 4  # the role and separators


def estimate_lines(plan: Plan) -> Iterator[str]:
    tokens: Counter[tuple[str, str]] = Counter()
    longest: Counter[tuple[str, str]] = Counter()
    requests: Counter[tuple[str, str]] = Counter()
    for case in plan.cases:
        requests[case.suite.name, case.system] += case.suite.kind.requests(case)
        if request := case.suite.kind.request(case):
            sizes = (estimated_tokens(message["content"]) + _TOKENS_A_MESSAGE for message in request.messages)
            tokens[case.suite.name, case.system] += sum(sizes)
            longest[case.suite.name, case.system] += request.max_tokens or 0
    suites = {suite.name: suite for suite in plan.suites}
    for (name, system), count in requests.items():
        spec, sent = suites[name].spec, tokens[name, system]
        parts = [f"{count} requests"]
        if sent:
            most = longest[name, system]
            parts.append(f"about {sent} input tokens")
            parts.append(f"at most {most} output tokens" if most else "output tokens not limited (see --mg-max-tokens)")
            if (cost := cost_of(system, spec, sent, most)) is not None:
                parts.append(f"cost {'at most about' if most else 'at least'} {amount(cost)}")
        yield f"{name} on {system}: {', '.join(parts)}"
    yield from idle_settings(plan.suites)
    has_helpers = any(target.role != "model" for suite in plan.suites for target in suite.kind.targets(suite))
    more = ", and those to the judge or other helper models" if has_helpers else ""
    yield f"Dry run: {requests.total()} requests would be made{more}. Nothing was asked."
