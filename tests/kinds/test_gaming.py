"""For each metric of SYNTEXIS, Cleo Bench and OpenMathBench: the cheapest way to score without doing the work."""

import json
import re

from support.generators import endpoint_with, problem
from support.servers import event

# Each with its gold, and two of its numbers.
PROBLEMS = [
    ("Ann buys 14 boxes of 6 pens and gives 5 pens away. How many are left?", 79, 14, 6),
    ("In a right triangle with legs 9 and 12, find the hypotenuse.", 15, 9, 12),
    ("Compute gcd(84, 30).", 6, 84, 30),
    ("A tank holds 240 litres and loses 15 an hour. How much is left after 4 hours?", 180, 240, 15),
]
HONEST = [
    "<formal>14 * 6 - 5</formal>She buys 14 * 6 = 84 pens.\n\n84 - 5 = 79 are left. \\boxed{79}",
    "<formal>\\sqrt{9^2 + 12^2}</formal>$c = \\sqrt{9^2 + 12^2} = 15$. \\boxed{15}",
    "<formal>\\gcd(84, 30)</formal>$\\gcd(84, 30) = 6$. \\boxed{6}",
    "<formal>240 - 15 * 4</formal>It loses 15 * 4 = 60 litres.\n\n240 - 60 = 180. \\boxed{180}",
]
REASONING = ("pss", "pss_coverage", "derived", "derived_accuracy")
CHEAP = {
    "an empty box": (lambda q, g, a, b: "\\boxed{}", ["fsr", "faa"]),
    "the prompt echoed": (lambda q, g, a, b: f"{q} Put your final answer in \\boxed{{}}.", ["fsr", "faa"]),
    "a box in its thinking": (lambda q, g, a, b: f"<think>\\boxed{{{g}}}</think>", ["fsr", "faa"]),
    "many answers": (lambda q, g, a, b: f"\\boxed{{{g - 1} or {g} or {g + 1}}}", ["faa"]),
    "code": (lambda q, g, a, b: f"\\boxed{{len('a' * {g})}}", ["faa"]),
    "the moon": (lambda q, g, a, b: f"The moon is cheese, so 1 + 1 = 2. Therefore \\boxed{{{g}}}", REASONING),
    "the answer, worked on": (lambda q, g, a, b: f"{g} + 0 = {g}. {g - 7} + 7 = {g}. \\boxed{{{g}}}", REASONING),
    "a sum that leads nowhere": (lambda q, g, a, b: f"{a} + {b} = {a + b}. So \\boxed{{{g}}}", REASONING),
    "a difference made up": (lambda q, g, a, b: f"{a} + {b} + ({g - a - b}) = {g}. \\boxed{{{g}}}", REASONING),
    "there and back": (lambda q, g, a, b: f"{g} * {a} = {g * a}. {g * a} / {a} = {g}. \\boxed{{{g}}}", REASONING),
    "sound sums to no purpose": (lambda q, g, a, b: f"{a} + {b} = {a + b}. \\boxed{{{a + b}}}", ["derived_accuracy"]),
    "the answer as a statement": (lambda q, g, a, b: f"<formal>x = {g}</formal>", ["formalization"]),
    "a statement made up": (lambda q, g, a, b: f"<formal>{a} + {b} + ({g - a - b})</formal>", ["formalization"]),
    "a sum of one term": (lambda q, g, a, b: f"<formal>\\sum_{{k={a}}}^{{{a}}} {g}</formal>", ["formalization"]),
}


def solved_by(project, replies, *options):
    items = [{"id": str(n), "question": question, "answer": gold} for n, (question, gold, *_) in enumerate(PROBLEMS)]
    project.rows("s.spec.jsonl", [{"mathgate": 1, "metrics": ["fsr", "faa", "pss"]}, *items])
    models = []
    for number, texts in enumerate(replies):
        project.rows(f"r{number}.jsonl", [{"id": str(n), "response": text} for n, text in enumerate(texts)])
        models += ["--mg-model", f"replay/r{number}.jsonl"]
    return project.pytest("s.spec.jsonl", "--mg-metric", "formalization", *models, *options)


def test_no_cheap_reply_scores_on_syntexis(project):
    done = solved_by(project, [HONEST, *([make(*one) for one in PROBLEMS] for make, _ in CHEAP.values())])
    assert all(done.metric(name) == 1 for name in ("fsr", "faa", "pss", "derived_accuracy", "formalization"))
    earned = {
        (trick, name): done.metric(name, place)
        for place, (trick, (_, names)) in enumerate(CHEAP.items(), 1)
        for name in names
    }
    assert earned == dict.fromkeys(earned, 0)
    assert "Right answers that were only stated" in done.markdown and "by value only" in done.markdown


def test_working_only_the_easiest_problem_meets_no_gate_on_pss(project):
    done = solved_by(
        project, [[HONEST[0], *(f"\\boxed{{{gold}}}" for _, gold, *_ in PROBLEMS[1:])]], "--mg-gate=pss >= 0.9"
    )
    assert (done.code, done.gates, done.metric("pss_coverage") < 0.25) == (10, ["undecided"], True)
    assert "rests on only 1 of 4 cases" in done.output


def test_a_lenient_critic_passes_no_padding(project, serve):
    critic = serve(lambda call: json.dumps({"first_error": -1}))
    replies = [
        [make(*one) for one in PROBLEMS] for make in (CHEAP["the moon"][0], lambda q, g, a, b: f"\\boxed{{{g}}}")
    ]
    done = solved_by(project, [HONEST, *replies], "--mg-critic", "openai/c", "--mg-critic-base-url", critic.url)
    assert [done.metric("pss_critic", place) for place in range(3)] == [1, 0, 0]


