"""What a question says about the answer that it wants."""

import re
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_letters

from mathgate.grading.text.latex import squeezed
from mathgate.grading.text.rules import Rule, anywhere, opening
from mathgate.grading.text.sentences import sentences
from mathgate.grading.text.spoken import WORD_VALUES
from mathgate.maths.quick import cached_property

MAX_CHARACTERS = 20_000

_COUNTS = WORD_VALUES | {"一": 1, "两": 2, "二": 2, "三": 3, "四": 4, "五": 5}
_COUNT = rf"\$?([0-9]{{1,2}}|{'|'.join(_COUNTS)})\$?"
_NEAREST_PLACES = {"tenth": 1, "hundredth": 2, "cent": 2, "penny": 2, "thousandth": 3, "millionth": 6}
_NEAREST_PLACES |= {"ten thousandth": 4, "hundred thousandth": 5, "ten": -1, "hundred": -2, "thousand": -3}
_NEAREST_PLACES |= dict.fromkeys(("integer", "whole", "unit", "degree", "dollar", "percent"), 0)

# These are matched against the question in lower case.
_ROUNDING = anywhere("any word of rounding", r"decimal|place|digit|nearest|sig|d\.?p|s\.f|小数", yes="2 dp", no="sum")
_PLACES = anywhere(
    "a number of decimal places",
    rf"{_COUNT}[ -](?:decimal(?:s|[ -]places?|[ -]digits?|[ -]points?)|d\.?p\b"
    r"|(?:places?|digits?) after the decimal|places(?=[.,)]|$))"
    rf"|保留{_COUNT}位小数",
    yes="to two decimal places",
    no="two places in the queue",
)
_FIGURES = anywhere(
    "a number of significant figures", rf"{_COUNT}[ -](?:significant|sig\.? ?fig|s\.f\.)", yes="3 s.f.", no="3 signs"
)
_NEAREST = anywhere(
    "rounding to the nearest something",
    r"nearest ((?:ten|hundred)[ -]thousandth|[a-z]+|0\.0*1)",
    yes="to the nearest cent",
    no="which is nearest?",
)
_NEARNESS = anywhere(
    "the nearest integer as a thing to measure from",
    r"distance (?:from|between|of) .{1,40}? (?:to|and) the nearest integer",
    yes="the distance from x to the nearest integer",
    no="round to the nearest integer",
)
_ASKS = anywhere(
    "a sentence that asks for something",
    r"\?|\b(?:answers?|round|express|give|write|find|calculate|compute|determine|evaluate|estimate|approximate|solve)\b",
    yes="find x.",
    no="x is even.",
)
_ORDER = anywhere(
    "a request for an order",
    r"(?:creasing|scending|that|this|correct) order|in order(?! to| for| that)|respectively[.?]?\s*$"
    r"|(?:least|smallest|greatest|largest|lowest|highest) to (?:the )?"
    r"(?:greatest|largest|least|smallest|highest|lowest)",
    yes="list them in order.",
    no="in order to win",
)
_ANTIDERIVATIVE = anywhere(
    "a request for an antiderivative",
    r"antiderivative|indefinite|primitive of|不定积分|∫(?![_^₀-₉])"
    r"|\\int(?![a-z]|\s*(?:\\limits)?\s*[_^]|[^$=]{0,200}=[^$]{0,200}c\b)",
    yes=r"find \int x dx",
    no=r"find \int_0^1 x dx",
)
# These two are matched against the question without its spaces.
_TASK = anywhere(
    "a task, just before its formula",
    r"(?i)(?:factori[sz]e|factor|expand|simplify|evaluate|compute|calculate|solve|convert|rationali[sz]e|express|write"
    r"|reduce|whatis|find|determine|valueof|计算|化简)(?:the|[a-z]{0,40}?(?:of|expression|equation|inequality|sum|integral"
    r"|product|fraction|polynomial|following|completely|fully)|for\$?[a-z]\$?)?[:,.：]?(?:\$|\\[(\[])*$",
    yes="Simplifytheexpression$",
    no="Supposethat$",
)
_TASK_END = opening(
    "the end of a task's formula",
    r"(?:\$|\\[)\]])*(?:$|[.?,。](?![0-9])|as|in|for|to|completely|fully|over|using|and|=\??\$|=\?)",
    yes="$completely",
    no="+1$",
)


