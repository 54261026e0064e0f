"""What a question says about the answer that it wants."""

import re
from functools import cached_property

from mathgate.grading.text.patterns import regex
from mathgate.grading.text.spoken import WORD_VALUES

MAX_CHARACTERS = 20_000

_COUNTS = WORD_VALUES | {"一": 1, "两": 2, "二": 2, "三": 3, "四": 4, "五": 5}
_COUNT = rf"\$?([0-9]{{1,2}}|{'|'.join(_COUNTS)})\$?"
_PLACES = regex(
    rf"{_COUNT}[ -](?:decimal(?:s|[ -]places?|[ -]digits?|[ -]points?)|d\.?p\b"
    r"|(?:places?|digits?) after the decimal|places(?=[.,)]|$))"
    rf"|保留{_COUNT}位小数"
)
_FIGURES = regex(rf"{_COUNT}[ -](?:significant|sig\.? ?fig|s\.f\.)")
_NEAREST = regex(r"nearest ((?:ten|hundred)[ -]thousandth|[a-z]+|0\.0*1)")
_ASKS = regex(
    r"\?|\b(?:answers?|round|express|give|write|find|calculate|compute|determine|evaluate|estimate|approximate|solve)\b"
)
_NEARNESS = regex(r"distance (?:from|between|of) .{1,40}? (?:to|and) the nearest integer")
_NEAREST_PLACES = {"tenth": 1, "hundredth": 2, "cent": 2, "penny": 2, "thousandth": 3, "millionth": 6}
_NEAREST_PLACES |= {"ten thousandth": 4, "hundred thousandth": 5, "ten": -1, "hundred": -2, "thousand": -3}
_NEAREST_PLACES |= dict.fromkeys(("integer", "whole", "unit", "degree", "dollar", "percent"), 0)
_LAYOUT = regex(r"\\(?:left|right|displaystyle|[,;! ])|[\s{}]|(?<=\\)[dt](?=frac|binom)")
_TASK = regex(
    r"(?:factori[sz]e|factor|expand|simplify|evaluate|compute|calculate|solve|convert|rationali[sz]e|express|write|reduce"
    r"|whatis|find|determine|valueof|计算|化简)(?:the|[a-z]{0,40}?(?:of|expression|equation|inequality|sum|integral|product"
    r"|fraction|polynomial|following|completely|fully)|for\$?[a-z]\$?)?[:,.：]?(?:\$|\\[(\[])*$",
    re.IGNORECASE,
)
_TASK_END = regex(r"(?:\$|\\[)\]])*(?:$|[.?,。](?![0-9])|as|in|for|to|completely|fully|over|using|and|=\??\$|=\?)")


def squeeze(text: str) -> str:
    """The text without spacing or braces, for finding one formula inside another."""
    return _LAYOUT.sub("", text)


class Question:
    """Each property is worked out only if a comparison asks for it."""

    def __init__(self, text: str | None) -> None:
        self.text = (text or "")[-MAX_CHARACTERS:]

    def __bool__(self) -> bool:
        return bool(self.text)

    def says(self, pattern: str) -> bool:
        return bool(self.text) and re.search(pattern, self.lowered) is not None

    @cached_property
    def lowered(self) -> str:
        return self.text.lower()

    @cached_property
    def squeezed(self) -> str:
        return squeeze(self.text)

    @cached_property
    def _request(self) -> str:
        """Where a rounding may be asked for: the sentences that ask, without those that only set the scene."""
        if not self.says("decimal|place|digit|nearest|sig|d\\.?p|s\\.f|小数"):
            return ""
        *earlier, last = re.split(r"(?<=[.?])\s+(?=[A-Z(])", self.text.strip())
        asking = [sentence for sentence in map(str.lower, earlier) if _ASKS.search(sentence)]
        return _NEARNESS.sub("", " ".join((*asking, last.lower())))

    @cached_property
    def places(self) -> int | None:
        """The decimal places that the answer is to be rounded to."""
        if found := _PLACES.search(self._request):
            return _count(found[1] or found[2])
        if found := _NEAREST.search(self._request):
            return len(found[1]) - 2 if found[1][0] == "0" else _NEAREST_PLACES.get(found[1].replace("-", " "))
        return None

    @cached_property
    def figures(self) -> int | None:
        found = _FIGURES.search(self._request)
        return _count(found[1]) if found else None

    @property
    def wants_order(self) -> bool:
        return self.says(
            r"(?:creasing|scending|that|this|correct) order|in order(?! to| for| that)|respectively[.?]?\s*$"
            r"|(?:least|smallest|greatest|largest|lowest|highest) to (?:the )?"
            r"(?:greatest|largest|least|smallest|highest|lowest)"
        )

    @property
    def wants_antiderivative(self) -> bool:
        return self.says(
            r"antiderivative|indefinite|primitive of|不定积分|∫(?![_^₀-₉])"
            r"|\\int(?![a-z]|\s*(?:\\limits)?\s*[_^]|[^$=]{0,200}=[^$]{0,200}c\b)"
        )

    def has_variable(self, letter: str) -> bool:
        """Whether the letter stands in a formula of the question, rather than as a unit after a number."""
        alone = rf"(?<![A-Za-z\\'’]){re.escape(letter)}(?![A-Za-z])"
        pattern = rf"(?:\$|\\\()\s*{alone}|{alone}\s*[-+=<>(]|[-+=(]\s*[0-9]*{alone}|(?:of|for|let) {alone}"
        return bool(self.text) and re.search(pattern, self.text) is not None

    def mentions(self, letter: str) -> bool:
        """Whether the letter stands alone anywhere in the question, other than as the article "a"."""
        if letter in ("a", "A"):
            return self.has_variable(letter) or re.search(rf"\b{letter}\b(?! [a-z]{{2}})", self.text) is not None
        if "_" in letter:
            return letter in self.squeezed
        return re.search(rf"(?<![A-Za-z]){re.escape(letter)}(?![A-Za-z])", self.text) is not None

    def sets_as_task(self, formula: str) -> bool:
        """Whether this formula is the very thing that the question asks to have worked out."""
        wanted, start = squeeze(formula).strip("$."), -1
        for _ in range(5):
            start = self.squeezed.find(wanted, start + 1)
            if start < 0 or not wanted:
                break
            before = self.squeezed[max(start - 80, 0) : start]
            if _TASK.search(before) and _TASK_END.match(self.squeezed, start + len(wanted)):
                return True
        return False


def _count(word: str) -> int:
    return _COUNTS[word] if word in _COUNTS else int(word)
