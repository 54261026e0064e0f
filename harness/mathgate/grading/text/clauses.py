"""What the words beside a value say about it: that it is asserted, supposed, denied, or joined to another."""

from mathgate.grading.text.rules import anywhere, opening, whole

COPULA = anywhere(
    "words that introduce a value",
    r"(?:\b(?:is|are|was|were|be|equals?|equal to|get|gives|giving|yield(?:s|ing)|obtain|ist)|[=:：≈是为得은는は])"
    r"(?:\W*\b(?:approximately|about|exactly|just|only|therefore|thus|indeed)\b)*[\s*`:]*$",
    yes="the area is exactly ",
    no="the area of ",
)
CONDITION = opening(
    "a sentence that opens with a condition",
    r"\W*+(?:(?:Step [0-9]+|So|Thus|Then|Therefore)[:,]? )?"
    r"(?:[Ss]ince|[Ii]f|[Bb]ecause|[Aa]s|[Ww]ith|[Gg]iven|[Ww]hen|[Ff]or|[Aa]t) ",
    yes="Thus, since x = 2, y = 3",
    no="Thus y = 3",
)
PREMISE = anywhere(
    "a word that makes the next value a premise",
    r"\b(?:[Ss]ince|[Ii]ff?|[Ww]hen|[Aa]s|[Bb]ecause|[Ff]or"
    r"|[Ww]ith|[Ff]rom|[Aa]t|[Uu]sing|[Gg]iven|[Aa]fter)[\s*]*$",
    yes="is largest when ",
    no="is largest, and is ",
)
_DRESS = r"(?:[\s$}(]|\\[ ,;()]|\\q?quad|\\text\{)*+"
ANOTHER_CASE = anywhere(
    "a second value with a condition of its own",
    rf"(?:(?<!\\)[,;]|\band\b){_DRESS}[-0-9\\][^=,;<>]{{0,30}}?(?:\b(?:for|when|if|where|at)\b|\\forall)"
    r"|\b(?:else|elsewhere|otherwise)\b",
    yes="when a > 0, and 7 when a < 0",
    no="when a > 0 and b = 7",
)
_LEFT_WITH = anywhere(
    'a "with" that gives a result',
    r"\b(?:leav(?:es?|ing)|left|remains?|end(?:s|ed)? up)(?: \w+)? with\s*$",
    yes="leaves her with ",
    no="starts with ",
)
_NEGATION = anywhere(
    "words after which a value is not itself asserted",
    r"(?:(?:\b[Nn]ot|n['’]t|\b[Cc]annot|\b[Nn]ever|thing but)(?: be| equal(?: to)?| exactly| have)?"
    r"|\bthan(?: or equal to)?|\bexcept|\btwice"
    r"|\bclose to|\bneither|\bnor|不是|不等于|\binstead of|\b[b-z] to the"
    r"|\b(?:multiples?|half|third|quarter|roots?|square|cube|reciprocal|log|sine?|cosine|powers?) of"
    r"|divisible by)[\s*`]*$"
    r"|^\W*(?:[Aa]t (?:least|most)|[Oo]ver|[Uu]nder|[Aa]bove|[Bb]elow|[Uu]p to)\s*$",
    yes="it cannot be ",
    no="it can be ",
)
_REJECTION = opening(
    "words that reject the value before them",
    r"[\s*`]*(?:(?:is|was|would be) (?:wrong|incorrect|not\b|impossible)|isn't|does(?: not|n't) work|[이가] 아)",
    yes=" is impossible",
    no=" is the least",
)
_OR = whole(
    "words that offer another candidate",
    r"(?i)[\s,.;(]*(?:or|或者?|또는|oder|but|though|alternatively|(?=maybe|possibly|perhaps))"
    r"(?:[\s,]*\b(?:it|the answer|could|might|may|also|be|is|maybe|possibly|perhaps|else|even"
    r"|alternatively|equivalently|approximately|about)\b)*[\s,]*",
    yes=", but it could also be ",
    no=", but the sum is ",
)
_AND = whole(
    "words that add another part",
    r"[\s,;，]*(?:and|und|和|与|及|且|과|와|그리고)[\s,]*"
    r"|\s*(?:[,;]\s*(?:and )?|and )(?!(?:and )?(?:so|thus|hence|therefore|meaning|their (?:sum|product))\b)"
    r"(?:[A-Za-z]+ ){0,4}?[A-Za-z]+(?: [0-9])?\s*(?:[:=]|\bis\b)\s*",
    yes=", and the width is ",
    no=", so the area is ",
)
_APPOSITION = anywhere("the start of a remark on a value", r", (?:(?:which|that) is |an? )?$", yes=", an ", no=" is ")
_COMPARISON = opening(
    "words that make a value a difference",
    r"(?: [a-z]+)? (?:less|more|[a-z]{3,}er)(?: [a-z]+)? than [A-Za-z]{2}| (?:increase|decrease)\b",
    yes=" kg more than Bo",
    no=" kg in all",
)
_REFUSAL = anywhere(
    "a refusal to answer",
    r"(?i)(?:cannot|can't|can not|unable to|could not|couldn't)(?: be)? "
    r"(?:solve|determine|answer|tell|compute|find|say|conclude)"
    r"|(?:don't|do not) know|not sure|no idea|no answer|(?:not enough|insufficient) information|give up|\bpending\b"
    r"|to be (?:determined|calculated|computed)",
    yes="It cannot be determined.",
    no="It cannot be even.",
)


def introduces_value(before: str) -> bool:
    return bool(COPULA.find(before[-40:]))


def makes_premise(before: str) -> bool:
    """Whether the value after these words is a condition, as in "when x = 2", rather than a result."""
    return bool(PREMISE.find(before[-12:])) and not _LEFT_WITH.find(before[-40:])


def denies(before: str, after: str) -> bool:
    return bool(_NEGATION.find(before[-40:]) or _REJECTION.find(after))


def compares(before: str, after: str) -> bool:
    """Whether the value between them is a remark on the one before, as in "70 kg, 5 kg more than Bo"."""
    return bool(_APPOSITION.find(before[-14:]) and _COMPARISON.find(after))


def is_refusal(sentence: str) -> bool:
    return bool(_REFUSAL.find(sentence[-300:]))


def joiner_between(gap: str) -> str | None:
    """How two values with these words between them combine, if they do."""
    if len(gap) > 60:
        return None
    gap = gap.replace("*", "").replace("`", "")
    if _OR.find(gap):
        return " or "
    if _AND.find(gap):
        return " and " if gap.strip() == "and" else ", "
    if gap.strip() in (",", "，", "、", "；"):
        return ", "
    if gap.strip() in ("to", "through"):
        return " to "
    return None
