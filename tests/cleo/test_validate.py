"""`build`, `validate` and `export-inspect`, and running what they write."""

import json
import shutil
from pathlib import Path

import mpmath
import pytest

from support.cleo import DATASET, OVERRIDES, QUEUE, THREADS, built, bundle_of, cleo, files, rows, write_rows
from support.tools import answering, completed

OLD_FIELDS = """item_id snapshot_date site question_id cleo_answer_id accepted_answer_id question_url cleo_answer_url
accepted_answer_url content_license_question content_license_cleo content_license_accepted title_raw
question_body_html_raw cleo_body_html_raw accepted_body_html_raw prompt_full_question_sanitized prompt_integral_only
integral_latex cleo_reference_latex accepted_reference_latex integral_numeric cleo_reference_numeric
accepted_reference_numeric best_reference_numeric numeric_delta_cleo numeric_delta_accepted numeric_pass_cleo
numeric_pass_accepted is_integral_candidate is_scorable_numeric status manual_review_reason""".split()  # noqa: SIM905


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_build_keeps_the_fields_and_the_credit():
    bundle = bundle_of(THREADS)
    bundle["metadata"]["site"] = "mathoverflow.net"
    del bundle["questions"][1]
    write_rows("elsewhere.json", [bundle])
    summary = json.loads(cleo("build", "--raw-bundle-path", "elsewhere.json").stdout)
    assert summary["status_counts"] == {"ok": 2, "fetch_error": 1, "non_integral": 1}
    assert summary == json.loads(Path("reports/build_summary.json").read_text())
    item = rows()[3]
    assert list(item)[:33] == OLD_FIELDS
    assert (item["item_id"], item["accepted_answer_url"]) == ("q4_a104", "https://mathoverflow.net/a/9004")
    assert (item["cleo_author"], item["content_license_accepted"], item["is_scorable_numeric"]) == (
        "René",
        "CC BY-SA 3.0",
        False,
    )
    cleo("validate")
    assert [item["status"] for item in rows(QUEUE)] == ["fetch_error"]


def test_validate_checks_each_reference_in_parallel():
    built()
    summary = json.loads(cleo("validate", "--jobs", 2).stdout)
    assert summary["status_counts"] == {"ok": 2, "needs_manual_review": 1, "non_integral": 1}
    assert [item["item_id"] for item in rows(summary["scorable_file"])] == ["q1_a101", "q4_a104"]
    with mpmath.workdps(90):
        assert rows()[0]["best_reference_numeric"] == rows()[0]["integral_numeric"] == mpmath.nstr(mpmath.pi / 4, 80)
    (queued,) = rows(summary["unresolved_file"])
    assert (queued["numeric_pass_cleo"], queued["numeric_delta_cleo"]) == (False, "6.5")
    assert "disagrees" in queued["manual_review_reason"]


def test_one_wrong_reference_of_two_is_queued_and_the_other_is_used():
    (item,) = built([{**THREADS[3], "accepted": r"So $I=\log 3$."}], "validate")
    assert (item["status"], item["best_reference_numeric"][:6], rows(QUEUE)) == ("ok", "0.6931", [item])
    assert "disagrees" in cleo("review", typed="q\n").output


def test_an_old_data_set_opens_and_its_wrong_verdicts_are_mended():
    old = [{name: item[name] for name in OLD_FIELDS} for item in built()]
    old[1] |= {"status": "ok", "is_scorable_numeric": True, "best_reference_numeric": "7.0", "theirs": 1}
    write_rows(DATASET, old)
    cleo("validate", "--dps", 12)
    assert (rows()[1]["status"], rows()[1]["theirs"], rows()[0]["integral_numeric"]) == (
        "needs_manual_review",
        1,
        "0.785398163397",
    )


def test_a_decimal_from_the_question_is_marked():
    question = r"$$\int_0^1\operatorname{Foo}(x)\,dx\approx0.693147180$$"
    right, wrong = built([{"question": question, "cleo": f"$${answer}$$"} for answer in (r"\ln2", r"\ln3")], "validate")
    assert (right["integral_numeric"], right["integral_numeric_source"], right["integral_numeric_digits"]) == (
        "0.693147180",
        "question",
        9,
    )
    assert (right["status"], wrong["status"]) == ("ok", "needs_manual_review")


def test_overrides_apply_survive_a_build_and_can_be_dropped():
    original = built(THREADS, "validate")
    write_rows(
        OVERRIDES,
        [
            {"item_id": "q2_a102", "is_integral_candidate": False},
            {"item_id": "q2_a102", "integral_latex": r"\int_0^7dx"},
        ],
    )
    cleo("validate")
    assert rows()[1]["status"] == "ok"
    assert r"\int_0^7dx" in built()[1]["prompt_integral_only"]
    write_rows(OVERRIDES, [])
    cleo("validate")
    assert rows() == original


