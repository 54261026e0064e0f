import csv
import shutil

import pytest


def test_a_baseline_and_compare(project):
    project.sums(40, "gates: [no_regression]")
    before = project.pytest("specs", *project.replay(40, wrong={39}, name="old.jsonl"))
    assert (before.code, before.gates) == (10, ["undecided"])
    alone = shutil.copy(before.path, project.folder / "baseline.json")
    project.sums(42, "gates: [no_regression]")
    after = project.pytest("-n", "2", "specs", *project.replay(42, wrong=range(9)), "--mg-baseline", alone)
    assert (after.code, after.gates) == (1, ["missed"])
    assert "9 broke and 1 were fixed" in after.output and "Compared on the 40 cases that both have" in after.markdown
    assert "the baseline differs in its items." in after.output
    listed = project.mathgate("compare", before.path, after.path).output
    assert (listed.count("  broke  q"), listed.count("  fixed  q39")) == (9, 1)


def test_a_baseline_that_shares_nothing_is_refused_before_asking(project, serve):
    server = serve()
    other = project.pytest(project.sums(2, name="other"), *project.replay(2)).path
    spec = project.sums(2)
    renamed = project.write("renamed.json", other.read_text().replace('"other"', '"sums"').replace('"q', '"p'))
    for baseline, code, message in (
        (other, 2, "It has the suites other, and this run has sums"),
        (renamed, 2, "its ids are 'p0', 'p1' there and 'q0', 'q1' here"),
        (project.write("b.json", "{}"), 4, "not a whole mathgate report"),
    ):
        done = project.pytest(spec, *server.options, "--mg-baseline", baseline)
        assert (done.code, server.calls) == (code, []) and message in done.output


def test_regrade_with_a_mended_gold(project):
    spec = project.sums(3)
    done = project.pytest("specs", *project.replay(3, wrong={1}))
    (project.folder / "replies.jsonl").unlink()
    assert project.mathgate("regrade", done.path).records == done.records
    spec.write_text(spec.read_text().replace("answer: 2,", "answer: 3,"))
    mended = project.mathgate("regrade", done.path, "--spec", spec)
    assert (mended.code, mended.counts) == (0, {"correct": 3})
    spec.write_text(spec.read_text() + "exclude: {q2: it has two readings}\ngates: ['accuracy >= 1']\n")
    fewer = project.mathgate("regrade", done.path, "--spec", spec)
    assert (fewer.counts, fewer.gates) == ({"correct": 2}, ["met"])
    spec.write_text(spec.read_text().replace("items:\n", "items:\n  - {id: new, question: Why, answer: 1}\n"))
    grown = project.mathgate("regrade", done.path, "--spec", spec)
    assert (grown.code, grown.counts, grown.gates) == (10, {"correct": 2, "error": 1}, ["undecided"])
    spec.write_text(spec.read_text().replace("1 + 1", "1 + 2"))
    assert "now asks something else" in project.mathgate("regrade", done.path, "--spec", spec).output


def test_shards_merge_into_the_whole_run(project):
    project.sums(11, "repeats: 2\ngates: ['accuracy >= 0.8']")
    options = project.replay(11, wrong={0, 3, 6}, samples=2)
    whole = project.pytest("specs", *options)
    shards = [project.pytest("specs", *options, "--mg-shard", f"{n}/3", "--mg-report-dir", "shards") for n in (1, 2, 3)]
    assert [shard.code for shard in shards] == [1, 0, 0]  # the others could not make up for the first
    merged = project.mathgate("merge", "shards")
    assert (merged.code, merged.report["results"], merged.report["gates"]) == (
        1,
        whole.report["results"],
        whole.report["gates"],
    )
    assert [(one["id"], one["sample"]) for one in merged.records] == [
        (one["id"], one["sample"]) for one in whole.records
    ]
    unlike = project.pytest("specs", *options, "--mg-shard", "3/3", "--mg-seed", 5)
    partial = project.pytest("specs", *options, "--mg-shard", "3/3", "-k", "q2")
    first, second, _ = (shard.path for shard in shards)
    for paths, message in {
        (second,): "Missing shards: 1/3, 3/3",
        (first, first): "and so is",
        (first, second, unlike.path): "differs in seed",
        (first, second, partial.path): "have 18 of the 22 cases",
        (whole.path,): "not a shard",
    }.items():
        refused = project.mathgate("merge", *paths)
        assert (refused.code, refused.paths) == (2, []) and message in refused.output


def test_a_shard_with_no_item_is_not_needed(project):
    project.sums(2, "gates: ['accuracy >= 0.8']")
    shards = [project.pytest("specs", *project.replay(2), "--mg-shard", f"{n}/3") for n in (1, 2, 3)]
    assert "none of its items falls in the shard 3/3" in shards[2].output
    for _ in range(2):  # the second time, the folder also holds the merged report
        assert project.mathgate("merge", "reports").gates == ["met"]


