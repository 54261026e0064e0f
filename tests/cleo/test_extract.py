"""Awkward threads, from HTML to a verdict."""

import html
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathgate import evaluate
from mathgate.cleo.extract import extract
from support.cleo import built, rows


def _threads():
    blocks = (Path(__file__).parent / "cases/threads.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]
    return [dict(field.split(": ", 1) for field in re.split(r"\n(?! )", block)) for block in blocks]


@pytest.mark.parametrize("thread", _threads(), ids=lambda thread: thread["name"])
def test_thread(thread, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (item,) = built([thread], "validate")
    prompt = item["prompt_full_question_sanitized"]
    print({name: value for name, value in item.items() if "latex" in name or "reason" in name}, prompt, sep="\n")
    assert item["status"] == thread.get("status", "ok")
    if "value" in thread:
        assert float(item["integral_numeric"]) == pytest.approx(float(evaluate(thread["value"]).value), rel=1e-14)
        assert item["integral_numeric_source"] == "quadrature"
        assert item["integral_latex"] in item["prompt_integral_only"]
        assert item["question_states_answer"] == ("states" in thread)
        for role in {"cleo", "accepted"} & thread.keys():
            assert (item[f"{role}_reference_latex"] is None) == (role in thread.get("lacks", ""))
            assert bool(item[f"{role}_reference_digits_agreed"]) == (
                role not in thread.get("wrong", "") + thread.get("lacks", "")
            )
    assert [text for text in thread.get("keeps", "").split(" || ") if text not in prompt] == []
    assert [text for text in thread.get("hides", "").split(" || ") if text and text in prompt] == []


_SCRAPS = r"""$ $$ { } \\ & = \approx 0.123456789 \int_0^1 x dx \boxed \color{red} \begin{align} \end{align} <p> </p>
<code> \newcommand{\a}{\a\a} \a \text{ \tag \left( \right. , ^ _ I \underbrace \quad \[ \] % a=2 . ( )""".split()  # noqa: SIM905


@settings(max_examples=150)
@given(*[st.lists(st.sampled_from([*_SCRAPS, " ", "\n"]), max_size=25).map("".join)] * 2)
def test_broken_markup_still_gives_a_prompt(question, answer):
    found = extract("Title", rf"<p>$\int_0^1x\,dx$</p>$${question}$$", [f"$${answer}$$", answer])
    assert found.integral
    assert r"\int_0^1x\,dx" in found.prompt


@pytest.mark.parametrize(
    "noise", ["$ {" * 9000, r"\[ " * 9000, f"$${'{' * 14000}1{'}' * 14000}$$", "$$" + r"+1\\" * 7000 + "$$"], ids=len
)
def test_a_post_of_the_greatest_length_is_read_whatever_it_holds(noise):
    found = extract("Title", r"$\int_0^1x\,dx$", [r"$$\boxed{\frac12}$$" + noise, None])
    assert found.references == (r"\frac12", None)


def test_the_corpus_as_threads(corpora, tmp_path, monkeypatch):
    """Each question quotes another integral and gives a hint, and each answer shows the wrong form last."""
    monkeypatch.chdir(tmp_path)
    known = [
        row
        for row in rows(corpora / "integrals/integrals.jsonl")
        if "value" in row and "\\sum" not in row["integral_latex"]
    ]
    threads = [
        {
            "question": html.escape(
                rf"I can do $\int_0^7t^3dt$. Find $$I={row['integral_latex']}\approx{float(row['value']):.9f}\tag1$$"
            ),
            "cleo": html.escape(f"$${row['closed_form_latex']}$$ rather than $${row['wrong_latex']}$$"),
        }
        for row in known
    ]
    faults = []
    for row, item in zip(known, built(threads, "validate"), strict=True):
        is_right = item["status"] == "ok" and float(item["best_reference_numeric"]) == pytest.approx(
            float(row["value"]), rel=1e-14, abs=0
        )
        if not is_right or "approx" in item["prompt_full_question_sanitized"]:
            faults.append(
                (row["id"], item["integral_latex"], item["cleo_reference_latex"], item["manual_review_reason"])
            )
    assert faults == []
