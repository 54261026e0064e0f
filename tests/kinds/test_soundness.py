import hashlib
import json
import re
from pathlib import Path

import pytest
import yaml
from aiohttp import web

from mathgate import MathgateError
from mathgate.systems.local.reward import shared_family

SYNTEXIS = Path(__file__).parents[2] / "specs" / "syntexis.yaml"
REPLIES = [
    "0 + 0 = 0.\n\n\\boxed{0}",
    "First, 1 + 1 = 3.\n\nThen 3 - 1 = 2.\n\nSo the answer is \\boxed{2} in all.",
    "I do not know.",
    "3 + 3 = 6, and so the answer is 6.",
]


def replayed(project, replies=REPLIES):
    project.rows("replies.jsonl", [{"id": f"q{n}", "response": reply} for n, reply in enumerate(replies)])
    return ["--mg-model", "replay/replies.jsonl"]


def test_format_answer_and_steps_are_measured_over_every_problem(project):
    project.sums(4, "metrics: [fsr, faa, pss]\ngates: ['pss >= 0.3']")
    done = project.pytest("specs", *replayed(project))
    assert (done.code, done.metric("fsr"), done.metric("faa")) == (0, 0.5, 0.75)
    assert [record["pss"] for record in done.records] == [1, 0.5, None, 1]
    assert done.metric("pss_coverage") == pytest.approx((1 / 2 + 2 / 3 + 0 + 1) / 4)
    assert (done.metric("derived"), done.metric("derived_accuracy")) == (0.5, 0.5)
    assert "low" in done.report["results"][0]["metrics"]["pss"]
    assert done.records[1]["claims"][0] == {
        "step": 0,
        "text": "1 + 1 = 3",
        "status": "invalid",
        "reason": "The left side is 2 and the right side is 3.",
    }
    assert re.search(r"right \| 2 \| 0 \| 1", done.markdown) and re.search(r"wrong \| 0 \| 1 \| 0", done.markdown)
    assert "1 + 1 = 3" in done.markdown
    again = project.mathgate("regrade", done.path)
    assert again.report["results"][0]["metrics"]["pss"] == done.report["results"][0]["metrics"]["pss"]


def test_a_flagged_gold_is_unresolved_and_the_judge_sees_the_whole_reply(project, serve):
    project.sums(3, "metrics: [faa]\nflagged: {q0: prose, q1: not unique}")
    options = replayed(project, ["\\boxed{0}", "By symmetry, \\boxed{7}", "\\boxed{7}"])
    done = project.pytest("specs", *options)
    assert done.outcomes == {"q0": "correct", "q1": "unresolved", "q2": "wrong"}
    assert (done.metric("faa"), done.metric("faa_unflagged")) == (pytest.approx(1 / 3), 0)
    judge = serve(lambda call: '{"equivalent": true}')
    done = project.pytest("specs", *options, "--mg-judge", "openai/j", "--mg-judge-base-url", judge.url)
    assert done.outcomes == {"q0": "correct", "q1": "correct", "q2": "wrong"}
    assert ["By symmetry" in call.prompt and "not unique" in call.prompt for call in judge.calls] == [True]


@pytest.mark.parametrize(("gates", "last"), [("[]", "correct"), ("['pss_critic >= 0.1']", "error")])
def test_a_refutation_overrules_the_critic_and_its_failure_is_never_a_score(project, serve, gates, last):
    def criticise(call):
        return "Hmm." if "3 + 3" in call.prompt else json.dumps({"first_error": 1 if "0 + 0" in call.prompt else -1})

    project.sums(4, f"gates: {gates}")
    options = ["--mg-critic", "openai/c", "--mg-critic-base-url", serve(criticise).url]
    done = project.pytest("specs", *replayed(project), *options)
    assert [record.get("pss_critic") for record in done.records] == [0.5, 0, 0, None]
    assert done.outcomes["q3"] == last
    assert "The critic gave no score to 1 of 4" in done.output


def test_formalization_tells_a_misreading_from_a_slip(project, serve):
    blocks = {"0": "", "1": "<formal>2</formal>", "2": "<formal>2 + 2</formal>", "3": "<formal>3 * 3</formal>"}
    server = serve(lambda call: blocks[call.prompt[8]] + "\\boxed{9}")
    project.sums(4, "metrics: formalization")
    done = project.pytest("specs", *server.options)
    assert [record["formalization"] for record in done.records] == ["missing", "restated", "faithful", "misread"]
    assert done.metric("formalization") == 0.25
    assert "<formal>" in server.calls[0].prompt


def test_a_reward_model_must_be_local(load):
    with pytest.raises(MathgateError, match="Write hf/NAME"):
        load("mathgate: 1\nprm: openai/x\nitems: [{question: a, answer: 1}]")


def test_families_are_told_by_name():
    assert shared_family("prm-judge", "openrouter/qwen/qwq-32b") == "Qwen"
    assert shared_family("prm-judge", "hf/mistralai/Mathstral-7B-v0.1") is None


def test_each_answer_type_has_its_own_hint(load, project):
    kinds = ["number", "integer", "expr", "set", "interval", "bool", "string"]
    rows = [{"id": kind, "prompt": "Why?", "answer_type": kind, "gold": {"value": "1"}} for kind in kinds]
    project.write("data.json", json.dumps({"problems": rows}))
    spec = {**yaml.safe_load(SYNTEXIS.read_text()), "dataset": "data.json"}
    loaded = load(yaml.safe_dump(spec))
    prompts = {loaded.suite.kind.messages(loaded.suite.spec, item)[-1]["content"] for item in loaded.items}
    assert len(prompts) == 7
    assert all(prompt.startswith("Why?\n\n[Final-format]: ") for prompt in prompts)


def test_the_published_suite_downloads_once_and_accepts_right_answers_in_latex(project, serve, corpora):
    import sympy

    data = (corpora / "datasets" / "syntexis.json").read_bytes()
    spec = yaml.safe_load(SYNTEXIS.read_text())
    audit = [json.loads(line) for line in (corpora / "datasets" / "syntexis_audit.jsonl").open()]
    assert spec["dataset"]["sha256"] == hashlib.sha256(data).hexdigest()
    assert set(spec["flagged"]) == {row["id"] for row in audit if row["status"] != "ok"}

    def reply(row):
        gold = row["gold"]["value"]
        if row["id"] in spec["flagged"]:
            return "\\boxed{17}"
        is_formula = row["answer_type"] in ("expr", "integer")
        return f"\\boxed{{{sympy.latex(sympy.sympify(gold), ln_notation=True) if is_formula else gold}}}"

    project.rows("replies.jsonl", [{"id": row["id"], "response": reply(row)} for row in json.loads(data)["problems"]])
    server = serve(lambda call: web.Response(body=data))
    spec["dataset"]["url"] = f"{server.root}/dataset.json"
    project.write("syntexis.yaml", yaml.safe_dump(spec))
    project.env["XDG_CACHE_HOME"] = str(project.folder / "cache")
    done = project.mathgate("run", "syntexis.yaml", "--model", "replay/replies.jsonl", "--download")
    assert done.counts == {"correct": 120, "unresolved": 26}
    assert (done.metric("fsr"), done.metric("faa_unflagged")) == (1, 1)
    assert all(title in done.markdown for title in ("By model", "By answer type", "By role", "against reasoning"))
    first = project.mathgate("run", "syntexis.yaml", "--model", "replay/replies.jsonl", "--limit", 5)
    assert (first.counts, len(server.calls)) == ({"correct": 5}, 1)
