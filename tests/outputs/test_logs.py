"""Outputs that people already have. make_logs.py wrote those in logs/ with the real tools."""

import json
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from mathgate.errors import MathgateError
from mathgate.run.outputs import graded_against, graded_alone
from mathgate.systems.recording import Recording
from support.harnesses import PROBLEMS, write_problems
from support.servers import completion

LOGS = Path(__file__).with_name("logs")
LIGHTEVAL = pytest.param(
    "lighteval.parquet", "ccwc", marks=pytest.mark.skipif(not find_spec("pyarrow"), reason="extra")
)
EACH_LOG = [("lm_eval_repeats.jsonl", "cw cc wc cc"), ("inspect_epochs.eval", "cw cc wt cc"), LIGHTEVAL]


def letters(records):
    """The outcomes' first letters, with an item's samples together."""
    by_id = {}
    for record in sorted(records, key=lambda record: record["sample"]):
        by_id[record["id"]] = by_id.get(record["id"], "") + record["outcome"][0]
    return (" " if len(by_id) < len(records) else "").join(by_id.values())


@pytest.fixture
def grade(project):
    def run(rows, data=None, name="out.jsonl", **named):
        recording = Recording(project.rows(name, rows), named)
        graded = (
            graded_against(recording, str(project.rows("d.jsonl", data)), {}) if data else graded_alone(recording, {})
        )
        run.notes, run.records = graded.notes, graded.records
        return letters(graded.records)

    return run


def lm_eval_row(number, question, gold, replies, prompt=None, **more):
    arguments = {"gen_args_0": {"arg_0": prompt or question}}
    return {
        "doc_id": number,
        "doc": {"q": question},
        "target": gold,
        "arguments": arguments,
        "resps": [replies],
        **more,
    }


@pytest.mark.parametrize(("log", "outcomes"), EACH_LOG)
def test_a_log_gives_the_same_outcomes_alone_and_against_data_in_any_order(project, log, outcomes):
    recording = Recording(LOGS / log)
    alone = graded_alone(recording, {}).records
    assert letters(sorted(alone, key=lambda record: record["id"])) == outcomes
    rows = [{"question": question, "answer": gold} for question, (gold, _) in PROBLEMS.items()]
    against = graded_against(recording, str(project.rows("d.jsonl", rows[::-1])), {}).records
    assert letters(against[::-1]) == outcomes


@pytest.mark.parametrize(("log", "differences"), [("inspect.eval", 2), ("inspect.json", 2), ("lm_eval.jsonl", 1)])
def test_grade_lists_the_verdicts_that_differ(project, log, differences):
    done = project.mathgate("grade", LOGS / log)
    assert f"differs from mathgate on {differences}." in done.output and "2 correct, 2 wrong" in done.output
    assert "mathgate says correct. Compared `\\frac{7}{2}` with the gold `3.5`" in done.output
    assert done.code == 0 and "Where the file's own verdicts differ" in done.markdown


def test_one_command_gives_gates_and_a_comparison_with_another_tools_log(project):
    options = ["--baseline", LOGS / "lm_eval_repeats.jsonl", "--gate", "pass@2 >= 0.9", "-o", "verdicts.jsonl"]
    options += ["--suite", "sums"]
    done = project.mathgate("grade", LOGS / "inspect_epochs.eval", *options)
    assert (done.code, done.gates, done.metric("pass@2")) == (1, ["missed"], 0.75)
    assert "1 broke, 0 fixed" in done.output and "3 (sample 1): match says correct, mathgate says trunc" in done.output
    assert len((project.folder / "verdicts.jsonl").read_text().splitlines()) == 8
    assert done.path.parent.name == "sums"
    again = project.mathgate("regrade", done.path)
    assert again.records == done.records and "1 broke, 0 fixed" in again.output


def test_a_run_replays_one_log_against_another(project):
    write_problems(project.folder)
    options = ["--model", f"replay/{LOGS}/lm_eval_repeats.jsonl", "--baseline", LOGS / "inspect_epochs.eval"]
    done = project.mathgate("run", "data.jsonl", *options, "--measure", "-n", 1)
    assert (done.code, letters(done.records)) == (0, "cw cc wc cc")
    assert "0 broke, 1 fixed" in done.output and "does not say which replies were cut off" in done.output
    assert "exact_match (strict-match) has 2 of 4 correct, and differs from mathgate on 1." in done.output


