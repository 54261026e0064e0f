"""Step 1, bound: which text is the model's answer to this question?"""

from typing import NewType

from mathgate.grading.extract.ending import up_to_the_end
from mathgate.grading.question import Question
from mathgate.grading.text.markup import without_markup
from mathgate.grading.text.rules import Rewrite, anywhere, rewritten
from mathgate.grading.text.words import is_bare_number
from mathgate.maths.syntax.normalise import with_ascii_digits

Reply = NewType("Reply", str)
"""What is left of a response once all that is not its answer to the question has gone."""

_THINKING_TAG = anywhere(
    "a tag around thinking",
    r"<(/?)(?:think|thinking|thought|reasoning)>|\[(/?)THINK\]|◁(/?)think▷",
    yes="</think>",
    no="I think",
)
_STRING = r'"(?:[^"\\]|\\.){0,4000}"'
_GAP = r"(?:\s|\\[ ,;]|\\q?quad){0,6}"
_JOINER = rf"{_GAP}(?:[,，]|\bor\b|或|\\text\{{ ?(?:or|或) ?\}}){_GAP}"
_CANDIDATE = r"[a-z](?:_\{?[0-9]\}?)?\s?=[^=,，()（）$\n]{1,30}?"
_STRUCK = (
    rf"(?:\\cancel\{{{_CANDIDATE}\}}|{_CANDIDATE}{_GAP}(?:\\text\{{ ?[(（]|[(（](?:\\text\{{)?)"
    r"(?:rejected|extraneous|discarded|舍去?)(?:\}[)）]|[)）]\}(?=.{0,8}\})|[)）]))"
)
_NOT_THE_ANSWER = (
    Rewrite(
        "how sure the model says that it is",
        r"\n[*_ ]{0,3}Confidence(?: [Ss]core)?[*_ :]{2,6}[0-9.]{1,5} ?%?[*_. ]{0,3}$",
        "",
        example=("It is 2.\nConfidence: 95%", "It is 2."),
        no="Confidence level: 95%",
        hint="Confidence",
    ),
    Rewrite(
        'a "for all" between two solutions, which would pass for the start of a closing remark',
        rf"(?<=[\w}})]){_GAP}\(?(?:\\forall|∀|\\text\{{ ?for (?:all|every) (?:real )?\}}|for (?:all|every) (?:real )?)"
        rf"{_GAP}[a-z](?:\s?\\in\s?\\mathbb\s?\{{?[A-Z]\}}?(?:\^\+|[_^]\{{[^{{}}]{{1,6}}\}})?)?\)?"
        rf"(?={_GAP}[,;]?{_GAP}(?:\\text\{{ ?(?:or|and) ?\}}|or|and)?{_GAP}[A-Za-z]\([a-z]\)\s?(?:=|\\equiv))",
        "",
        example=(r"f(x)=0 \forall x, f(x)=x \forall x", r"f(x)=0, f(x)=x \forall x"),
        no=r"f(x)=0 \forall x",
        hint=("forall", "∀", "for all", "for every"),
    ),
    Rewrite(
        "a colour",
        r"(?<![_^])\\(?:text)?color\{[^{}]{1,30}\}\s?(?:\{((?:[^{}]|\{[^{}]{0,200}\}){0,200})\})?",
        r"\1",
        example=(r"\color{red}{\text{B}}", r"\text{B}"),
        no=r"2^\textcolor{red}{10}",
        hint="color{",
    ),
    Rewrite(
        "the fields of a JSON object after its final one, whose notes may hold a box",
        rf'("final\w{{0,20}}"\s*:\s*{_STRING})(?:\s*,\s*"(?!final)\w+"\s*:\s*{_STRING})+',
        r"\1",
        example=('{"final_answer": "2", "notes": "not 3"}', '{"final_answer": "2"}'),
        no='{"notes": "not 3", "final_answer": "2"}',
        hint='"final',
    ),
    Rewrite(
        "a candidate that is struck out, beside the one that is kept",
        rf"{_JOINER}{_STRUCK}|{_STRUCK}{_JOINER}",
        "",
        example=("x=5 or x=-1 (rejected)", "x=5"),
        no="x=5 (rejecting x=-1)",
        hint=("rejected", "extraneous", "discard", "舍", "cancel"),
    ),
)


def bounded(response: str, question: Question) -> Reply:
    if is_bare_number(response):
        return Reply(response)
    text = with_ascii_digits(visible(response.strip()))
    repeated = question.text.strip()
    if len(repeated) > 20 and repeated in text:
        text = text.replace(repeated, "\n")
    return Reply(without_markup(rewritten(up_to_the_end(text, question), _NOT_THE_ANSWER)).strip())


def visible(text: str) -> str:
    """The text without its thinking. A lone closing tag hides all before it; a lone opening tag, all after."""
    if "think" in text or "THINK" in text or "thought>" in text or "reasoning>" in text:
        return _without_thinking(text)
    return text


def _without_thinking(text: str) -> str:
    kept: list[str] = []
    position, is_thinking = 0, False
    for tag in _THINKING_TAG.find_all(text):
        is_closing = "/" in tag[0]
        if is_closing and not is_thinking:
            kept.clear()
        elif not is_thinking:
            kept.append(text[position : tag.start()])
        position, is_thinking = tag.end(), not is_closing
    if not is_thinking:
        kept.append(text[position:])
    elif "<answer>" in text[position:]:  # the answer tag shows where the thinking stopped
        kept.append(text[text.index("<answer>", position) :])
    return "\n".join(kept)
