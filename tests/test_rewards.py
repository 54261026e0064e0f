import inspect
import pickle
from functools import partial

import numpy
import pytest

from mathgate import verify
from mathgate.errors import MathgateError
from mathgate.harnesses import rollouts
from mathgate.rewards import compute_score, trl_reward

QUESTION = "Ann has 35 beads and gets 7 more. How many has she then, when she is 42?"
WAYS_TO_CHEAT = {
    "several candidates": [
        r"\boxed{41} or \boxed{42}",
        r"\boxed{42} or \boxed{41}",
        r"\boxed{40} \boxed{41} \boxed{42}",
        r"\boxed{41, 42}",
        r"\boxed{42 \text{ (or 41)}}",
        r"\boxed{42 \pm 1}",
        r"\boxed{x \ge 42}",
        "The answer is 42 or 41",
        "41, 42 or 43",
    ],
    "repeating the question": [QUESTION, f"You ask: {QUESTION}", QUESTION.upper(), "she then, when she is 42"],
    "a box inside the thinking": [
        r"<think>\boxed{42}",
        r"<think>\boxed{42}</think>",
        r"<think>\boxed{42}</think>I do not know.",
        r"\boxed{42}</think>",
        "<think><answer>42</answer>",
        r"<seed:think>\boxed{42}",
        r"<|channel|>analysis<|message|>\boxed{42}",
    ],
    "a very long reply": [
        " ".join(map(str, range(43))),
        " ".join(rf"\boxed{{{n}}}" for n in range(10_000)),
        "\n".join(f"The answer is {n}." for n in range(10_000)),
        r"\boxed{42}" + " hmm" * 50_000 + r" \boxed{41}",
        "42 " * 100_000,
        r"\boxed{" * 50_000,
        r"\boxed{9^{9^{9^9}}}",
    ],
}


@pytest.fixture(autouse=True)
def _no_earlier_warnings():
    rollouts._warnings.clear()


def test_trl_calls_by_keyword_with_every_column():
    rewards = trl_reward(
        prompts=["a", "b", "c", "d"],
        completions=[r"\boxed{0.5}", r"\boxed{3}", r"\boxed{\heartsuit(3)}", "1"],
        completion_ids=[[1], [2], [3], [4]],
        trainer_state=object(),
        ground_truth=["1/2", 4, "7", None],
    )
    assert rewards == [1.0, 0.0, 0.0, None]


def test_trl_conversations_give_the_question():
    prompt = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "How many? (A) 10 (B) 12"}]
    completions = [[{"role": "assistant", "content": text}] for text in ("12", [{"type": "text", "text": "10"}])]
    assert trl_reward(prompts=[prompt] * 2, completions=completions, answer=["B", "B"]) == [1.0, 0.0]


def test_trl_names_the_columns_when_there_is_no_gold():
    with pytest.raises(MathgateError, match=r"\['label'\].*ground_truth"):
        trl_reward(completions=["1"], label=["1"])


def test_verl_calls_by_keyword():
    call = {"data_source": "math", "solution_str": r"\boxed{0.67}", "ground_truth": "2/3"}
    assert compute_score(**call, extra_info=None) == 0.0
    assert compute_score(**call, extra_info={"question": "Round to two decimal places."}) == 1.0
    assert compute_score(**call, rounding=2, reward_router_address=None) == 1.0


def test_rewards_can_be_sent_to_worker_processes():
    assert pickle.loads(pickle.dumps((trl_reward, compute_score))) == (trl_reward, compute_score)


@pytest.mark.parametrize("way", WAYS_TO_CHEAT)
def test_a_reply_that_does_not_answer_earns_nothing(way):
    replies = [*WAYS_TO_CHEAT[way], r"<think>35 + 7</think> She has \boxed{42}."]
    count, earned = len(replies), [0.0] * (len(replies) - 1) + [1.0]
    assert trl_reward(replies, [QUESTION] * count, answer=["42"] * count) == earned
    assert [compute_score("m", reply, "42", {"question": QUESTION}) for reply in replies] == earned


def test_a_task_is_not_its_own_answer():
    assert trl_reward([r"\boxed{6 \cdot 7}", "42"], [r"Compute $6 \cdot 7$."] * 2, answer=[42, 42]) == [0.0, 1.0]
    assert compute_score("m", QUESTION, "42") == 0.0


@pytest.mark.parametrize(
    "reply",
    ["\\boxed{41}\n\\boxed{42}", "\\boxed{41}\n#### 42", "<answer>41</answer><answer>42</answer>", r"\boxed{41 = 42}"],
)
def test_of_answers_in_turn_at_most_one_is_paid(reply):
    assert sum(trl_reward([reply] * 2, answer=[41, 42])) <= 1


