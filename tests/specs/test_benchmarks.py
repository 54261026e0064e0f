"""The named benchmarks. No test reaches their real addresses."""

import hashlib
import json
import os
import re
from pathlib import Path

import pytest
from aiohttp import web

from mathgate import verify
from mathgate.errors import MathgateError
from mathgate.grading.extract.boxes import last_box
from mathgate.grading.problems.golds import failure_of_gold
from mathgate.run.suites import load_benchmark, tell_apart
from mathgate.specs import benchmarks
from mathgate.specs.document import benchmark_document

SIZES = {
    "gsm8k": 1319,
    "math500": 500,
    "aime24": 30,
    "aime25": 30,
    "amc23": 40,
    "minerva": 272,
    "olympiadbench": 675,
    "college-math": 2818,
    "gaokao2023en": 385,
    "svamp": 1000,
    "sat-math": 32,
    "mgsm": 2750,
    "syntexis": 146,
}
DATA = b'{"question": "What is 1 + 1?", "answer": 2}\n'


def loaded_from(corpora, name, **options):
    return load_benchmark(name, {"data": [str(corpora)], "model": ["openai/m"], "repeats": 1, **options}, {})


def test_every_benchmark_is_listed_credited_and_pinned(project):
    listing = project.mathgate("benchmarks").output
    assert {*benchmarks.names()} == {*SIZES, "openmathbench", "cleo", "calculus"}
    for name in benchmarks.names():
        document = benchmark_document(name)
        assert name in listing and document.settings["credit"] in listing and document.settings["licence"] in listing
        assert "gates" not in document.settings and bool(document.benchmark_urls) == (name in SIZES)
        assert all(re.search(r"/[0-9a-f]{7,40}/", url) for url in document.benchmark_urls)


@pytest.mark.parametrize("name", SIZES)
def test_every_gold_boxed_is_right_and_few_are_set_aside(corpora, name):
    loaded = loaded_from(corpora, name)
    spec, wrong = loaded.suite.spec, []
    for case in loaded.cases:
        gold = last_box(case.item.answer) or case.item.answer
        if loaded.suite.kind.decide(case, {"response": f"So it is \\boxed{{{gold}}}."})["outcome"] != "correct":
            wrong.append((case.item.id, gold))
    assert wrong == [] and len(loaded.items) + len(spec.exclude) == SIZES[name]
    set_aside = [*spec.errata, *(id_ for id_, why in spec.exclude.items() if "empty" not in why)]
    assert len(set_aside) <= SIZES[name] * (0.05 if name == "college-math" else 0.01)


@pytest.mark.parametrize(
    ("language", "reply"),
    [
        ("bn", "উত্তর হল \\boxed{১৮}।"),
        ("te", "సమాధానం \\boxed{౧౮}."),
        ("th", "คำตอบคือ \\boxed{๑๘} ดอลลาร์"),
        ("ja", "答えは \\boxed{１８} ドルです。"),
        ("zh", "答案是 \\boxed{18\\text{美元}}。"),
        ("ru", "Ответ: \\boxed{18 \\text{ долларов}}"),
    ],
)
def test_mgsm_is_graded_in_its_languages_digits(corpora, language, reply):
    loaded = loaded_from(corpora, "mgsm")
    case = next(case for case in loaded.cases if case.item.id == f"{language}-1")
    assert case.item.tags == [language] and loaded.suite.kind.decide(case, {"response": reply})["outcome"] == "correct"


def test_no_gold_of_college_math_fails_its_own_problem(corpora):
    loaded = loaded_from(corpora, "college-math")
    assert [item.id for item in loaded.items if failure_of_gold(item.answer, item.question, None)] == []


@pytest.mark.parametrize("seed", range(3))
def test_each_calculus_problem_takes_its_own_answer_and_not_its_neighbours(seed):
    loaded = load_benchmark("calculus", {"model": ["openai/m"], "seed": seed}, {})
    assert len(loaded.cases) == 66

    def outcome(case, answer):
        return verify(None, f"\\boxed{{{answer}}}", case.item.question, check=case.item.check.given).status

    assert [case.item.id for case in loaded.cases if outcome(case, case.item.answer) != "equal"] == []
    pairs = zip(loaded.cases[::3], loaded.cases[1::3], strict=True)
    others = [(case, other.item.answer) for case, other in pairs if not verify(case.item.answer, other.item.answer)]
    assert len(others) > 18 and {outcome(*pair) for pair in others} == {"different"}


def test_gsm8k_follows_the_protocol_of_the_inference_servers_tests(corpora):
    train, test = (
        [*map(json.loads, (corpora / path).read_bytes().splitlines()[:5])]
        for path in ("benchmarks/gsm8k_train.jsonl", "datasets/gsm8k_test.jsonl")
    )
    loaded = loaded_from(corpora, "GSM8K", api="completions", shots=5)
    request = loaded.suite.kind.request(loaded.cases[0])
    examples = "".join(f"Question: {row['question']}\nAnswer: {row['answer']}\n\n" for row in train)
    assert request.text == f"{examples}Question: {test[0]['question']}\nAnswer:"
    assert (request.stop, request.max_tokens, request.temperature) == (
        ("Question", "Assistant:", "<|separator|>"),
        256,
        0,
    )


