"""Set phrases that stand for a formula, such as "no solution"."""

from mathgate.grading.text.latex import plain
from mathgate.grading.text.rules import anywhere, whole

NEGATION = anywhere(
    "a negation or a hedge",
    r"\b(?:not|never|neither|nor|no|cannot|or|maybe|perhaps)\b|n't",
    yes="it never does",
    no="note",
)
_NONE = "no (?:real |integer |such |possible |valid )*(?:solutions?|roots?|values?)(?: exists?)?"
_ALL = r"(?:.{0,60} (?:is|are|for) )?(?:the set of )?(?:all|any|every) (?:the )?"
_REALS = "real(?:s| numbers?| values)?(?: (?:of )?[a-z])?"
# Each rule's name is its formula. These two are negative in themselves; a negation in any other undoes it.
_NEGATIVE_PHRASES = (
    whole(
        r"\emptyset",
        rf"(?:.{{0,60}} (?:is|are|has|have) )?(?:{_NONE}|(?:the )?(?:empty|null)(?: set)?)"
        "|none|无解|空集|해가? 없(?:다|음|습니다)",
        yes="there are no real solutions",
        no="no solution but 2",
    ),
    whole(
        r"\operatorname{undefined}",
        r"(?:.{0,60} )?(?:dne|does not exist|doesn't exist|undefined|not defined)|不存在",
        yes="the limit does not exist",
        no="undefined at 2",
    ),
)
_PHRASES = (
    whole(
        r"\mathbb{R}",
        rf"{_ALL}{_REALS}|全体实数",
        yes="all real numbers",
        no="all real roots",
    ),
    whole(r"(0, \infty)", rf"{_ALL}positive {_REALS}", yes="all positive reals", no="all positive integers"),
    whole(r"[0, \infty)", rf"{_ALL}non-?negative {_REALS}", yes="all nonnegative reals", no="all negative reals"),
    whole(
        r"\infty",
        r"(?:.{0,60} (?:is|are|has) )?(?:(?:positive )?infinit[ey]|infinitely many(?: solutions)?)"
        "|.{0,40}diverges to infinity|无穷大?",
        yes="there are infinitely many",
        no="finitely many",
    ),
    whole(r"-\infty", r"(?:.{0,60} is )?(?:negative|minus) infinity", yes="minus infinity", no="infinity"),
    whole(
        r"\operatorname{diverges}",
        r"(?:(?:the|it|this)[a-z ]{0,20} )?(?:diverges|divergent)",
        yes="the series diverges",
        no="diverges for x > 1",
    ),
    whole(
        r"\operatorname{converges}",
        r"(?:(?:the|it|this)[a-z ]{0,20}(?<!ly) )?(?:converges|convergent)",
        yes="it converges",
        no="it is conditionally convergent",
    ),
    whole(r"\operatorname{greater}", r">|\\gt|greater(?: than)?", yes=">", no="> 2"),
    whole(r"\operatorname{less}", r"<|\\lt|less(?: than)?", yes="less than", no="less than 2"),
)
_WORD_OR_SIGN = anywhere(
    "what every phrase has", r"(?<![\\A-Za-z])[A-Za-z]{3}|[<>]|[^\x00-\xff]|\\[gl]t", yes="none", no=r"\sqrt x"
)
_ALL_EXCEPT = anywhere(
    "the reals without some numbers",
    r"(?:^|is |are )[Aa]ll real(?:s| numbers) except (?:for )?(?:[a-z] ?= ?)?([-0-9./, ]+(?:and [-0-9./]+)?)$",
    yes="all reals except 1 and 2",
    no="all reals except the primes",
)
_GROUNDS = anywhere(
    "a reason in brackets",
    r" \((?:by|since|because|[a-z-]+[ -](?:series|test))\b[^()]*\)(?=[}. ]*$)",
    yes="diverges (ratio test)",
    no="converges (conditionally)",
)


def as_formula(text: str) -> str | None:
    """The formula that the text stands for, if it is a set phrase."""
    if len(text) > 120 or not _WORD_OR_SIGN.find(text):
        return None
    if " (" in text:
        text = _GROUNDS.replace(text, "")
    if "except" in text and (excepted := _ALL_EXCEPT.find(plain(text))):
        return rf"\mathbb{{R}} \setminus \{{{excepted[1].replace(', and', ',').replace('and', ',')}\}}"
    if text.rstrip("}$. ")[-1:] in "0123456789)":  # most answers, and no phrase
        return None
    bare = plain(text).casefold()
    phrases = _NEGATIVE_PHRASES if NEGATION.find(bare) else _NEGATIVE_PHRASES + _PHRASES
    return next((phrase.name for phrase in phrases if phrase.find(bare)), None)
