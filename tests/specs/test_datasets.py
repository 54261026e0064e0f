import gzip
import hashlib
import json
import re
import sys

import pytest
from aiohttp import web

from mathgate import verify
from mathgate.errors import MathgateError

CLEAN = 'id,question,answer\n1,"Halve π, then double it",\\pi\n2,"Two\nlines; yes",0.10\n'
EXPECTED = [("1", "Halve π, then double it", "\\pi"), ("2", "Two\nlines; yes", "0.10")]
ROWS = [dict(zip(("id", "question", "answer"), row, strict=True)) for row in EXPECTED]
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def triples(loaded):
    return [(item.id, item.question, item.answer) for item in loaded.items]


def delimited(mark):
    return "".join(mark.join(f'"{cell}"' for cell in row) + "\n" for row in [ROWS[0].keys(), *EXPECTED])


@pytest.mark.parametrize(
    ("name", "raw"),
    [
        ("d.csv", CLEAN.encode()),
        ("d.csv", CLEAN.encode("utf-8-sig")),
        ("d.csv", CLEAN.encode("utf-16")),
        ("d.csv", CLEAN.encode("utf-16-be")),
        ("d.csv", CLEAN.replace("\n", "\r\n").encode()),
        ("d.csv", CLEAN.replace("\n", "\r").encode()),
        ("d.csv", CLEAN.rstrip().encode()),
        ("d.csv", ("sep=;\n" + delimited(";")).encode()),
        ("d.CSV", delimited("\t").encode()),
        ("d.tsv", delimited("\t").encode()),
        ("d.csv", CLEAN.replace("id,question,answer", " ID , Question,Final Answer,,").encode()),
        ("d.csv", ("Term 2: question, and answer\n,,\n" + CLEAN.replace("\n2,", "\n\n,,\n2,") + ",,\n").encode()),
        ("d.csv.gz", gzip.compress(CLEAN.encode())),
        ("d.jsonl", JSONL.replace("\n", "\r\n\r\n").encode("utf-16")),
        ("d.jsonl.gz", gzip.compress(JSONL.encode("utf-8-sig"))),
        ("d.json", json.dumps(ROWS, indent=1).encode()),
        ("d.json", json.dumps({"version": 1, "problems": ROWS}).encode()),
        ("d.yaml", json.dumps({"mathgate": 1, "items": ROWS}, indent=1, ensure_ascii=False).encode("utf-16")),
    ],
    ids=range(18),
)
def test_files_as_people_save_them(load, project, name, raw):
    (project.folder / name).write_bytes(raw)
    assert triples(load(name=name)) == EXPECTED


def test_parquet(load, project):
    import pyarrow.parquet

    pyarrow.parquet.write_table(
        pyarrow.table({"ID": [4], "Problem": ["Why?"], "Answer": [204]}), project.folder / "d.parquet"
    )
    assert triples(load(name="d.parquet")) == [("4", "Why?", "204")]


def test_a_class_label_is_read_as_its_name(load, project):
    datasets = pytest.importorskip("datasets")
    rows = datasets.Dataset.from_dict({"question": ["Is 4 even?", "Is 5?"], "answer": [1, 0]})
    rows = rows.cast_column("answer", datasets.ClassLabel(names=["no", "yes"]))
    rows.to_parquet(project.folder / "d.parquet")
    rows.save_to_disk(project.folder / "saved")
    for loaded in (load(name="d.parquet"), load("mathgate: 1\ndataset: {hf: saved}")):
        assert [item.answer for item in loaded.items] == ["yes", "no"]


def test_a_hugging_face_data_set(load, project):
    datasets = pytest.importorskip("datasets")
    datasets.DatasetDict(test=datasets.Dataset.from_list(ROWS)).save_to_disk(project.folder / "saved")
    project.write("repository/test.jsonl", JSONL)
    for name in ("saved", "repository"):
        assert triples(load(f"mathgate: 1\ndataset: {{hf: {name}}}")) == EXPECTED