def test_a_log_is_also_a_data_set(project):
    shutil.copy(LOGS / "inspect_epochs.eval", project.folder / "log.eval")
    done = project.mathgate("run", "log.eval", "--model", "replay/log.eval")
    assert letters(done.records) == "cw cc wt cc"


def test_the_log_of_other_problems_is_no_baseline(project):
    project.sums(2)
    done = project.pytest("specs", *project.replay(2), "--mg-baseline", LOGS / "lm_eval.jsonl")
    assert done.code == 2 and "neither the questions nor the ids of sums" in done.output


def test_what_a_cancelled_run_never_reached_is_ungraded(project):
    log = json.loads((LOGS / "inspect.json").read_text())
    path = project.write("log.json", json.dumps({**log, "status": "cancelled", "samples": log["samples"][:2]}))
    assert letters(graded_alone(Recording(path), {}).records) == "ccee"


def test_a_count_from_zero_is_never_taken_for_an_id(grade):
    data = [{"question": f"What is 1 + {n}", "answer": n + 1} for n in (1, 12, 5, 5)]
    log = [lm_eval_row(n, row["question"], "?", [str(row["answer"])]) for n, row in enumerate(data)]
    assert grade(log, data) == "cccc"
    asked = [lm_eval_row(n, f"Q: {row['question']}\nA:", "?", [str(row["answer"])]) for n, row in enumerate(data)]
    assert grade(asked[1:], data) == "eccc"
    assert grade([{"id": n, **row, "response": row["answer"]} for n, row in enumerate(data[:3])], data[:3]) == "ccc"


def test_no_reply_serves_two_items(grade):
    data = [{"id": name, "question": "What is 1 + 1?", "answer": 2} for name in "ab"]
    assert grade([{"id": "a", "question": "What is 1 + 1?", "response": "2"}], data) == "ce"


def test_a_data_set_is_not_its_own_replies(grade):
    data = [{"id": 1, "question": "What is 1 + 1?", "answer": 2}]
    with pytest.raises(MathgateError, match="found no response"):
        grade(data, data)


def test_a_list_of_replies_in_a_row(grade):
    row = {"idx": 0, "question": "Half?", "gt": "1/2", "pred": ["9", "9"], "score": [False, False]}
    assert grade([{**row, "code": [r"\boxed{0.5}", r"\boxed{3}"]}]) == "cw"
    assert [record["theirs"] for record in grade.records] == [{"score": False}] * 2
    assert grade([{"answer": 2, "generations": ["2", "2"], "finish_reasons": ["stop", "length"]}]) == "ct"
    assert grade([{"answer": 2, "completion": [{"role": "assistant", "content": "2"}]}]) == "c"
    with pytest.raises(MathgateError, match="'score' has 2 entries for 1 replies"):
        grade([{**row, "code": ["1"]}])


def test_rows_with_no_question_are_graded_as_verify_does_and_can_be_regraded(project):
    rows = [
        {"gold": "C_1 e^x + C_2 e^{-x}", "response": r"\boxed{y = C_1\cosh x + C_2\sinh x}"},
        {"check": {"solves": "x^2 = 4"}, "response": "2"},
        {"error": "timed out"},
    ]
    done = project.mathgate("grade", project.rows("out.jsonl", rows))
    assert (done.code, letters(done.records)) == (0, "cce") and "3: error." in done.output
    assert project.mathgate("regrade", done.path).records == done.records


def test_a_row_with_a_check_needs_no_gold(grade):
    assert grade([{"check": {"solves": "x^2 = 4", "span": None}, "responses": ["-2", "3"]}]) == "cw"


def test_rows_of_one_id_are_samples_unless_their_problems_differ(grade):
    rows = [{"id": 1, "gold": gold, "response": "2"} for gold in (2, 2, 3)]
    assert grade(rows) == "cc w" and grade.records[2]["id"] == "1 (2)"