def test_a_measurement_fits_one_screen_and_wrong_answers_fail_nothing(project, serve, corpora):
    project.write("test_mine.py", "def test(): assert False")
    server = serve(lambda call: "\\boxed{18}")
    model = "--model", "openai/m", "--base-url", server.url, "--data", corpora
    done = project.mathgate("run", "-x", "svamp", "aime24", *model, "--limit", 200, "-k", "not gsm8k")
    assert done.code == 0 and len(done.output.splitlines()) <= 24
    assert [(result["suite"], result["planned"]) for result in done.report["results"]] == [
        ("svamp", 200),
        ("aime24", 240),
    ]


def test_pytest_names_a_benchmark_by_an_option_and_errors_still_count(project, corpora):
    project.rows("r.jsonl", [{"id": "1", "response": "17"}])
    options = "--mg-model=replay/r.jsonl", "--mg-data", corpora, "--mg-limit=2"
    done = project.pytest("--mg-benchmark", "gsm8k", *options, "-n", 1)
    assert (done.code, done.outcomes) == (10, {"1": "wrong", "2": "error"})


def test_a_path_wins_over_a_name_and_a_slip_gets_advice(project):
    project.write("gsm8k/mine.yaml", "mathgate: 1\nitems: [{id: q1, question: 'What is 1 + 1?', answer: 2}]")
    assert project.mathgate("run", "gsm8k", *project.replay(2)).outcomes == {"q1": "correct"}
    slip = project.mathgate("run", "math50")
    assert slip.code == 4 and "Did you mean 'math500'?" in slip.output


def test_a_spec_builds_on_a_benchmark(load, corpora):
    text = "mathgate: 1\nbenchmark: gaokao2023en\nmax_tokens: 9\nexclude: {'1': why}\nerrata: {052023SATS4_11: 5}\n"
    loaded = load(text + "items: [{question: q, answer: 1}]", data=[str(corpora)])
    assert (loaded.suite.name, loaded.suite.spec.max_tokens, loaded.suite.only_measures) == ("gaokao2023en", 9, True)
    assert {*loaded.suite.spec.exclude} == {"1", "HMMT2023General_9"}
    assert (loaded.items[0].id, loaded.items[-1].id, len(loaded.items)) == ("2", "386", 384)
    other = load(text, name="small.yaml", data=[str(corpora)])
    tell_apart([loaded.suite, other.suite])
    assert (loaded.suite.name, other.suite.name) == ("spec", "small")


def test_other_data_under_a_benchmarks_name_drops_its_corrections_and_needs_consent(load, project):
    project.write("d.jsonl", DATA.decode())
    assert load("mathgate: 1\nbenchmark: college-math\ndataset: d.jsonl").suite.spec.exclude == {}
    remote = f"mathgate: 1\nbenchmark: gsm8k\ndataset: {{url: 'http://127.0.0.1:1/d.jsonl', sha256: '{'0' * 64}'}}"
    assert "--mg-download" in load(remote).skipped


@pytest.fixture
def publish(serve, tmp_path, monkeypatch):
    """Adds the benchmark `tiny`, which is one file, with its data on a server that behaves as it is told."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(benchmarks, "_FOLDER", tmp_path)

    def start(behaviour):
        server = serve(behaviour)
        pin = f"{{url: '{server.root}/test.jsonl', sha256: {hashlib.sha256(DATA).hexdigest()}}}"
        (tmp_path / "tiny.yaml").write_text(f"mathgate: 1\ndataset: {pin}")
        return server

    return start


def cached():
    return [
        path.read_bytes()
        for path in Path(os.environ["XDG_CACHE_HOME"]).rglob("*")
        if path.is_file() and path.stat().st_size
    ]


def test_naming_a_benchmark_downloads_it_once(publish):
    server = publish(lambda call: web.Response(body=DATA))
    assert [len(load_benchmark("tiny", {}, {}).items) for _ in range(2)] == [1, 1]
    assert (len(server.calls), cached()) == (1, [DATA])


@pytest.mark.parametrize(
    ("behaviour", "message"),
    [
        (lambda call: call.stream([DATA[:20]], then="drop"), "cannot be downloaded"),
        (lambda call: web.Response(body=DATA + b"\n"), "its SHA-256 is"),
        (lambda call: web.Response(status=404), "cannot be downloaded"),
    ],
)
def test_a_failed_download_leaves_nothing_in_the_cache(publish, behaviour, message):
    publish(behaviour)
    with pytest.raises(MathgateError, match=message):
        load_benchmark("tiny", {}, {})
    assert cached() == []


def test_a_copy_beneath_a_folder_is_found_by_its_checksum(publish, project):
    server = publish(lambda call: web.Response(status=404))
    project.write("copies/test.jsonl", DATA.decode().replace("2", "3"))
    project.write("copies/deep/renamed", DATA.decode())
    (item,) = load_benchmark("tiny", {"data": [str(project.folder / "copies")]}, {}).items
    assert (item.answer, server.calls) == ("2", [])
    with pytest.raises(MathgateError, match="no such file or folder"):
        load_benchmark("tiny", {"data": ["absent"]}, {})