@pytest.mark.parametrize(
    ("row", "item_id", "gold"),
    [
        ({"question": "q", "answer": "So 2 + 2 = <<2+2=4>>4.\n#### 1,234"}, "1", "1,234"),
        ({"problem": "q", "solution": "So $\\boxed{5}$.", "level": "Level 1"}, "1", "So $\\boxed{5}$."),
        (
            {"problem": "q", "solution": "So $\\boxed{5}$.", "answer": "5", "unique_id": "test/1.json"},
            "test/1.json",
            "5",
        ),
        ({"ID": "2024-I-1", "Problem": "q", "Solution": "Long.", "Answer": 73}, "2024-I-1", "73"),
        (
            {"id": 0, "question": "q", "solution": ["Long."], "final_answer": ["$2$"], "context": None, "answer": None},
            "0",
            "$2$",
        ),
        ({"id": "s", "prompt": "q", "gold": {"type": "expr", "value": "3*pi/2"}, "variant_of": None}, "s", "3*pi/2"),
        ({"question": "q", "choices": ["5", "7"], "answer": 0}, "1", "A"),
        ({"question": "q", "choices": ["2", "1"], "answer": "1"}, "1", "B"),
        ({"question": "q", "options": ["A)5", "B)7"], "correct": "B"}, "1", "B"),
        ({"question": "q", "choices": {"text": ["5", "7"], "label": ["A", "B"]}, "answerKey": "B"}, "1", "B"),
    ],
)
def test_rows_as_they_are_published(load, row, item_id, gold):
    assert triples(load(json.dumps(row), "d.jsonl")) == [(item_id, "q", gold)]


def test_olympiadbench_allows_the_error_that_it_publishes(project):
    rows = [
        {"id": n, "question": "How long?", "final_answer": ["$1.41$"], "error": "1e-1" if n else None} for n in range(3)
    ]
    project.rows("d.jsonl", rows)
    project.rows(
        "r.jsonl", [{"id": n, "response": f"\\boxed{{{answer}}}"} for n, answer in enumerate((1.35, 1.35, 1.3))]
    )
    assert project.pytest("d.jsonl", "--mg-model", "replay/r.jsonl").outcomes == {
        "0": "wrong",
        "1": "correct",
        "2": "wrong",
    }


@pytest.mark.parametrize(
    ("gold", "error", "answer", "is_right"),
    [
        ("$1.41$, $20$", "1e-1,1e0", "1.45, 20.5", True),
        ("$1.41$, $20$", "1e-1,1e0", "1.45, 21.2", False),
        ("$1.41$, $20$", "1e-1,", "1.41, 20.5", False),
        (r"$v=1.2 \times 10^{3}$", "1e2", "1250", True),
        (r"$v=1.2 \times 10^{3}$", "1e2", "1350", False),
    ],
)
def test_an_allowed_error_is_never_exceeded(load, gold, error, answer, is_right):
    (item,) = load(json.dumps({"question": "q", "final_answer": [gold], "error": error}), "d.jsonl").items
    assert bool(verify(item.answer, answer, tolerance=item.tolerance)) == is_right


