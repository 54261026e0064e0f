"""Splits a question into the cues of its wording and its formulas."""

import re
from dataclasses import dataclass, replace

from mathgate.errors import clip
from mathgate.grading.audit.vocabulary import CUES, PARTICLES
from mathgate.grading.text.rules import anywhere, whole
from mathgate.maths.syntax.parser import parse
from mathgate.maths.tree import Listing, Node, PlusMinus, walk

_FUNCTION = r"a?(?:sin|cos|tan)|sqrt|log|abs"
_STRAY_WORD = anywhere(
    "a word left in a formula",
    rf"[^\x00-\x7f×÷·−≤≥≠√πα-ω°²³±]+|(?<![\\a-zA-Z])(?!(?:{_FUNCTION})\b)(?:[a-zA-Z]{{3,}}|(?:or|no|on|as|an|up|so)\b)",
    yes="x + twice",
    no="sin x",
)
_PROVISO = anywhere(
    "a condition in brackets", r"\((?:단,? ?([^()]*)|(\\?\w+ ?[<>] ?\\?\w+))\)", yes="(x > 0)", no="(x + 1)"
)
_CONSTANTS = anywhere(
    "a note that some letters are constants",
    r"\(단,? ?[a-z](?:, ?[a-z])* ?[는은] (?:상수|유리수|실수)(?:이다\.?)?\)",
    yes="(단, a는 상수)",
    no="(단, a > 0)",
)
_POINT_NAME = anywhere("the name of a point", r"(?<![A-Za-z\\])[A-Z] ?(?=\([^()]*,)", yes="A(1, 2)", no="F(1)")
_SQUARED_TO = anywhere(
    "a square root, described",
    r"제곱하(?:여|면) ?([\d/.]+)[이가] 되는 수[를는]?",
    yes="제곱하여 9가 되는 수",
    no="제곱하여 9를 더한 수",
)
_RESULT = anywhere(
    "words that give a formula as a result",
    r"(?i)[\da-z)}] ?(?:인|이다|이고|이면|일 ?때|[이가] (?:된|되))|(?<!what )(?<!which )\b(?:is|are|be) "
    r"(?:[-\d(\\]|[b-z]\b)",
    yes="the sum is 6",
    no="what is 6 + 1",
)
_SIZE = whole(
    "a length that satisfies an equation",
    r"(?P<what>[가-힣 "
    r"]*(?:길이|높이|깊이|반지름|시간|거리|나이|개수|속력|가격|무게|너비|폭|넓이|(?:학생|사람|인원) ?수)) "
    r"(?P<letter>[a-z])(?: "
    r"?(?:cm|m|초|개|명))?[가이는은] "
    r"(?P<equation>[^가-힣]+)[을를] "
    r"만족(?:한다\.|할 때,?) (?P<asked>[가-힣 ]+)[을를] 구하(?:시오|여라)\.?",
    yes="높이 x가 x^2 = 4를 만족한다. 높이를 구하시오.",
    no="높이를 구하시오.",
)
_BRACED_SYSTEM = anywhere(
    "two equations in braces",
    r"(?<![\w}^])\\?\{([^{}=]+=[^{}=]+,[^{}=]+=[^{}=\\]+)\\?\}",
    yes="{x + y = 3, x - y = 1}",
    no="{1, 2}",
)
_MONOMIAL_DIVISOR = anywhere(
    "a division by a whole term",
    r"(?:\\div|÷) ?(\d+(?: ?(?:\\sqrt ?\{\d+\}|√\d+|[a-z](?![a-z])(?:\^(?:\d|\{\d+\}))?))+)",
    yes="6x ÷ 2x",
    no="6x ÷ 2",
)
_SIDE = anywhere("the name of a side", r"가로|세로|한 변|밑변|반지름|높이|width|height", yes="its width", no="its area")


class Unchecked(Exception):
    """The audit cannot be sure. The message says why, as a clause."""


