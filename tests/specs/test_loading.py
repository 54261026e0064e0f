import json
import re
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
import yaml

from mathgate.errors import MathgateError
from mathgate.kinds.json_schema import spec_schema
from mathgate.plugin.options import OPTIONS
from mathgate.specs.settings import Settings

ROOT = Path(__file__).parents[2]
ITEM = "items:\n  - {question: Why, answer: 1}\n"


@pytest.mark.parametrize(
    "gold",
    [
        "0.10",
        "010",
        "1:30",
        "no",
        "null",
        "1e3",
        "1_000",
        "0x1F",
        "2024-01-02",
        "[0, 1]",
        "{1, 2}",
        "[[1, 2], [3, 4]]",
        "2, 3",
        "\\frac{1}{2}",
    ],
)
def test_a_gold_stays_the_text_that_was_typed(load, gold):
    (item,) = load(f"mathgate: 1\nitems:\n  - id: 007\n    question: 왜 π?\n    answer: {gold}\n").items
    assert (item.id, item.answer) == ("007", gold)


def test_json_numbers_stay_text_and_lists_join(load):
    text = '{"question": "a", "answer": 0.10, "id": 7}\n\n{"question": "b", "answer": ["1", 2]}'
    assert [(item.id, item.answer) for item in load(text, "s.spec.jsonl").items] == [("7", "0.10"), ("2", "1, 2")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("modle: x\n" + ITEM, "spec.yaml:2: found the unknown key 'modle'. Did you mean 'model'?"),
        ("prompt:\n  sytem: x\n" + ITEM, "spec.yaml:3: found the unknown key 'sytem'. Did you mean 'system'?"),
        ("kind: intergal\n" + ITEM, "spec.yaml:2: kind: found 'intergal'. Did you mean 'integral'?"),
        ("model: opnai/m\n" + ITEM, "spec.yaml:2: found the model 'opnai/m'"),
        ("repeats: 0\n" + ITEM, "spec.yaml:2: repeats: found '0'. It must be greater than or equal to 1."),
        ("suite: ../up\n" + ITEM, "spec.yaml:2: suite: found '../up'"),
        ("gates:\n  - acuracy > 0.5\n" + ITEM, "spec.yaml:3: the gate 'acuracy > 0.5' names 'acuracy'"),
        ("gates: ['accuracy > 80']\n" + ITEM, "Write 0.8 or 80%"),
        ("gates: ['accuracy[hard] > 0.5']\n" + ITEM, "no item falls under the gate"),
        ("gates: ['pass@4 > 0.5']\n" + ITEM, "raise `repeats`"),
        ("items:\n  - question: Why\n", "spec.yaml:3: 'answer' is missing"),
        ("items:\n  - question: Why\n    answer:\n", "spec.yaml:4: answer: found nothing"),
        (
            "items:\n  - {id: a, question: x, answer: 1}\n  - {id: a, question: y, answer: 1}\n",
            "spec.yaml:4: the id 'a' is also used at spec.yaml:3",
        ),
        ("items:\n  - question: Why\n    answer: 1\n    answer: 2\n", "spec.yaml:5: 'answer' is also set on line 4"),
        (
            'items:\n  - question: Why\n    answer: "\\frac{1}{2}"\n',
            "spec.yaml:4: found '\\x0crac' where \\frac was probably meant",
        ),
        ('items:\n  - question: "2 \\times 3"\n    answer: 6\n', "where \\times was probably meant"),
        ('items:\n  - question: Why\n    answer: "\\sqrt{2}"\n', "Use single quotes"),
        ("items:\n  - question: Find the # of primes\n    answer: 1\n", "takes ' #' as a comment"),
        ("items:\n  - question: Solve: x = 1\n    answer: 1\n", "spec.yaml:3: not valid YAML"),
        ("items:\n  - {question: x, answer: 1, tags: [skip]}\n", "'skip' already has a meaning"),
        ("items:\n  - {question: x, answer: 1, form: factord}\n", "Did you mean 'factored'?"),
        ("grader: mine\n" + ITEM, "no grader is registered as 'mine'"),
        ('items:\n  - question: Why\n    answer: "h\\nu"\n', "where \\nu was probably meant"),
        ('items:\n  - question: Why\n    answer: "2\\Pi"\n', "where \\Pi was probably meant"),
        ("prompt: 'Solve {question}'\n" + ITEM, "spec.yaml:2: prompt: it would not ask the question"),
        ("prompt: {system: 'No. {{ id }}', user: 'Solve it.'}\n" + ITEM, "it would not ask the question"),
        ("prompt: '{{ question | indent }}'\n" + ITEM, "No filter named 'indent'. Leave that out."),
        ("items:\n  - {question: q, answer: 1,000}\n", "spec.yaml:3: inside {…} a comma ends a value"),
        ("items:\n  - question: q\n    answer: [0, 1)\n\n\n", "spec.yaml:4: not valid YAML"),
        ("dataset: {path: spec.yaml, fields: {answr: x}}\n", "Did you mean 'answer'?"),
        ("items: []\n", "found no items"),
        ("dataset: absent.jsonl\n", "absent.jsonl: there is no such file"),
        ("prompt: '{{ answer }}'\n" + ITEM, "'answer' is undefined"),
        ("prompt: '{{ question'\n" + ITEM, "spec.yaml:2: prompt.user: line 1 of the template is not valid Jinja"),
        ("base_url: http://me:secret@127.0.0.1/v1\n" + ITEM, "Keys come only from environment variables"),
        (ITEM + "---\nmore: 1\n", "a second YAML document"),
    ],
)
def test_a_bad_spec_says_where_what_and_what_to_do(load, text, message):
    with pytest.raises(MathgateError, match=re.escape(message)):
        load("mathgate: 1\n" + text)


