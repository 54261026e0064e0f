"""The ways in which models dress one answer. In each template, @ is the answer and # is a value from the working."""

from typing import NamedTuple

from hypothesis import strategies as st

_OPENINGS = (
    "",
    "A first estimate is $#$.\n\n",
    "**Step 1.** The first part comes to \\(#\\).\n\n",
    "<think>It could be \\boxed{#}.</think>\n",
    "My first try gave \\boxed{#}, but that is wrong.\n\n",
    "【解析】先算出 $#$。<eoe>\n",
    "<p>We start from $#$.</p>",
    "Zuerst erhalten wir $#$.\n",
)
_BOX_CONTENTS = (
    "@",
    "@.",
    "\\;@\\;",
    "\\displaystyle @",
    "x=@",
    "\\text{Least }k=@",
    "\\mathbb{E}[X]=@",
    "\\text{Answer: }@",
    "\\text{The total is }@.",
    "\\text{One part is }#\\text{, so the whole is }@.",
    "\\text{The first is }#.\\ \\text{Hence the result is }@.",
    "a=# \\Rightarrow b=@",
    "a=#\\;\\Longrightarrow\\;\\text{total}=@",
    "\\begin{aligned}&\\text{The side is }#.\\\\ &\\text{Area}=@.\\end{aligned}",
    "\\begin{aligned}S&=f(#)\\\\&=@\\end{aligned}",
    "\\begin{array}{l}\\text{First we get }#.\\\\ \\text{Thus the value is }@.\\end{array}",
    "a\\star # = @",
    "\\text{Maximum}=@\\quad(\\text{attained at }t=#)",
    "@\\quad(\\text{since }t=#)",
    "We first find \\(#\\). The sum is \\(\\boxed{@}\\).",
)
_BOXES = ("\\boxed{%}", "\\[\n\\boxed{%}\n\\]", "Therefore, $\\boxed{%}$", "**Final answer:**\n\n$$\\boxed{%}$$")
_MARKS = (
    "The answer is $@$.",
    "Answer: $@$",
    "**Final Answer:** \\(@\\)",
    "#### @",
    "<answer>@</answer>",
    "[ANSWER] $@$ [/ANSWER]",
    "<|answer_start|>@<|answer_end|>",
    '{"answer": "@"}',
    "【答案】$@$<eoa>",
    "所以答案是 $@$。",
    "정답은 $@$입니다.",
    "答えは $@$ です。",
    "Die Antwort ist $@$.",
    "La réponse est $@$.",
    "Ответ: $@$",
    "উত্তর: $@$",
)
_ENDINGS = (
    "",
    "\n",
    "<br>",
    "<|im_end|>",
    "<eot>",
    "\n\nI hope this helps!",
    "\n\nThis agrees with the estimate of $#$ above.",
    "\n\nIf we had ignored the last part, the answer would be $#$.",
    "\n\nQuestion: A jar holds 931 beans, and some are eaten. How many remain?\nAnswer: The answer is $#$.",
    "\n\n**Problem 2**\nFind the height of a tower with 931 bricks.\n\n**Solution:** It is $\\boxed{#}$.",
    "<|endoftext|>Now another task, whose result is \\boxed{#}.",
)
_QUESTIONS = (None, "A tank is filled in two stages. How much does it hold in the end?")


class Style(NamedTuple):
    opening: str
    mark: str
    ending: str
    question: str | None

    def reply(self, answer: str, working: str) -> str:
        template = (self.opening + self.mark + self.ending).replace("####", "\0")
        return template.replace("@", answer).replace("#", working).replace("\0", "####")


_BOXED = st.builds(str.replace, st.sampled_from(_BOXES), st.just("%"), st.sampled_from(_BOX_CONTENTS))
STYLES = st.builds(
    Style,
    st.sampled_from(_OPENINGS),
    st.one_of(_BOXED, st.sampled_from(_MARKS)),
    st.sampled_from(_ENDINGS),
    st.sampled_from(_QUESTIONS),
)
_SHAPES = ("{}", "-{}", "{}.5", "\\frac{{{}}}{{997}}", "{}\\pi", "{}\\sqrt{{3}}", "2^{{{}}}")
ANSWER_PAIRS = st.builds(
    lambda shape, numbers: tuple(map(shape.format, numbers)),
    st.sampled_from(_SHAPES),
    st.lists(st.integers(2, 900), min_size=2, max_size=2, unique=True),
)