@dataclass(frozen=True)
class Question:
    parts: tuple[str | Node, ...]
    """Cues and formulas, in the order of the text."""
    is_korean: bool
    has_conjunction: bool
    states_a_result: bool
    """As in "the number of divisors is 6"."""

    @property
    def cues(self) -> set[str]:
        return {part for part in self.parts if isinstance(part, str)}

    @property
    def formulas(self) -> list[Node]:
        return [part for part in self.parts if isinstance(part, Node)]

    def asks_for_each(self, cues: list[str]) -> bool:
        """The cues stand side by side, as in "the slope and the y-intercept"."""
        start = self.parts.index(cues[0])
        return list(self.parts[start : start + len(cues)]) == cues and self.has_conjunction

    def without(self, *dropped: str | Node) -> "Question":
        return replace(self, parts=tuple(part for part in self.parts if part not in dropped))

    def beside(self, cue: str, step: int) -> str | Node | None:
        """What comes just before (-1) or just after (1) a cue."""
        index = self.parts.index(cue) + step
        return self.parts[index] if 0 <= index < len(self.parts) else None


def _any_cue() -> str:
    """A pattern with one group for each entry of CUES, and a last one for particles and punctuation."""
    groups = []
    for _, korean, english in CUES:
        forms = [rf"(?<![가-힣])(?:{korean}){PARTICLES}{{0,2}}(?![가-힣])"] if korean else []
        forms += [rf"(?<![\\a-z])(?i:{english})(?![a-z])"] if english else []
        groups.append(f"({'|'.join(forms)})")
    return "|".join([*groups, rf"((?<![가-힣]){PARTICLES}(?![가-힣])|[:?]|\.(?!\d))"])


_CUE = anywhere("a phrase that the audit knows", _any_cue(), yes="the slope", no="2x + 1")


def without_layout(text: str) -> str:
    """Also puts back the multiplication sign that the server drops after a power, as in `2^3 5`."""
    text = re.sub(
        r"\\left\s*\\\{|\\right\s*\.|\\(?:begin|end)\{(?:cases|aligned|array)\}(?:\{l+\})?|\$|\\[()\[\]]|&", " ", text
    )
    text = re.sub(r"\\(?:text|mathrm)\s*\{([^{}]*)\}", r" \1 ", text).replace("\\\\", ", ")
    text = re.sub(r"(\^(?:\{\d+\}|\d+)) +(?=\d)", r"\1 \\times ", text)
    return " ".join(re.sub(r"(?<=\d) ?(?:도|degrees)(?![가-힣]{2}|형)", "°", text).split())


def read_question(text: str) -> Question:
    text = _POINT_NAME.replace(_CONSTANTS.replace(without_layout(text), ""), "")
    text = _PROVISO.replace(text, lambda found: f" : {found[1] or found[2]} : ")
    text = _SQUARED_TO.replace(text, r"\1의 제곱근을")
    text = _BRACED_SYSTEM.replace(text, r" \1 ")
    if (size := _SIZE.find(text)) and f" {size['what']}".endswith(f" {size['asked']}"):
        text = f"길이 {size['letter']}: {size['equation']}"  # like a length, the thing asked for is positive
    if len(set(_SIDE.compiled.findall(text))) > 1:
        raise Unchecked("it speaks of several lengths")
    parts: list[str | Node] = []
    position = 0
    for found in _CUE.find_all(text):
        parts += _formulas(text[position : found.start()])
        index = (found.lastindex or 0) - 1
        parts += [CUES[index][0]] if index < len(CUES) and CUES[index][0] else []
        position = found.end()
    return Question(
        (*parts, *_formulas(text[position:])),
        bool(re.search("[가-힣]", text)),
        bool(re.search(r"[와과] |\band\b", text)),
        bool(_RESULT.find(text)),
    )


def _formulas(text: str) -> list[Node]:
    text = text.strip(" ,;")
    if not text:
        return []
    if stray := _STRAY_WORD.find(text):
        raise Unchecked(f"the audit does not know {clip(stray[0], 30)!r}, which may change what is asked")
    if re.search(r"\d +\d|\d +\\frac", text):
        raise Unchecked(f"{clip(text, 30)!r} may have lost a multiplication sign")
    if re.search(r"(?:\\div|÷) ?\d+ ?\(", text):
        raise Unchecked(f"{clip(text, 30)!r} does not show where its divisor ends")
    node = parse(_MONOMIAL_DIVISOR.replace(text, r" \\div (\1)"))  # at school, 6√6 ÷ 2√3 is divided by all of 2√3
    if any(isinstance(part, PlusMinus) for part in walk(node)):
        raise Unchecked("it has a plus-or-minus sign")
    return list(node.items) if isinstance(node, Listing) and node.joiner in (",", ";") else [node]