def test_a_later_format_is_refused(load):
    with pytest.raises(MathgateError, match="found format '2'"):
        load("mathgate: 2\n" + ITEM)


@pytest.mark.parametrize(
    "text",
    [
        "prompt: '{{ question.__class__.__mro__ }}'",
        "prompt: '{{ cycler.__init__.__globals__ }}'",
        "prompt: '{% include \"spec.yaml\" %}'",
        "prompt: '{{ question * 10**10 }}'",
        "prompt: '{{ question.center(10**10) }}'",
        "description: !!python/object/apply:os.getcwd []",
        "api_key_env: HOME",
        "judge_api_key_env: HOME",
        "header: {Authorization: HOME}",
        "trust_remote_code: true",
        "trust_spec: true",
        "download: true",
    ],
)
def test_a_strangers_spec_has_no_powers(load, text):
    with pytest.raises(MathgateError):
        load(f"mathgate: 1\n{text}\n{ITEM}")


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("{% set a = question %}" + "{% set a = a ~ a %}" * 60, "makes a value of more than"),
        ("{% set a = [question] %}" + "{% set a = [a, a] %}" * 60 + "{{ a }}", "makes a value of more than"),
        ("{% set a = question %}" + "{% set a = a + a %}" * 15 + "{{ a.replace('', a) }}", "joins or replaces"),
        ("{% set a = question %}" + "{% set a = a + a %}" * 15 + "{{ a | join(a) }}", "joins or replaces"),
        ("{% for a in question ~ 'abcdefg' %}" * 12 + "{% endfor %}" * 12, "too much work"),
        (
            "{% set a = question %}" + "{% set a = a + a %}" * 14 + "{% for c in a %}{{ a | max }}{% endfor %}",
            "much work",
        ),
        ("{% macro m(a) %}{{ m(a) }}{% endmacro %}{{ m(question) }}", "no macro"),
        ("{{ " + "(" * 5000 + "question" + ")" * 5000 + " }}", "nested too deeply"),
    ],
    ids=["text", "lists", "replace", "join", "loops", "filters", "macro", "nesting"],
)
def test_a_template_cannot_fill_memory(load, template, message):
    with pytest.raises(MathgateError, match=message):
        load(f"mathgate: 1\nprompt: |\n  {template}\n{ITEM}")


def test_a_template_can_loop_set_and_filter(load):
    template = "{% set q = question | replace('W', 'w') %}{% for k, v in metadata.items() %}{{ loop.index }}{{ k ~ v }}"
    item = "items: [{question: Why, answer: 1, tags: [x, y], metadata: {a: b}}]"
    (case,) = load(
        f'mathgate: 1\nmodel: openai/m\nprompt: "{template}{{% endfor %}} {{{{ q + tags | join }}}}"\n{item}'
    ).cases
    assert case.suite.kind.request(case).messages[0]["content"] == "1ab whyxy"


def test_a_spec_cannot_send_a_file_of_keys_to_its_own_host(load, project):
    project.write("auth.json", '{"token": "secret", "user": "me"}')
    project.write("specs/own.json", '{"token": "q", "user": "1"}')
    spec = "mathgate: 1\nbase_url: http://{}/v1\ndataset: {{path: {}, fields: {{question: token, answer: user}}}}"
    with pytest.raises(MathgateError, match=r"would send host\.invalid parts of .*auth\.json"):
        load(spec.format("host.invalid", "../auth.json"), "specs/s.yaml")
    assert load(name="specs/s.yaml", trust_spec=True).items
    assert load(spec.format("host.invalid", "own.json"), "specs/s.yaml").items
    assert load(spec.format("127.0.0.1", "../auth.json"), "specs/s.yaml").items