def test_no_selection_in_a_shard_passes_for_the_whole(project):
    project.sums(1, "gates: ['accuracy >= 0.8']", name="small")
    project.sums(6, "limit: 4\ngates: ['accuracy >= 0.8']")
    options = ["specs", *project.replay(6), "--mg-shard"]
    second = project.pytest(*options, "2/2")
    for selection, message in {"sums": "left out small", "q0": "have 3 of the 4 cases"}.items():
        first = project.pytest(*options, "1/2", "-k", selection)
        assert ("left out all of small" in first.output) == (selection == "sums")
        refused = project.mathgate("merge", first.path, second.path)
        assert refused.code == 2 and message in refused.output


def test_a_folder_of_shards_may_hold_a_failed_try_and_other_files(project):
    project.sums(4, "gates: ['accuracy >= 0.8']")
    project.write("reports/notes.json", "{}")
    assert project.pytest("specs", *project.replay(1), "--mg-shard", "1/2").code == 10
    assert [project.pytest("specs", *project.replay(4), "--mg-shard", f"{n}/2").code for n in (1, 2)] == [0, 0]
    assert project.mathgate("merge", "reports").counts == {"correct": 4}


def test_a_run_names_the_settings_that_it_did_not_use(project, serve):
    project.sums(1)
    idle = ["--data", "sum=copy.jsonl", "--judge-base-url", "http://127.0.0.1:1/v1", "--price", "openai/other=1,2"]
    done = project.mathgate("run", *serve(lambda call: "0").options, *idle, "--stop", "---")
    assert done.code == 0
    assert [note.split()[0] for note in done.report["notes"]] == ["--mg-data", "--mg-judge-base-url", "--mg-price"]


def test_the_score_comes_after_the_list_of_failures(project):
    project.sums(2)
    output = project.mathgate("run", *project.replay(2, wrong={1})).output
    assert output.index("FAILED specs") < output.index("accuracy 50.0%")


def test_a_folder_without_specs_says_what_a_spec_is(project):
    project.rows("data/d.jsonl", [{"question": "q", "answer": 1}])
    done = project.mathgate("run", "data")
    assert done.code == 5 and "name a data file itself" in done.output


def test_csv_cells_are_not_formulas(project):
    replies = ["=HYPERLINK(1)", "+1", " -2", "@SUM(A1)", "\t=1"]
    project.sums(5)
    project.rows("r.jsonl", [{"id": f"q{n}", "response": reply} for n, reply in enumerate(replies)])
    done = project.mathgate("run", "--model", "replay/r.jsonl", "--csv", "-k", "q")
    with done.path.with_suffix(".csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["response"] for row in rows] == [f"'{reply}" for reply in replies]
    assert [row["gold"] for row in rows] == ["0", "2", "4", "6", "8"]


def test_lint_finds_each_kind_of_fault(project):
    project.write(
        "specs/a.yaml",
        r"""
        mathgate: 1
        items:
          - {id: fine, question: 'What is 4 - 2?', answer: 2}
          - {id: twin, question: 'what is 4-2 ?', answer: 3}
          - {id: garbled, question: 'Halve it.', answer: '\frac{1}{'}
          - {id: leak, question: 'What is 6 * 7? (The answer is 42.)', answer: 42}
          - {id: astray, question: 'Which is prime?', choices: [4, 6], answer: 7}
        """,
    )
    project.rows(
        "specs/i.spec.jsonl",
        [{"mathgate": 1, "kind": "integral"}, {"id": "off", "integral": r"\int_0^1 x\,dx", "answer": 7}],
    )
    done = project.mathgate("lint")
    assert done.code == 1 and "5 faults" in done.output
    assert all(
        part in done.output
        for part in ("a.yaml:4: twin", "a.yaml:5: garbled", "a.yaml:6: leak", "a.yaml:7: astray", "i.spec.jsonl:2: off")
    )


def test_the_shipped_specs_pass_lint(project, pytestconfig):
    assert project.mathgate("lint", pytestconfig.rootpath / "specs").code == 0


def test_init_never_overwrites(project):
    assert project.mathgate("init").code == project.mathgate("init").code == 0
    project.write("specs/starter.yaml", "mine")
    assert project.mathgate("init").code == 2 and (project.folder / "specs/starter.yaml").read_text() == "mine"


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.csv"])
def test_grade_lists_where_it_differs(project, name):
    project.rows(
        "rows.jsonl",
        [
            {"answer": "1/2", "output": "So it is 0.5", "is_correct": False},
            {"answer": 3, "output": "4", "is_correct": False},
        ],
    )
    project.write("rows.csv", "Gold;Answer;Correct\n1/2;0.5;FALSE\n3;4;FALSE\n")
    done = project.mathgate("grade", name, "-o", "verdicts.jsonl")
    assert "says wrong, mathgate says correct" in done.output and "differs from mathgate on 1." in done.output
    assert (
        "2 graded: accuracy 50.0%" in done.output
        and len((project.folder / "verdicts.jsonl").read_text().splitlines()) == 2
    )
