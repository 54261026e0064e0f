"""Rows that cannot be graded as they stand, and `exclude` and `errata`."""

import json

import pytest

from mathgate.errors import MathgateError


def golds(loaded):
    return {item.id: item.answer for item in loaded.items}


def refusal_of(load, *arguments, **options):
    with pytest.raises(MathgateError) as caught:
        load(*arguments, **options)
    return str(caught.value)


def test_one_refusal_names_every_bad_row_and_its_spec_can_be_pasted(load, project):
    good = '{"question": "q", "answer": 1}'
    bad = [
        '{"question": "q", "answer": ""}',
        '{"question": "q", "answer": NaN}',
        '{"question": "q", "answer": "n/a"}',
        '{"question": "q", "answer": "\\frac{1}{2}"}',
        '{"question": "q", "answer": "\\sqrt{2}"}',
        '{"question": "q", "answer": null, "solution": "By induction."}',
        '{"question": "q", "answer": "E", "choices": ["1", "2"]}',
    ]
    project.write("d.jsonl", "\n".join([good, *bad * 5, good]))
    message = refusal_of(load, name="d.jsonl")
    assert all(f"d.jsonl:{line}: " in message for line in range(2, 37))
    assert golds(load(message[message.index("mathgate: 1") :])) == {"1": "1", "37": "1"}


def test_the_exclude_to_paste_keeps_what_the_spec_had(load, project):
    project.write("d.csv", "id,question,answer\na,q,1\nb,q,\nc,q,2-Jan\nd,q,1,2\ne,q,5")
    opening = "mathgate: 1\ndataset: d.csv\n"
    message = refusal_of(load, opening + "exclude: {a: too easy}")
    assert golds(load(opening + message[message.index("\nexclude:") :])) == {"e": "5"}


def test_errata_mend_bad_rows_and_inline_items(load, project):
    project.write("d.csv", "question,answer\nq,\nq,2-Jan\nq,3")
    errata = "errata: {1: 0.10, 2: [0, 1], 3: 1/2}\nexclude: {4: why}"
    loaded = load(f"mathgate: 1\nitems: [{{question: q, answer: 9}}]\ndataset: d.csv\n{errata}", model=["openai/m"])
    assert (golds(loaded), loaded.suite.size) == ({"1": "0.10", "2": "[0, 1]", "3": "1/2"}, 3)


@pytest.mark.parametrize("key", ["exclude", "errata"])
def test_an_id_that_no_item_has_is_refused(load, key):
    message = refusal_of(load, f"mathgate: 1\nitems: [{{question: q, answer: 9}}]\n{key}:\n  '0': 5")
    assert f"spec.yaml:4: {key}: no item has the id '0'" in message


@pytest.mark.parametrize(
    ("delimiter", "column", "message"),
    [
        (",", ["3", "NaN"], "missing value"),
        (",", ["3", "N/A"], "missing value"),
        (",", ["3", "-4", "(7)"], "Write -7 or 7"),
        (";", ["2,5", "1.250"], "could separate thousands"),
        ("\t", ["3", "2,5"], "Write 2.5 or 2, 5"),
    ],
)
def test_a_gold_in_doubt_is_refused_with_its_cause(load, delimiter, column, message):
    rows = [f"question{delimiter}answer", *(f"q{delimiter}{gold}" for gold in column)]
    assert message in refusal_of(load, "\n".join(rows), name="d.csv")


@pytest.mark.parametrize(
    ("delimiter", "column", "meant"),
    [
        (",", ["x + 1", "x^2", "(7)", "$n/a$"], None),
        (";", ["1.250", "3"], None),
        (";", ["2,5", "1.250,5", "1.250.000"], ["2.5", "1250.5", "1250000"]),
        ("\t", ["2,125", "2, 5", "1,2,3"], None),
    ],
)
def test_a_gold_that_its_column_makes_clear_is_read(load, delimiter, column, meant):
    rows = [f"question{delimiter}answer", *(f"q{delimiter}{gold}" for gold in column)]
    assert list(golds(load("\n".join(rows), name="d.csv")).values()) == (meant or column)


@pytest.mark.parametrize("options", ["A) $f(3)$ B) 4", "(A) $f(3)$\n(B) 4", "A. $f(3)$ B. 4", "a ) $f(3)$ , b ) 4"])
def test_choices_in_one_text_are_split(load, options):
    (item,) = load(json.dumps({"question": "q", "options": options, "answer": "B"}), name="d.jsonl").items
    assert (item.choices, item.answer) == (["$f(3)$", "4"], "B")


def test_two_files_of_one_name_are_told_apart_by_their_folders(project):
    for folder in ("data/easy", "data/hard"):
        project.rows(f"{folder}/test.jsonl", [{"id": "q1", "question": "What is 1 + 1?", "answer": 2}])
    done = project.pytest("data/easy/test.jsonl", "data/hard/test.jsonl", *project.replay(2))
    assert done.code == 0 and [record["suite"] for record in done.records] == ["easy-test", "hard-test"]
