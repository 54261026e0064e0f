"""The `answer` kind: a question with a gold answer."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from mathgate.errors import MathgateError, suggestion
from mathgate.files import Json
from mathgate.grading.arguments import checked_problem
from mathgate.grading.custom import GRADERS
from mathgate.grading.extract.bound import visible
from mathgate.grading.judge.rubric import answer_prompt, read_answer_ruling
from mathgate.grading.properties.forms import FORMS
from mathgate.grading.verdict import Verdict
from mathgate.grading.verify import verify
from mathgate.kinds.answer_lint import answer_faults
from mathgate.kinds.answer_rows import CONTEXT_COLUMNS, as_items, recognised
from mathgate.kinds.asking import add_cost
from mathgate.kinds.base import Case, Suite
from mathgate.kinds.choices import with_choices_listed
from mathgate.kinds.display import Display, expected, quoted, solving_display
from mathgate.kinds.facts import Record, Reply
from mathgate.kinds.measures import Breakdowns, Measure, Rows, Table
from mathgate.kinds.scorers import ask_critic
from mathgate.kinds.solving import Referral, SolvingKind, unanswered, verdict_facts
from mathgate.kinds.soundness import (
    SoundnessSpec,
    formal_facts,
    soundness_breakdowns,
    soundness_caveats,
    soundness_facts,
    soundness_measures,
    soundness_tables,
    steps_of,
)
from mathgate.kinds.templates import VARIANT_MEASURES, Templated, variant_caveats, variants_of, with_twins
from mathgate.specs.columns import ANSWER_COLUMNS, ID_COLUMNS, QUESTION_COLUMNS
from mathgate.specs.prompt import Example, Prompt
from mathgate.specs.rows import DataRow
from mathgate.specs.schema import Dataset
from mathgate.specs.validation import Strict, located
from mathgate.systems.caller import Caller
from mathgate.systems.chat import Target
from mathgate.systems.local.reward import reward_model_name, reward_process, score_steps


def _form(form: str) -> str:
    if form not in FORMS:
        raise ValueError(f"found {form!r}. {suggestion(form, FORMS)}")
    return form


class Marking(Strict):
    """Set for a whole suite, or for one item."""

    form: Annotated[str, AfterValidator(_form)] | None = None
    """A form that the answer must have, such as `factored`."""
    rounding: Annotated[int, Field(ge=1, le=100)] | None = None
    """Accept a decimal that is the value rounded to at least this many significant digits."""
    tolerance: Annotated[float, Field(ge=0)] | None = None
    """Accept a number within this relative error."""
    grader: str | None = None
    """The name of a grader registered in conftest.py, to use instead of `verify`."""


class AnswerItem(Templated, Marking):
    choices: Annotated[list[str], Field(max_length=26)] = []
    """Options, listed after the question as (A), (B) and so on."""

    @property
    def full_question(self) -> str:
        return with_choices_listed(self.question, self.choices)


class AnswerSpec(SoundnessSpec, Marking):
    pass


AnswerCase = Case[AnswerSpec, AnswerItem]


class AnswerKind(SolvingKind[AnswerSpec, AnswerItem]):
    spec_model = AnswerSpec
    item_model = AnswerItem
    columns = {
        "id": ID_COLUMNS,
        "question": QUESTION_COLUMNS,
        "answer": ANSWER_COLUMNS,
        "check": ("check",),
        "choices": ("choices", "options"),
        "context": CONTEXT_COLUMNS,
        "tags": ("tags",),
        "variant_of": ("variant_of",),
    }
    needed_columns = ("question", "answer")
    long_texts = (*SolvingKind.long_texts, "claims", "sources", "prm", "critic", "formalization_reason")
    default_prompt = Prompt.model_construct(
        user="{{ question }}\n\nReason step by step, and put your final answer in \\boxed{}."
    )

    def recognised(self, rows: Iterable[DataRow], dataset: Dataset) -> Iterable[DataRow]:
        return recognised(rows, dataset)

    def adapted(self, rows: Iterable[DataRow], dataset: Dataset) -> Iterable[DataRow]:
        return as_items(rows, dataset.first_choice)

    def expand(self, spec: AnswerSpec, item: AnswerItem) -> list[AnswerItem]:
        instances = variants_of(item, spec.variants, spec.seed)
        return with_twins(item, instances, spec.seed) if spec.wants("formalization") else instances

    def lint(self, suite: Suite[AnswerSpec], items: list[AnswerItem]) -> Iterator[tuple[str, str]]:
        flagged, ids = suite.spec.flagged, {name for item in items for name in (item.id, item.variant_of)}
        yield from answer_faults(suite.spec, [item for item in items if item.id not in flagged])
        if not (suite.spec.limit or suite.spec.shard):
            yield from (
                (name, "It is flagged, and no item has this id. Mend the id.") for name in flagged if name not in ids
            )

    def check(self, suite: Suite[AnswerSpec], where: str) -> None:
        super().check(suite, where)
        if suite.spec.prm:
            with located(f"{where}: prm"):
                reward_model_name(suite.spec.prm)

    def targets(self, suite: Suite[AnswerSpec]) -> list[Target]:
        critics = [suite.target(suite.spec.critic, "critic")] if suite.spec.critic else []
        return [*super().targets(suite), *critics]

    def prepare(self, suite: Suite[AnswerSpec], caller: Caller) -> None:
        super().prepare(suite, caller)
        if suite.spec.prm:
            reward_process(caller, suite.spec)

    def messages(self, spec: AnswerSpec, item: AnswerItem, examples: Sequence[Example] = ()) -> list[Json]:
        messages = super().messages(spec, item, examples)
        if spec.wants("formalization"):
            from mathgate.grading.formalization import INSTRUCTION

            messages[-1]["content"] += f"\n\n{INSTRUCTION}"
        return messages

    async def ask(self, case: AnswerCase, caller: Caller) -> Reply:
        reply, spec, question = await super().ask(case, caller), case.suite.spec, case.item.full_question
        steps = steps_of(reply.get("response", "")) if spec.scorers else []
        if steps and spec.prm:
            reply["prm"] = await score_steps(caller, spec, question, steps)
        if steps and spec.critic:
            critic = case.suite.target(spec.critic, "critic")
            reply["critic"] = await ask_critic(caller, critic, case.key, question, steps, spec.judge_max_tokens)
            add_cost(reply, reply["critic"].get("cost"))
        return reply

    def grade(self, case: AnswerCase, reply: Reply) -> Json:
        spec, item = case.suite.spec, case.item
        facts = super().grade(case, reply) | soundness_facts(spec, item.full_question, reply)
        if spec.wants("formalization"):
            facts |= formal_facts(item, reply, is_flagged=_flaw(case) is not None)
        for name in spec.scorers:
            # A gate must not be met on whichever solutions happened to be scored.
            if f"{name}_error" in facts and any(f"pss_{name}" in gate for gate in case.suite.gates):
                facts |= {"outcome": "error", "reason": f"A gate needs pss_{name}, and {facts[f'{name}_error']}"}
        return facts

    def explain(self, record: Record) -> list[tuple[str, str]]:
        claim = record.get("refuted")
        refuted = [("refuted", quoted(claim))] if claim else []
        return [*super().explain(record), *refuted]

    def display(self, record: Record) -> Display:
        return solving_display(record, steps_of(record["response"]) if "refuted" in record else ())

    def measures(self, spec: AnswerSpec) -> Mapping[str, Measure]:
        common = super().measures(spec)
        return {self.headline: common[self.headline], **soundness_measures(spec), **common, **VARIANT_MEASURES}

    def caveats(self, suite: Suite[AnswerSpec], rows: Mapping[str, Rows]) -> list[str]:
        return [*super().caveats(suite, rows), *variant_caveats(rows), *soundness_caveats(suite.spec, rows)]

    def breakdowns(self, spec: AnswerSpec) -> Breakdowns:
        return soundness_breakdowns(spec)

    def tables(self, suite: Suite[AnswerSpec], rows: Mapping[str, Rows]) -> list[Table]:
        return [*soundness_tables(suite.spec, rows), *super().tables(suite, rows)]

    def check_item(self, spec: AnswerSpec, item: AnswerItem) -> None:
        super().check_item(spec, item)
        if item.check:
            checked_problem(item.check.given)
        if (name := item.grader or spec.grader) and name not in GRADERS:
            known = f" {suggestion(name, GRADERS)}" if GRADERS else ""
            raise MathgateError(
                f"no grader is registered as {name!r}. Put `@mathgate.grader({name!r})` on a function in "
                f"conftest.py.{known}"
            )

    def prompt_values(self, spec: AnswerSpec, item: AnswerItem) -> dict[str, Any]:
        return {"question": item.full_question}

    def decide(self, case: AnswerCase, reply: Reply) -> Json:
        item, spec = case.item, case.suite.spec
        verdict = verify(
            item.answer,
            reply["response"],
            item.full_question,
            form=item.form or spec.form,
            rounding=spec.rounding if item.rounding is None else item.rounding,
            tolerance=spec.tolerance if item.tolerance is None else item.tolerance,
            check=item.check.given if item.check else None,
        )
        if name := item.grader or spec.grader:
            return unanswered(reply, verdict.committed, reply["response"].strip() or None) or _by_grader(
                name, item, reply, verdict
            )
        facts = verdict_facts(verdict, reply)
        flaw = _flaw(case)
        if flaw is not None and facts["outcome"] in ("wrong", "no_answer") and visible(reply["response"]).strip():
            return {
                **facts,
                "outcome": "unresolved",
                "reason": f"The gold is flagged ({flaw}), so a mismatch proves nothing.",
            }
        return facts

    def referral(self, case: AnswerCase, reply: Reply) -> Referral | None:
        item = case.item
        if item.grader or case.suite.spec.grader:
            return None
        facts = self.decide(case, reply)
        if facts["outcome"] != "unresolved":
            return None
        gold, candidate = expected(item.model_dump()), facts["answer"]
        if (flaw := _flaw(case)) is not None:
            gold += f"\n(This reference is flawed: {flaw}. Accept any right and complete answer to the question.)"
        if flaw is not None or candidate is None:
            candidate = visible(reply["response"])  # a proof has no final value to stand for it
        return answer_prompt(item.full_question, gold, candidate), read_answer_ruling


def _flaw(case: AnswerCase) -> str | None:
    flagged = case.suite.spec.flagged
    return flagged.get(case.item.id, flagged.get(case.item.variant_of or ""))


def _by_grader(name: str, item: AnswerItem, reply: Reply, verdict: Verdict) -> Json:
    try:
        result = GRADERS[name](item.answer, reply["response"], item.model_dump())
    except Exception as error:  # the user's own code
        raise MathgateError(f"The grader {name!r} raised {type(error).__name__}: {error}. Mend it.") from error
    if isinstance(result, Verdict):
        return verdict_facts(result, reply)
    if not isinstance(result, bool | None):
        raise MathgateError(f"The grader {name!r} returned {result!r}. Return True, False, None or a verdict.")
    outcome = {True: "correct", False: "wrong", None: "unresolved"}[result]
    return {"outcome": outcome, "reason": f"The grader {name!r} returned {result}.", "answer": verdict.answer}