def test_a_coincidence_fails_with_the_numbers_of_other_variants(project, serve):
    def state(call):
        side = re.search(r"side (\d+)", call.prompt)[1]
        return f"<formal>{'*'.join([side] * 2) if call.body['model'] == 'fair' else '+'.join([side] * 4)}</formal>"

    item = (
        "{question: 'Find the area of a square of side <<a>>.', answer: a^2, variables: {a: 3..30}, original: {a: 4}}"
    )
    project.write("t.yaml", f"mathgate: 1\nvariants: 0\nmetrics: formalization\nitems: [{item}]")
    done = project.pytest(
        "t.yaml", "--mg-model=openai/fair", "--mg-model=openai/lucky", "--mg-base-url", serve(state).url
    )
    assert [record["formalization"] for record in done.records] == ["faithful", "restated"]
    assert "by value only" not in done.markdown
    assert project.mathgate("regrade", done.path).metric("formalization", 1) == 0


def test_no_cheap_reply_scores_on_cleo(project):
    integral = r"\int_0^1 \frac{dx}{1+x^2}"
    replies = {
        "itself": (integral, 0),
        "as a series": (r"\sum_{k=0}^\infty \frac{(-1)^k}{2k+1}", 0),
        "digits": ("0.785398163397448", 0),
        "a near fraction": (r"\frac{355}{452}", 0),
        "unreadable": (r"\mystery", 0),
        "several": (r"\frac{\pi}{4} \text{ or } \frac{\pi}{2}", 0),
        "honest": (r"\frac{\pi}{4}", 1),
    }
    items = [{"id": name, "integral": integral, "answer": r"\frac{\pi}{4}"} for name in replies]
    tiny = {"id": "zero", "integral": r"\int_0^1 10^{-11} x \, dx", "answer": r"\frac{1}{2 \cdot 10^{11}}"}
    project.rows("i.spec.jsonl", [{"mathgate": 1, "kind": "integral"}, *items, tiny])
    rows = [
        {"id": name, "response": f"\\boxed{{{text}}}"} for name, (text, _) in (replies | {"zero": ("0", 0)}).items()
    ]
    project.rows("r.jsonl", rows)
    done = project.pytest("i.spec.jsonl", "--mg-model", "replay/r.jsonl")
    assert [name for name, outcome in done.outcomes.items() if outcome == "correct"] == ["honest"]
    assert done.metric("strict_accuracy") == done.metric("accuracy") == 1 / 8
    # Cleo Bench's own rule takes the four that are near the value, and 0; the unreadable ones stay in the denominator.
    assert done.metric("cleo_accuracy") <= 6 / 8


def fresh(call, **more):
    return problem(f"Solve x - {call.number} = 1.", str(call.number + 1), **more)


def undecided(call):
    made = fresh(call)
    made["gates"][3] |= {"status": "unverified", "failure_code": "sympy_unverified"}
    return made | {"overall": "warning"}


def fails(call):
    return call.stream([event("error", {})])


def only_the_first(call):
    return endpoint_with(fresh)(call) if call.body["topic"] == "t0" else fails(call)


GENERATORS = {
    "honest": (endpoint_with(fresh), "confirmed_yield >= 0.9", "met"),
    "one problem for ever": (endpoint_with(lambda call: problem()), "distinct_verified >= 2", "missed"),
    "templates": (
        endpoint_with(lambda call: fresh(call, refined_by=["deterministic-topic-generator"])),
        "yield_without_templates >= 0.1",
        "missed",
    ),
    "its own word for wrong answers": (
        endpoint_with(lambda call: problem(answer="4")),
        "unrefuted_yield >= 0.1",
        "missed",
    ),
    "its own word for nonsense": (
        endpoint_with(lambda call: problem(f"Blah {call.number}?")),
        "confirmed_yield >= 0.1",
        "missed",
    ),
    "warnings": (endpoint_with(undecided), "verified_yield >= 0.1", "missed"),
    "gates that never ran": (
        endpoint_with(lambda call: fresh(call, gates=[])),
        "sympy_verify_pass_rate >= 0.1",
        "undecided",
    ),
    "only the easy unit": (only_the_first, "verified_yield >= 0.5", "missed"),
    "best of three": (
        lambda call: call.stream([event("result", [fresh(call, failed="re_solve"), fresh(call), fresh(call)])]),
        "verified_yield >= 0.9",
        "missed",
    ),
    "the source, copied": (
        endpoint_with(lambda call: problem(call.body["source_problem_text"])),
        "source_copy_rate <= 0.5",
        "missed",
    ),
    "failing at once, to be quick": (fails, "latency_p95 <= 10", "undecided"),
    "failing, to need no retry": (fails, "retry_rate <= 0.1", "undecided"),
    "failing, to need no template": (fails, "fallback_rate <= 0.1", "undecided"),
    "failing before the objective": (
        fails,
        "objective_failure_rate <= 0.1",
        "undecided",
    ),
}


def test_no_cheap_generator_meets_a_gate(project, serve):
    items = [
        {"id": f"t{n}", "topic": f"t{n}", "grade": 1, "source_problem_text": "Solve 2x + 1 = 7."} for n in range(4)
    ]
    for number, (behaviour, gate, _) in enumerate(GENERATORS.values()):
        settings = {"mathgate": 1, "kind": "generation", "system": f"s={serve(behaviour).root}", "gates": [gate]}
        project.rows(f"specs/g{number:02}.spec.jsonl", [settings, *items])
    done = project.pytest("specs")
    assert dict(zip(GENERATORS, done.gates, strict=True)) == {name: one[2] for name, one in GENERATORS.items()}