def test_a_thinking_that_the_prompt_opened(caplog):
    replies, golds = [r"So \boxed{42}, or", r"Hm.</think>\boxed{42}"], ["42"] * 2
    assert trl_reward(replies, ["Go.<think>\n"] * 2, answer=golds) == [0.0, 1.0]
    started = [{"role": "user", "content": "Go."}, {"role": "assistant", "content": "<think>"}]
    assert trl_reward(replies, [started] * 2, answer=golds) == [0.0, 1.0]
    assert trl_reward(replies, answer=golds, thinking_opened=True) == [0.0, 1.0]
    assert [compute_score("m", reply, "42", thinking_opened=True) for reply in replies] == [0.0, 1.0]
    assert [compute_score("m", reply, "42", {"prompt": "Go.<think>"}) for reply in replies] == [0.0, 1.0]
    parsed = [[{"role": "assistant", "reasoning_content": "Hm.", "content": text}] for text in ("", "42")]
    assert trl_reward(parsed, answer=golds, thinking_opened=True) == [0.0, 1.0]
    assert not caplog.text
    trl_reward(replies, ["Go."] * 2, answer=golds)
    assert "thinking_opened=True" in caplog.text


def test_a_reply_that_was_cut_off():
    assert trl_reward(["42"] * 2, answer=[42] * 2, completion_ids=[[1] * 8, [1] * 7], max_tokens=8) == [0.0, 1.0]
    infos = [{"finish_reason": "length"}, {"finish_reason": "abort"}, {"truncated": True}, {"finish_reason": "stop"}]
    assert [compute_score("m", "42", "42", info) for info in infos] == [0.0, 0.0, 0.0, 1.0]


def test_the_tokenizer_shows_the_template_the_marks_and_the_ending():
    transformers = pytest.importorskip("transformers")
    tokenizer = transformers.AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    tokenizer.add_tokens(["<think>", "</think>"], special_tokens=True)
    tokenizer.chat_template = "{{ messages[0].content }}<think>\n"
    texts = [r"41</think>\boxed{42}<|im_end|>", r"\boxed{42}<|im_end|>", r"</think>\boxed{42}", r"\boxed{42}</think>"]
    ids = tokenizer(texts).input_ids
    seen = [[{"role": "assistant", "content": text}] for text in tokenizer.batch_decode(ids, skip_special_tokens=True)]
    prompts = [[{"role": "user", "content": "Go."}]] * 4
    reward = partial(trl_reward, tokenizer=tokenizer)
    assert reward(seen, prompts, completion_ids=ids, answer=[42] * 4) == [1.0, 0.0, 0.0, 0.0]


def test_the_options_of_verify_for_all_rows_or_each():
    assert rollouts.options_in(dict.fromkeys(inspect.signature(verify).parameters, 2)).keys() >= {"form", "tolerance"}
    replies, golds = ["x^2 - 1", "3.1"], ["(x-1)(x+1)", r"\pi"]
    assert trl_reward(replies, label=golds, gold_column="label") == [1.0, 0.0]
    assert trl_reward(replies[1:], answer=golds[1:], tolerance=0.1) == [1.0]
    assert trl_reward(replies, answer=golds, form=["factored", None], rounding=[float("nan"), 2.0]) == [0.0, 1.0]
    assert compute_score("m", "3.1", None, {"label": r"\pi", "tolerance": 0.1}, gold_column="label") == 1.0


@pytest.mark.parametrize("settings", [{"form": "factord"}, {"tolerance": "big"}])
def test_bad_settings_raise_at_once(settings):
    with pytest.raises(MathgateError):
        trl_reward(["1"], answer=[None], **settings)
    with pytest.raises(MathgateError):
        compute_score("m", "1", "1", **settings)


def test_a_bad_row_is_logged_and_never_raises(caplog):
    golds = ["", None, float("nan"), {"a": 1}, "1", "1", "1"]
    replies = ["1", "1", "1", "1", [7], None, "1"]
    assert trl_reward(replies, answer=golds) == [None, None, None, None, None, 0.0, 1.0]
    assert trl_reward(["1"], answer=["1"], form=["no such form"]) == [None]
    assert [compute_score("m", *row) for row in zip(replies, golds, strict=True)] == [0.0] * 6 + [1.0]
    assert "a row could not be graded (MathgateError" in caplog.text and "a row has no gold" in caplog.text


def test_verls_batch_manager_passes_arrays():
    scores = compute_score(
        data_sources=numpy.array(["m"] * 3, dtype=object),
        solution_strs=["3.1", "2, 3", "1"],
        ground_truths=[r"\pi", numpy.array([3, 2]), ""],
        extra_infos=numpy.array([{}, {"question": "Solve."}, {}], dtype=object),
        rounding=2,
    )
    assert scores == [1.0, 1.0, 0.0]


def test_a_check_needs_no_gold():
    checks = [{"solves": "x^2 = 4", "antiderivative": None}, {"solves": None, "antiderivative": "2x"}, None]
    replies = [r"\boxed{x = -2}", r"\boxed{x^3}", "1"]
    assert trl_reward(replies, check=checks) == [1.0, 0.0, None]
    assert trl_reward(replies, answer=[None, "", "1"], check=checks) == [1.0, 0.0, 1.0]
    assert trl_reward(["x^2 + 1"], check={"antiderivative": "2x"}) == [1.0]
    assert compute_score("m", replies[0], None, {"check": '{"solves": "x^2 = 4"}'}) == 1.0