@pytest.mark.parametrize(
    ("name", "text", "asked", "gold"),
    [
        ("d.csv", "Question,Option A,Option B,Option C,Answer\nq,1,2,,B", "q\n(A) 1\n(B) 2", "B"),
        ("d.csv", "question,choice1,choice2,answer\nq,x,y,y", "q\n(A) x\n(B) y", "B"),
        ("d.csv", f"question,A,B,C,answer\nq,{'x' * 300},y,z,C", f"q\n(A) {'x' * 300}\n(B) y\n(C) z", "C"),
        ("d.csv", "question,choices,answer\nq,['5' '7'],0", "q\n(A) 5\n(B) 7", "A"),
        ("d.csv", "question,a,b,c,answer\nq,1,5,6,49", "q", "49"),
        ("d.csv", "question,a,b,c,answer\nq,1,5,6,6", "q\n(A) 1\n(B) 5\n(C) 6", "C"),
        ("d.jsonl", r'{"problem": "q", "solution": "\\boxed{5}\n#### Done"}', "q", r"\boxed{5}"),
        ("d.jsonl", '{"question": "q", "choices": ["5", "7"], "answer": ["B"]}', "q\n(A) 5\n(B) 7", "B"),
        ("d.csv", "question;A;B;C;answer\nq;2,5;3,5;4;2,5", "q\n(A) 2,5\n(B) 3,5\n(C) 4", "A"),
        ("d.csv", "question,answer\nq,3 marbles", "q", "3 marbles"),
        ("d.csv", 'answer,question\n5","two\nlines"', "two\nlines", '5"'),
        ("d.jsonl", r'{"problem": "q", "solution": "\\boxed{2}", "correct": true}', "q", r"\boxed{2}"),
        ("d.jsonl", '{"question": "q", "options": {"10": "9", "9": "7"}, "answer": "9"}', "q\n(A) 7\n(B) 9", "A"),
        ("d.jsonl", '{"question": "q", "choices": ["5", "7", null], "answer": "7"}', "q\n(A) 5\n(B) 7", "B"),
        (
            "d.jsonl",
            '{"question": "q", "choices": {"text": ["2", "4"], "label": ["1", "2"]}, "answerKey": "2"}',
            "q\n(A) 2\n(B) 4",
            "B",
        ),
        ("d.jsonl", '{"question": "q", "choices": [{"label": "x", "text": "5"}], "answer": "x"}', "q\n(A) 5", "A"),
        ("d.csv", "question,a,b,answer\nq,1,2,2", "q", "2"),
        ("d.csv", "question,final_answer\n" + r'''q,"['$\\nu$', ""f'""]"''', "q", r"$\nu$, f'"),
        ("d.csv", 'question,answer\nq,"[0, 1]"', "q", "[0, 1]"),
        ("d.jsonl", '{"question": "q", "choices": ["2", "0"], "answer": 0}', "q\n(A) 2\n(B) 0", "A"),
        ("d.jsonl", '{"question": "q", "choices": [2, 0], "answer": 0}', "q\n(A) 2\n(B) 0", "B"),
        ("d.jsonl", '{"Body": "Ann has 3.", "Question": "q", "Answer": 3}', "Ann has 3.\n\nq", "3"),
        ("d.jsonl", '{"instruction": "Add.", "input": "1, 2", "target": 3}', "Add.\n\n1, 2", "3"),
        ("d.jsonl", '{"instruction": "Add 1 and 2.", "input": "", "target": 3}', "Add 1 and 2.", "3"),
        ("d.jsonl", '{"instruction": "Add 1 and 2.", "target": 3}', "Add 1 and 2.", "3"),
        ("d.csv", "Instruction,Input,Answer\nAdd 1 and 2.,,3", "Add 1 and 2.", "3"),
        ("d.jsonl", '{"context": "Ann.", "question": "Ann. Why?", "answer": 3}', "Ann. Why?", "3"),
        ("d.jsonl", '{"prompt": [{"role": "user", "content": "q"}], "reward_model": {"ground_truth": 3}}', "q", "3"),
    ],
)
def test_the_whole_question_is_asked(load, name, text, asked, gold):
    (item,) = load(text, name).items
    assert (item.full_question, item.answer) == (asked, gold)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("d.csv", "question,a,b,c,answer\nq,1,5,6,1\nr,1,2,1,0", "could be positions among the columns a, b, c"),
        ("d.csv", "question,A,B,C,answer\nq,2-Jan,1,2,A", "looks like a date"),
        ("d.tsv", 'question\tanswer\n"Why\t1\nIs 5" long\t2\n', "d.tsv:2: a double quote is never closed"),
        ("d.jsonl", '{"question": "q", "choices": [null, "5"], "answer": "5"}', "Give a list of texts"),
    ],
)
def test_what_could_change_a_question_is_refused(load, name, text, message):
    with pytest.raises(MathgateError, match=message):
        load(text, name)


def test_a_proof_does_not_stand_in_for_a_missing_answer(load):
    with pytest.raises(MathgateError, match=r"d\.jsonl:1: 'final_answer' is empty"):
        load('{"question": "Prove it.", "solution": ["By induction on 2."], "final_answer": null}', "d.jsonl")
    assert load(r'{"question": "q", "solution": "So \\boxed{2}.", "answer": null}', "d.jsonl").items


def test_a_32_bit_number_keeps_the_digits_that_were_written(load, project):
    import pyarrow.parquet

    columns = {"question": ["q"], "answer": pyarrow.array([0.1], pyarrow.float32()), "image": [b"\xff"]}
    pyarrow.parquet.write_table(pyarrow.table(columns), project.folder / "d.parquet")
    columns["answer"] = pyarrow.array([[0.1, 2.7]], pyarrow.list_(pyarrow.float32()))
    pyarrow.parquet.write_table(pyarrow.table(columns), project.folder / "e.parquet")
    assert [load(name=name).items[0].answer for name in ("d.parquet", "e.parquet")] == ["0.1", "0.1, 2.7"]


