"""A scorer for Inspect: `Task(..., scorer=verifier())`, or `inspect score LOG --scorer mathgate/verifier`."""

from typing import Any

from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    NOANSWER,
    SampleScore,
    Score,
    accuracy,
    metric,
    scorer,
    stderr,
)

__all__ = ["verifier"]

_VALUES = {"correct": CORRECT, "no_answer": NOANSWER, "truncated": NOANSWER}


@metric(scores="unreduced")
def unresolved_rate() -> Any:
    def compute(scores: list[SampleScore]) -> float:
        outcomes = [(one.score.metadata or {}).get("outcome") for one in scores]
        return outcomes.count("unresolved") / len(outcomes) if outcomes else 0.0

    return compute


@scorer(metrics=[accuracy(), stderr(), unresolved_rate()])
def verifier(**options: Any) -> Any:
    """Takes the options of `verify`. Those in a sample's metadata win. An unresolved answer counts as incorrect."""
    from mathgate.harnesses.marking import checked, marked, options_in
    from mathgate.kinds.choices import with_choices_listed
    from mathgate.systems.finish import finish_of

    shared = checked(options)

    async def score(state: Any, target: Any) -> Any:
        output = state.output
        # Inspect says `unknown` for every reply of a local model.
        finish = finish_of(output.stop_reason) if output.choices else None
        question = with_choices_listed(state.input_text, [choice.value for choice in state.choices])
        golds = [gold for gold in target.target if gold.strip()]
        facts = marked(golds, output.completion, question, finish or "stop", shared | options_in(state.metadata))
        return Score(
            value=_VALUES.get(facts["outcome"], INCORRECT),
            answer=facts["answer"],
            explanation=facts["reason"],
            metadata={"outcome": facts["outcome"]},
        )

    return score