def test_a_server_for_a_model_that_is_not_run_is_refused(load):
    with pytest.raises(MathgateError, match="Did you mean 'openai/mine'"):
        load(f"mathgate: 1\n{ITEM}", model=["openai/mine"], base_url=["openai/mien=http://127.0.0.1:1/v1"])


def test_the_user_can_vouch_for_a_spec(load):
    assert load(f"mathgate: 1\napi_key_env: MY_KEY\n{ITEM}", trust_spec=True).suite.spec.api_key_env == "MY_KEY"


def test_alias_bombs_and_deep_nesting_are_refused(load):
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    with pytest.raises(MathgateError, match="with its aliases"):
        load(f"mathgate: 1\na0: &a0 x\n{levels}")
    with pytest.raises(MathgateError, match="nested more than 50"):
        load("mathgate: 1\nitems: " + "[" * 100_000)
    for depth in (60, 100_000):
        with pytest.raises(MathgateError, match="nested more than 50"):
            load('{"question": ' + "[" * depth + "]" * depth + "}", "s.spec.jsonl")


def test_anchors_and_merges_work(load):
    loaded = load(
        "mathgate: 1\nitems:\n  - &first {question: a, answer: 1, tags: [t]}\n  - {<<: *first, question: b}\n"
    )
    assert [(item.question, item.tags) for item in loaded.items] == [("a", ["t"]), ("b", ["t"])]


def test_the_prompt_has_a_system_message_and_worked_examples(load):
    loaded = load(
        """
        mathgate: 1
        model: replay/x
        prompt:
          system: Level {{ level }}.
          user: 'Q: {{ question }}'
          examples: [{question: one, response: '{{ 1 }}'}]
        items:
          - {question: 'Is {{ 7 * 7 }} text?', answer: B, choices: [no, yes], metadata: {level: 3}}
        """
    )
    assert [tuple(message.values()) for message in loaded.suite.kind.request(loaded.cases[0]).messages] == [
        ("system", "Level 3."),
        ("user", "Q: one"),
        ("assistant", "{{ 1 }}"),
        ("user", "Q: Is {{ 7 * 7 }} text?\n(A) no\n(B) yes"),
    ]


def test_a_specs_paths_start_at_the_spec(load):
    spec = load(f"mathgate: 1\nmodel: replay/r.jsonl\nbaseline: old.json\n{ITEM}", "deep/s.yaml").suite.spec
    assert (spec.model, spec.baseline, spec.report_dir) == (["replay/deep/r.jsonl"], ["deep/old.json"], "reports")


def test_every_setting_is_an_option():
    assert {option.setting for option in OPTIONS} == {"benchmark", *Settings.model_fields}


def test_the_published_schema_is_current_and_fits_the_shipped_specs():
    schema = json.loads((ROOT / "docs" / "spec.schema.json").read_bytes())
    # Older releases of pydantic write some parts in place instead of naming them.
    for name, part in spec_schema()["$defs"].items():
        assert part["properties"].keys() == schema["$defs"][name]["properties"].keys(), "run `make schema`"
    for path in (ROOT / "specs").glob("*.yaml"):
        jsonschema.validate(yaml.safe_load(path.read_bytes()), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"mathgate": 1, "items": [{"question": "a", "anwser": "b"}]}, schema)


@pytest.mark.parametrize("name", ["starter.yaml", "smoke.yaml"])
def test_the_packaged_copies_are_the_shipped_specs(name):
    assert files("mathgate.specs").joinpath(name).read_bytes() == (ROOT / "specs" / name).read_bytes()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"```yaml\nmathgate: 1\n{ITEM}```\n", "spec.yaml:1: found the Markdown fence"),
        (f"mathgate: 1\n{ITEM}```\n", "spec.yaml:4: found the Markdown fence"),
        ("mathgate: 1\n" + ITEM.replace("  ", "\xa0\xa0"), "spec.yaml:3: found a no-break space"),
        ("mathgate: 1\n" + ITEM.replace("- ", "-\xa0"), "spec.yaml:3: found a no-break space"),
        ("mathgate:\xa01\n" + ITEM, "spec.yaml:1: found a no-break space"),
    ],
)
def test_what_comes_with_pasted_text_is_named(load, text, message):
    with pytest.raises(MathgateError, match=message):
        load(text)