def test_columns_can_be_named_and_the_rest_is_metadata(load, project):
    project.rows("data/d.jsonl", [{"Frage": "q", "answer": "no", "Lösung": {"wert": 3}, "level": 2}])
    (item,) = load("mathgate: 1\ndataset: {path: data/d.jsonl, fields: {question: Frage, answer: Lösung.wert}}").items
    assert (item.question, item.answer, item.metadata) == ("q", "3", {"answer": "no", "level": "2"})


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        *(
            ("d.csv", f"question;answer\nq;{date}\n", "d.csv:2: the answer")
            for date in ("2-Jan", "Mar-04", "1/2/2025", "02.01.2025", "2025-01-02")
        ),
        ("d.csv", "question,answer\nq,1.23457E+11\n", "that a spreadsheet has rounded"),
        ("d.csv", "question,answer\nq,#NAME?\n", "error mark"),
        ("d.csv", "question;answer\nq;1,250\nr;0,5\n", "decimal comma"),
        ("d.csv", "question,answer\nq,2,3\n", "d.csv:2: found 3 cells under 2 columns"),
        ("d.csv", 'question,answer\nq,"1\nr,2\n', "never closed"),
        ("d.csv", "question,answer,Answer\nq,1,2\n", "two columns are named 'answer'"),
        ("d.csv", "question,answer,solution\nq,,5\n", "d.csv:2: 'answer' is empty"),
        ("d.csv", "a,b\n1,2\n", "found no header"),
        (
            "d.jsonl",
            '{"question": "q", "answer": "1"}\n{"question": "q", "answer": "\\frac{1}{2}"}',
            "d.jsonl:2: answer: found '\\x0crac'",
        ),
        (
            "d.jsonl",
            '{"question": "q", "answer": "1"}\n{"question": "q", "answer": "\\sqrt{2}"}',
            "d.jsonl:2: not valid JSON",
        ),
        ("d.jsonl", '{"question": "q", "answer": "1", "answer": "2"}', "d.jsonl:1: 'answer' is given twice"),
        ("d.jsonl", '{"frage": "q", "answer": "1"}', "d.jsonl:1: found no question among the columns frage, answer"),
        ("d.jsonl", '{"question": "q", "choices": ["x", "y", "z"], "answer": 1}', "could count from 0 or from 1"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(load, name, text, message):
    with pytest.raises(MathgateError, match=re.escape(message)):
        load(text, name)


def test_a_spreadsheets_decimal_commas(load):
    assert [item.answer for item in load("question;answer\nq;2,5\nr;-0,75\ns;2, 5\n", "d.csv").items] == [
        "2.5",
        "-0.75",
        "2, 5",
    ]


def test_an_old_encoding_and_a_gzip_bomb_are_refused(load, project):
    (project.folder / "d.csv").write_bytes("question,answer\n2 × 3,6".encode("cp1252"))
    with pytest.raises(MathgateError, match=r"d\.csv:2: .*Save it as UTF-8"):
        load(name="d.csv")
    (project.folder / "d.jsonl.gz").write_bytes(gzip.compress(b" " * 2**24) * 1000)
    with pytest.raises(MathgateError, match="more than the limit"):
        load(name="d.jsonl.gz")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize(
    ("name", "opening", "piece", "message"),
    [
        ("d.csv.gz", "question,answer\n", "q,1\n", "1,000,000 rows"),
        ("d.json.gz", "[", "[],", "20,000,000 values"),
        ("s.yaml", "mathgate: 1\nitems: [", "[],", "5,000,000 lines and commas"),
    ],
)
def test_a_crowded_file_is_refused_under_a_cap_on_memory(project, name, opening, piece, message):
    import resource

    (project.folder / name).write_bytes(gzip.compress((opening + piece * 15_000_000).encode(), 1))
    done = project.mathgate("lint", name, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29)))
    assert message in done.output


def test_commas_inside_json_strings_are_not_values(load):
    assert load(json.dumps({"question": "q", "answer": 1, "notes": '\\"' + "," * 21_000_000}), "d.jsonl").items


def test_a_small_parquet_file_that_repeats_a_long_value_is_refused(load, project):
    import pyarrow.parquet

    questions = pyarrow.DictionaryArray.from_arrays([0] * 2000, ["x" * 2**19])
    table = pyarrow.table({"question": questions, "answer": ["1"] * 2000})
    pyarrow.parquet.write_table(table, project.folder / "d.parquet", store_schema=False)
    with pytest.raises(MathgateError, match="unpacks to more than"):
        load(name="d.parquet")


def test_a_url_is_downloaded_once_on_request_and_checked(load, project, serve, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(project.folder / "cache"))
    server = serve(lambda call: web.Response(body=JSONL.encode()))
    spec = (
        "mathgate: 1\ndataset: "
        f"{{url: '{server.root}/d.jsonl', sha256: '{hashlib.sha256(JSONL.encode()).hexdigest()}'}}"
    )
    assert "--mg-download" in load(spec).skipped and not server.calls
    assert triples(load(download=True)) == triples(load()) == EXPECTED and len(server.calls) == 1
    with pytest.raises(MathgateError, match="its SHA-256 is"):
        load(re.sub("[0-9a-f]{64}", "0" * 64, spec), download=True)
    assert len(list(project.folder.glob("cache/mathgate/*.jsonl"))) == 1


@pytest.mark.parametrize(
    ("name", "count"), [("gsm8k_test.jsonl", 1319), ("minerva_math.jsonl", 272), ("syntexis.json", 146)]
)
def test_a_real_file_runs_directly(project, load, corpora, name, count):
    path = corpora / "datasets" / name
    items = load(name=path).items
    project.rows("r.jsonl", [{"id": item.id, "response": item.answer} for item in items])
    done = project.mathgate("run", path, "--model", "replay/r.jsonl", "-q")
    assert (done.code, done.counts) == (0, {"correct": count})