def test_only_a_real_stop_is_graded(grade):
    reasons = ["stop", "end_turn", "length", "MAX_TOKENS", "content_filter", "abort", None]
    rows = [{"id": n, "gold": 2, "response": r"\boxed{2}", "finish_reason": one} for n, one in enumerate(reasons, 1)]
    assert grade(rows) == grade(rows, [{"question": f"q{n}", "answer": 2} for n in range(7)]) == "ccttnee"


def test_a_thinking_that_the_prompt_opened(grade, project):
    finished, cut = r"Hm.</think>\boxed{2}", r"Maybe \boxed{2}, but"
    opened = [lm_eval_row(0, "Go", "2", [r"\boxed{2}"], "Go<think>\n")]
    assert grade(opened) == "t"
    project.write("results_1.json", '{"config": {"model_args": {"think_end_token": "</think>"}}}')
    assert grade(opened, name="samples_task_1.jsonl") == "c"
    assert grade([lm_eval_row(0, "Go", "2", [finished, cut])]) == "ct"
    assert grade([{"gold": 2, "response": reply} for reply in (finished, finished, cut)]) == "cct"
    assert grade([{"gold": 2, "response": reply} for reply in (finished, "2", "2")]) == "ccc"
    assert "add a `finish` column" in grade.notes[0]
    assert grade([{"gold": 2, "response": r"<seed:think>\boxed{2}"}]) == "n"


def test_any_of_lm_evals_targets_is_right(grade):
    assert grade([lm_eval_row(0, "Go", "['1', '2']", ["2"]), lm_eval_row(1, "Go on", "[1, 2]", ["2"])]) == "cw"
    with pytest.raises(MathgateError, match="likelihoods"):
        grade([lm_eval_row(0, "Go", "1", [["-1.5", "False"]])])
    with pytest.raises(MathgateError, match="--log_samples"):
        grade([{"results": {}, "n-shot": {}}])


def test_the_results_of_a_batch(grade):
    def result(name, body, status=200):
        return {
            "id": "batch_req_1",
            "custom_id": name,
            "response": {"status_code": status, "body": body},
            "error": None,
        }

    said = {"type": "message", "content": [{"type": "output_text", "text": "2"}]}
    rows = [
        {
            "id": "batch_req_0",
            "custom_id": "5",
            "response": None,
            "error": {"code": "batch_expired", "message": "Late"},
        },
        result("4", {"error": {"message": "Bad"}}, 400),
        result("3", {"status": "completed", "output": [said]}),
        result("2", completion("2", "length")),
        result("1", completion("2")),
    ]
    assert grade(rows, [{"question": f"q{n}", "answer": 2} for n in range(6)]) == "ctceee"
    assert grade.records[0]["output_tokens"] == 5 and "Late" in grade.records[4]["reason"]
    several = {"choices": completion("2")["choices"] + completion("3")["choices"]}
    assert grade([result("1", several)], [{"question": "q", "answer": 2}]) == "cw"
    with pytest.raises(MathgateError, match="--data"):
        grade(rows)


def test_a_table_as_a_spreadsheet_saves_it(project):
    path = project.write("t.csv", "Id;Gold;Response;Score\na;2,5;5/2;1\nb;3;4;0,00\nTotal;;;1\n")
    records = graded_alone(Recording(path), {}).records
    assert (letters(records), records[1]["theirs"]) == ("cw", {"score": False})
    with pytest.raises(MathgateError, match=r"t\.csv:2.*a date"):
        graded_alone(Recording(project.write("t.csv", "gold,response\n2-Jan,1/2\n")), {})
    with pytest.raises(MathgateError, match="missing value"):
        graded_alone(Recording(project.write("t.csv", "gold,response\nNaN,1\n")), {})


def test_a_damaged_archive(project):
    whole = (LOGS / "inspect.eval").read_bytes()
    for damaged in (whole[:5000], whole[:1500] + bytes(500) + whole[2000:]):
        (project.folder / "log.eval").write_bytes(damaged)
        with pytest.raises(MathgateError, match="cannot be read as an Inspect log"):
            Recording(project.folder / "log.eval")