_FILLER = (
    r"(?:the|exact|numerical|least|smallest|minimum|minimal|largest|greatest|maximum|maximal|possible|positive"
    r"|all|primes?|constant|integers?|real"
    r"|numbers?(?! of)|(?:values?|length|measure|degree measure) of)"
)
_ASKED = anywhere(
    "a formula that the question asks for",
    r"(?:(?:[Ff]ind|[Cc]ompute|[Dd]etermine|[Cc]alculate|[Ee]valuate|[Ww]hat is|[Ss]olve for) "
    rf"(?:{_FILLER} )*|求\s*)"
    r"(?:\$+([^$=]{1,80})\$|\\\(([^=]{1,80}?)\\\)"
    r"|((?:(?![A-Za-z]{3}|(?:if|in|of|as|to|is|at)\b|a [a-z]{2})[^$=.?,:;]){1,40}))"
    r"(?P<more>\$*,? and [$\\a-z]\W|\$*, ?[$a-z]\W)?",
    yes="Find the least value of $x + y$.",
    no="Find the number of $x$.",
)
_LETTERS = frozenset(ascii_letters)
_BEFORE_VARIABLE = anywhere(
    "what shows that a letter after it is a variable",
    r"(?:(?:\$|\\\()\s*|[-+=(]\s*[0-9]*|(?:of|for|let) )\Z",
    yes="= 2",
    no="is 2",
)
_AFTER_VARIABLE = opening("what shows that a letter before it is a variable", r"\s*[-+=<>(]", yes=" + 1", no=" long")