@pytest.mark.parametrize(
    ("override", "flags", "said"),
    [
        ({"item_id": "q2_a103"}, [], "no item 'q2_a103'"),
        ({"item_id": "q2_a102", "integral_latx": "1"}, [], "Did you mean 'integral_latex'"),
        ({"item_id": "q2_a102", "is_integral_candidate": "perhaps"}, [], "is_integral_candidate"),
        ({"item_id": "q2_a102", "cleo_reference_latex": "\frac12"}, [], "backslash"),
        ({"integral_latex": "1"}, [], "'item_id' is missing"),
        ({"item_id": "q2_a102"}, ["--overrides-path", "typo.jsonl"], "no such file"),
        ({"item_id": "q2_a102"}, ["--input-path", "typo.jsonl"], "no such file"),
        ({"item_id": "q2_a102"}, ["--scorable-path", DATASET], "a file of its own"),
        ({"item_id": "q2_a102"}, ["--unresolved-path", OVERRIDES], "a file of its own"),
        ({"item_id": "q2_a102"}, ["--unresolved-path", f"{DATASET}/under-a-file"], "cannot be written"),
    ],
)
def test_an_error_changes_nothing(override, flags, said):
    built()
    write_rows(OVERRIDES, [override])
    before = files()
    assert said in cleo("validate", *flags, code=2).output
    assert files() == before


def test_a_damaged_data_set_is_replaced_unless_it_holds_overrides():
    original = built()
    DATASET.write_text(DATASET.read_text() + "{")
    assert built() == original
    write_rows(OVERRIDES, [{"item_id": "q2_a102", "integral_latex": r"\int_0^7dx"}])
    cleo("validate")
    DATASET.write_text(DATASET.read_text() + "{")
    before = files()
    assert "holds overrides or repairs" in cleo("build", code=2).output
    assert files() == before


def test_a_repair_counts_only_if_it_evaluates(serve, monkeypatch):
    pytest.importorskip("inspect_ai")
    repairs = {"Half": r"\frac12", "Junk": r"\stilljunk", "Foo": r"\frac12"}
    model = serve(
        lambda call: completed(
            json.dumps({"repaired_latex": next(new for old, new in repairs.items() if old in call.prompt)})
        )
    )
    monkeypatch.setenv("LOCAL_API_KEY", "x")
    threads = [{"question": r"$$\int_0^1x\,dx$$", "cleo": rf"$$I=\{name}$$"} for name in ("Half", "Junk")]
    threads.append({"question": r"$$\int_0^1\Foo\,dx$$", "cleo": r"$$\frac12$$"})
    built(threads)
    cleo("validate", "--parser-repair-model", "openai-api/local/m", "--parser-repair-base-url", model.url)
    assert [item["status"] for item in rows()] == ["ok", "needs_manual_review", "needs_manual_review"]
    mended, junk, solved = built(threads, "validate")
    assert (mended["cleo_reference_latex"], mended["repairs"]["cleo_reference_latex"]["was"]) == (r"\frac12", r"\Half")
    assert (junk["cleo_reference_latex"], solved["integral_latex"], len(model.calls)) == (
        r"\Junk",
        r"\int_0^1\Foo\,dx",
        3,
    )


def test_only_scorable_items_are_exported():
    built()
    assert "cleo validate" in cleo("export-inspect", code=2).output
    cleo("validate")
    summary = json.loads(cleo("export-inspect").stdout)
    item = rows()[0]
    assert summary["full_question_samples"] == 2
    assert rows(summary["integral_only_path"])[0] == {
        "id": "q1_a101_integral",
        "input": item["prompt_integral_only"],
        "target": "",
        "metadata": item,
    }
    Path("inspect_tasks/cleo_bench_eval.py").write_text("# theirs")
    cleo("export-inspect")
    assert Path("inspect_tasks/cleo_bench_eval.py").read_text() == "# theirs"


def test_the_validated_file_runs_and_pick_knows_its_report(project, load):
    Path("specs").mkdir()
    shutil.copy(Path(__file__).parents[2] / "specs/cleo.yaml", "specs")
    assert "no data" in load(name="specs/cleo.yaml").skipped
    built([THREADS[2], *THREADS], "validate", "export-inspect")
    assert [item.id for item in load(name="specs/cleo.yaml").items] == [
        "q2_a102",
        "q2_a102_integral",
        "q5_a105",
        "q5_a105_integral",
    ]
    project.rows("replies.jsonl", [{"id": "q2_a102", "response": answering(r"\arctan1")}])
    done = project.mathgate("run", DATASET, "--model", "replay/replies.jsonl")
    assert done.outcomes == {"q2_a102": "correct", "q5_a105": "error"}
    assert "left out as not scorable: 3" in done.output
    assert "q5_a105" in cleo("pick", "--count", 1).stdout
    assert "1 are untried" in cleo("pick", "--count", 2, code=2).output
