import re
from pathlib import Path

import pytest

from mathgate import verify
from mathgate.errors import MathgateError

SHIPPED = Path(__file__).parents[2] / "specs" / "variants.yaml"
PINNED = [("t~1", "934 and x", "1868"), ("t~2", "797 and y", "1594"), ("t~3", "292 and y", "584")]


def template(load, keys, **options):
    return load(f"mathgate: 1\nitems:\n  - {{id: t, {keys}}}\n", **options).items


def test_a_seed_gives_the_same_variants_everywhere(load):
    keys = "question: '<<a>> and <<b>>', variables: {a: 1..999, b: [x, y]}, answer: 2*a"
    assert [(item.id, item.question, item.answer) for item in template(load, keys, seed=7)] == PINNED
    assert [item.question for item in template(load, keys, seed=8)] != [row[1] for row in PINNED]


def test_values_keep_their_meaning_beside_a_power(load):
    keys = "question: '<<a>>^<<n>> - <<a>>', variables: {a: [-3], n: [12]}, answer: a^n - a"
    assert [(item.question, item.answer) for item in template(load, keys, variants=1)] == [
        ("(-3)^{12} - (-3)", "531444")
    ]


def test_a_fraction_is_raised_as_a_whole(load):
    (item,) = template(load, "question: '<<a>>^2', variables: {a: [2/3]}, answer: a^2", variants=1)
    assert (item.question, item.answer) == (r"(\frac{2}{3})^2", r"\frac{4}{9}")


def test_constraints_hold_and_answers_are_computed(load):
    keys = """question: '<<top>>/<<n>> - <<c>>', answer: top/n - c,
        constraints: [top/n is whole, top > n, top % 2 == 1],
        variables: {top: 1..99, n: 2..9, c: -1..-0.25 step 0.25}"""
    for item in template(load, keys, variants=40):
        top, n, c = map(float, re.fullmatch(r"(\d+)/(\d) - \((.+)\)", item.question).groups())
        assert top % n == 0 and top > n and top % 2 and verify(str(top / n - c), item.answer)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("variables: {a: 1..9}, constraints: [a > 1, a > 10], answer: a", "met the constraints; most failed 'a > 10'"),
        ("variables: {a: 1..2}, answer: a", "only 2 different questions, and 3 are wanted"),
        ("variables: {a: 9..1}, answer: a", "is empty"),
        ("variables: {a: 1..9}, answer: a + b", "not one of its numbers"),
        ("variables: {a: 1..9}, answer: 'a +* 2'", "cannot read the formula"),
        ("variables: {a: 1..3}, answer: 1/(a - 2)", "divides by zero"),
        ("variables: {a: 2..9}, answer: sqrt(a + 100)", "no rational value"),
        ("variables: {a: 1..9}, constraints: [a + 1], answer: a", "states nothing"),
        ("variables: {a: 1..9}, constraints: [a > 5], original: {a: 1}, answer: a", "`original` does not meet 'a > 5'"),
    ],
)
def test_a_template_that_cannot_work_says_why(load, keys, message):
    with pytest.raises(MathgateError, match=rf"spec\.yaml:3: .*{re.escape(message)}"):
        template(load, f"question: 'Take <<a>>', {keys}")


def test_the_shipped_templates_give_the_known_answers(load):
    known = [
        "144",
        "5/6",
        "80",
        "5050",
        "5",
        "12",
        "2",
        "48",
        "6",
        "2",
        "2",
        "3, 2",
        "x = 6, y = 4",
        "(x+3)(x+2)",
        "x < 2",
        "3",
        "5",
        "20",
        "120",
        "5/14",
        "2",
        "6x + 2",
        "3/2",
        "1/3",
    ]
    originals = [item for item in load(name=SHIPPED).items if item.variant_of is None]
    assert [item.id for item, gold in zip(originals, known, strict=True) if not verify(gold, item.answer)] == []


def test_the_gap_exposes_a_model_that_memorised(project, load):
    rows = [
        {"id": item.id, "response": f"\\boxed{{{item.answer if item.variant_of is None else -1234}}}"}
        for item in load(name=SHIPPED).items
    ]
    project.rows("r.jsonl", rows)
    done = project.pytest(SHIPPED, "--mg-model", "replay/r.jsonl")
    assert (done.code, done.metric("variant_gap"), done.metric("variant_accuracy")) == (1, 1, 0)
    assert "100.0% of the originals and 0.0% of their variants" in done.markdown