class Question:
    """Each property is worked out only if a step asks for it. A question that was not given is false."""

    def __init__(self, text: str | None = None) -> None:
        self.text = (text or "")[-MAX_CHARACTERS:]
        self._said: dict[Rule, bool] = {}

    def __bool__(self) -> bool:
        return bool(self.text)

    def says(self, rule: Rule) -> bool:
        if rule not in self._said:
            self._said[rule] = bool(self.text) and rule.find(self.lowered) is not None
        return self._said[rule]

    @cached_property
    def lowered(self) -> str:
        return self.text.lower()

    @cached_property
    def squeezed(self) -> str:
        return squeezed(self.text)

    @cached_property
    def sentences(self) -> list[str]:
        """In lower case. There is always at least one, and the last usually holds the request."""
        return sentences(self.lowered, at_lines=False) or [""]

    @cached_property
    def _rounding_request(self) -> str:
        """Where a rounding may be asked for: the sentences that ask, without those that only set the scene."""
        if not self.says(_ROUNDING):
            return ""
        *earlier, last = self.sentences
        asking = [sentence for sentence in earlier if _ASKS.find(sentence)]
        return _NEARNESS.replace(" ".join((*asking, last)), "")

    @cached_property
    def places(self) -> int | None:
        """The decimal places that the answer is to be rounded to."""
        if found := _PLACES.find(self._rounding_request):
            return _count(found[1] or found[2])
        found = _NEAREST.find(self._rounding_request)
        if not found:
            return None
        if found[1].startswith("0."):
            return len(found[1]) - 2
        return _NEAREST_PLACES.get(found[1].replace("-", " "))

    @cached_property
    def figures(self) -> int | None:
        found = _FIGURES.find(self._rounding_request)
        return _count(found[1]) if found else None

    @cached_property
    def asked(self) -> list[str]:
        """The formulas that it asks for by name, without their spaces. With "Find x and y", none is singled out."""
        found = list(_ASKED.find_all(self.text[-600:]))
        if any(one["more"] for one in found):
            return []
        formulas = (squeezed(one[1] or one[2] or one[3]).rstrip(".?,") for one in found)
        return [formula for formula in dict.fromkeys(formulas) if re.search("[A-Za-z]", formula)]

    @property
    def wants_order(self) -> bool:
        return self.says(_ORDER)

    @property
    def wants_antiderivative(self) -> bool:
        return self.says(_ANTIDERIVATIVE)

    def has_variable(self, letter: str) -> bool:
        """Whether the letter stands in a formula of the question, rather than as a unit after a number."""
        text = self.text
        return any(
            _BEFORE_VARIABLE.find_before(text, start, 24) or _AFTER_VARIABLE.find(text, end)
            for start, end in self._places_alone(letter)
            if text[start - 1 : start] not in ("\\", "'", "’")
        )

    def _places_alone(self, name: str) -> Iterator[tuple[int, int]]:
        """Where it is not part of a word. A command's place includes its backslash."""
        text, start = self.text, -1
        while name and (start := text.find(name, start + 1)) >= 0:
            end = start + len(name)
            if text[start - 1 : start] not in _LETTERS and text[end : end + 1] not in _LETTERS:
                is_command = text[start - 1 : start] == "\\" and text[start - 2 : start - 1] not in _LETTERS
                yield start - is_command, end

    def calls_positive(self, letter: str) -> bool:
        """Whether it says that the variable is not negative, by its name or with all the others."""
        text = re.sub(r"\$|\\[()]", "", self.text)
        name = rf"(?<![A-Za-z])\\?{re.escape(letter)}(?![A-Za-z])"
        one = r"(?:\\[a-z]+|[A-Za-z](?:_\w)?)(?![A-Za-z])"
        others = rf"(?:(?:,|,? and) ?{one})*"
        positive = r"(?:positive|non-?negative)(?! or| and neg)"
        patterns = (
            rf"(?<![-+*/^\d]){name}{others} ?(?:>=?|\\geq?|\\gt|≥) ?[0-9]",
            rf"(?<![-\d.])[0-9.]+ ?(?:<=?|\\leq?|\\lt|≤) ?{name}",
            rf"{name}{others} (?:is|are|be|denotes?|represents?) (?:an? |both |all |distinct )*{positive}",
            rf"{positive}(?: (?:real|integer|number|constant|value|of)s?)* (?:{one}(?:,|,? and) ?)*{name}",
            rf"(?:[Aa]ll|the) (?:\w+ )?(?:variables|letters|quantities) (?:\w+ ){{1,3}}{positive}|{positive} variables",
        )
        return any(re.search(pattern, text) for pattern in patterns)

    def mentions(self, letter: str) -> bool:
        """Whether the letter stands alone anywhere in the question, other than as the article "a"."""
        if letter in ("a", "A"):
            return self.has_variable(letter) or re.search(rf"\b{letter}\b(?! [a-z]{{2}})", self.text) is not None
        if "_" in letter:
            return letter in self.squeezed
        return any(self._places_alone(letter))

    def sets_as_task(self, formula: str) -> bool:
        """Whether this formula is the very thing that the question asks to have worked out."""
        wanted, start = squeezed(formula).strip("$."), -1
        for _ in range(5):
            start = self.squeezed.find(wanted, start + 1)
            if start < 0 or not wanted:
                break
            if _TASK.find_before(self.squeezed, start, 80) and _TASK_END.find(self.squeezed, start + len(wanted)):
                return True
        return False


@lru_cache(maxsize=256)
def question_of(text: str | None) -> Question:
    """Repeats, several models and training all grade many replies to one question, so what it says is kept."""
    return Question(text)


def _count(word: str) -> int:
    return _COUNTS[word] if word in _COUNTS else int(word)
