"""Finding the mathematics in sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mathgate.grading.text.patterns import regex
from mathgate.grading.text.units import SCALES, SMALLER_UNIT, is_unit_word
from mathgate.maths.syntax.normalise import GREEK
from mathgate.maths.syntax.vocabulary import NAMES, SHORT_WORDS, words

MASK = "\x00"
_FORMULA = regex(
    r"\$\$.{1,4000}?\$\$|\\\[.{1,4000}?\\\]|\\\(.{1,2000}?\\\)|\\begin\{([a-zA-Z*]{1,12})\}.{1,4000}?\\end\{\1\}"
    r"|\\(?:text[a-z]{0,6}|math[a-z]{2,4}|operatorname|mbox)\s*\{[^{}]{0,200}\}|\\[A-Za-z]+|\\[$,;! %]|</?su[pb]>"
    r"|\$(?P<inline>(?:[^$\n\\]|\\.){1,2000})\$(?![0-9])|_\{[A-Za-z ]{1,20}\}|_[A-Za-z]{2,12}",
    re.DOTALL,
)
_PRICES = regex(r"[0-9.,]+[^\\^_={}]*?(?:\b[A-Za-z]{3,}\b|\s(?:or|to|is)\s|[\s(+*/-]$)")
_SENTENCE_END = regex(
    r"(?:(?<![. ]\.)(?<!\b[ap]\.m)(?<!i\.e)(?<!approx)(?<!sq)(?<!\bvs)\.|(?<=[a-z]{2})!|\?)[*\"]*\s+(?![Oo]r\b|\s)"
    r"|\n\s*(?![Oo]r\b|\s)|[。！？]"
)
_CJK = "\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af"
_LETTERS = regex(
    r"(?<= )(?:[A-Za-z][-'’][a-z]{4,}|[A-Z]&[A-Z](?:'?s)?)|"
    rf"[{_CJK}]+|[A-Za-zÀ-ÖØ-öø-ɏЀ-ӿ]+(?:['’][a-z]{{1,2}}\b)?|:(?=\s)(?<![0-9] :)|[：；]"
    r"|(?<=\*\*)(?:;(?= [^*])| (?=\([≈0-9]))"
    r"|\s[—–]\s|[\U0001f300-\U0001faff✅✔✓∎■]"
)
_ASIDE = regex(
    rf"(?<![\w)\]^_])[(（](?!or\b)"
    rf"(?=[^()（）]{{0,120}}?(?:(?<![\\\w])(?!sqrt|inf)[a-z]{{3,}}[ .,)]|i\.e|[{_CJK}]))[^()（）]{{1,160}}[)）]"
)
_SUBSTANCE = regex(
    rf"[0-9{MASK}{''.join(GREEK)}∞∅ℝ¼-¾⅐-⅞０-９]|\b(?:pi|oo|inf|theta|alpha)\b"
    r"|\w\s*[-+*/^=<>≤≥(²³]\s*\w|\w[²³]|\{\}"
)
_EDGE = '_ \t\r\n,;:.*`"“”#，、?'
_OR = regex(
    r"[\s,.;(]*(?:or|或者?|또는|oder|but|though|alternatively|(?=maybe|possibly|perhaps))"
    r"(?:[\s,]*\b(?:it|the answer|could|might|may|also|be|is|maybe|possibly|perhaps|else|even"
    r"|alternatively|equivalently|approximately|about)\b)*[\s,]*",
    re.IGNORECASE,
)
_AND = regex(
    r"[\s,;，]*(?:and|und|和|与|及|且|과|와|그리고)[\s,]*"
    r"|\s*(?:[,;]\s*(?:and )?|and )(?!(?:and )?(?:so|thus|hence|therefore|meaning)\b)"
    r"(?:[A-Za-z]+ ){0,4}?[A-Za-z]+(?: [0-9])?\s*(?:[:=]|\bis\b)\s*"
)
_NEGATED = regex(
    r"(?:(?:\bnot|n['’]t|\bcannot|\bnever)(?: be| equal(?: to)?| exactly| have)?"
    r"|\bthan(?: or equal to)?|\bexcept|\btwice"
    r"|\bclose to|\bneither|\bnor|不是|不等于|\binstead of|\b[b-z] to the"
    r"|\b(?:multiples?|half|third|quarter|roots?|square|cube|reciprocal|log|sine?|cosine|powers?) of"
    r"|divisible by)[\s*`]*$"
    r"|^\W*(?:[Aa]t (?:least|most)|[Oo]ver|[Uu]nder|[Aa]bove|[Bb]elow|[Uu]p to)\s*$"
)
_DENIED = regex(
    r"[\s*`]*(?:(?:is|was|would be) (?:wrong|incorrect|not\b|impossible)|isn't|does(?: not|n't) work|[이가] 아)"
)
_OPEN_ENDED = regex(
    r" or (?:more|less|fewer|greater|higher|lower|above|below|so)\b"
    r"| (?:times|point|remainder|over|plus|minus|(?:divided|multiplied) by"
    r"|(?:less|more) than(?! [0-9]+ [a-z]{3,}s\b(?<!times))) (?:[0-9]+|[b-z]\b)"
    r"| (?:root|choose) (?:[0-9]+|[b-z]|two|three|five|six|seven)\b"
    r"|\s*(?:以上|以下|이상|이하)"
)
COPULA = regex(
    r"(?:\b(?:is|are|was|were|be|equals?|equal to|get|gives|obtain|ist)|[=:：≈是为得은는])"
    r"(?:\W*\b(?:approximately|about|exactly|just|only|therefore|thus|indeed)\b)*[\s*`:]*$"
)
_PREMISE = regex(
    r"\b(?:[Ss]ince|[Ii]f|[Ww]hen|[Aa]s|[Bb]ecause|[Ff]or|[Ww]ith|[Ff]rom|[Aa]t|[Uu]sing|[Gg]iven|[Aa]fter)[\s*]*$"
)
_TAIL_WORD = regex(rf"[ /]?([A-Za-z]+|[{_CJK}]+)(\^\{{?-?[0-9]\}}?|[²³])?")
_CJK_UNIT = regex("[万亿萬만억천]?(?:平方|立方)?(?:厘米|毫米|千米|公里|米|千克|克|小时|分钟|秒|度)?")
_CLOCK_WORD = regex(r"\s*[AaPp]\.?[Mm]\b\.?")
_MATH_WORDS = (NAMES | words("mod dx dy dt")) - words(
    "sign root choose re im min max sec floor ceiling comb perm Matrix Interval factorial binomial conjugate harmonic"
)
_MODULES = words("math sympy numpy np sp cmath")
_NUMBERED = words("problem question exercise step case part example equation figure table theorem lemma attempt")
_REFUSAL = regex(
    r"(?:cannot|can't|can not|unable to|could not|couldn't)(?: be)? "
    r"(?:solve|determine|answer|tell|compute|find|say|conclude)"
    r"|(?:don't|do not) know|not sure|no idea|no answer|(?:not enough|insufficient) information|give up|\bpending\b"
    r"|to be (?:determined|calculated|computed)",
    re.IGNORECASE,
)
_ARTICLES = words("a A I :")
_PRODUCT = regex(r"(?!my|try|why|pm|vs)[b-df-hj-np-tv-z]{2,3}|a[bcxyz]{1,2}")
_RUN_TOGETHER = regex(r"[xy]?(?:(?:sin|cos|tan|sec|ln|log)[xy]){1,3}")
_OPERATOR_BEFORE = regex(r"(?:[-+/^=]|(?<!\*)\*)\s?$")
_OPERATOR_AFTER = regex(r"\s?(?:[-+/^=]|\*(?!\*))")
_AMOUNT = regex(r"\$?[0-9]|\*\*[0-9$]")
_LAST_NOUN = regex(r"[a-z]{2} (?!min|max)[b-df-hj-np-tw][aeiou][a-w]$|per [a-z]{3}$")
_TIMES = regex(r"x \$?[0-9][^A-Za-z]*(?:[a-z]{2,} ?)?=")
_LEFT_WITH = regex(r"\b(?:leav(?:es?|ing)|left|remains?|end(?:s|ed)? up)(?: \w+)? with\s*$")
CONDITION = regex(
    r"\W*+(?:(?:Step [0-9]+|So|Thus|Then|Therefore)[:,]? )?(?:[Ss]ince|[Ii]f|[Bb]ecause|[Aa]s|[Ww]ith|[Gg]iven) "
)
_SUBJECT = regex(r", (?:the|his|her|their|its) ")
_SETTING = regex(r"(?:(?:So|Thus|Therefore),? )?(?:[Aa]fter|[Ii]n|[Oo]ver) ")
_APPOSED = regex(r", (?:(?:which|that) is |an? )?$")
_COMPARED = regex(r"(?: [a-z]+)? (?:less|more|[a-z]{3,}er)(?: [a-z]+)? than [A-Za-z]{2}| (?:increase|decrease)\b")
_SECOND_UNIT = regex(rf",?(?: and)? [0-9]+ {SMALLER_UNIT}")


@dataclass(slots=True)
class Mention:
    """A value in a sentence, or several joined by "and" or "or"."""

    text: str
    before: str
    """The words between it and the previous mention."""
    start: int
    end: int
    bold: bool
    denied: bool


def masked(text: str) -> str:
    """The text with its LaTeX blanked out, so that patterns for prose cannot match inside it."""
    if "\\" not in text and "$" not in text and "<su" not in text and "_" not in text:
        return text
    pieces, position = [], 0
    while found := _FORMULA.search(text, position):
        if found["inline"] and _PRICES.match(found["inline"]):  # "$5 and $": two prices, not a formula
            pieces.append(text[position : found.start() + 1])
            position = found.start() + 1
        else:
            pieces += [text[position : found.start()], MASK * len(found[0])]
            position = found.end()
    return "".join(pieces) + text[position:]


def sentences(text: str) -> list[str]:
    cuts = [found.end() for found in _SENTENCE_END.finditer(masked(text))]
    parts = (text[start:end].strip() for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True))
    return [part for part in parts if part.strip(_EDGE)]


def _is_prose(found: re.Match[str], mask: str) -> bool:
    """Whether a run of letters is a word, rather than a function, a unit stuck to a number, or a product."""
    word, (start, end) = found[0], found.span()
    if not word.isascii() or "&" in word or word in (";", " "):
        return True
    word = word.rpartition("-")[2]  # T-shirts is a word, and x-theta is not
    if word in _MATH_WORDS or (len(word) == 1 and word not in _ARTICLES) or _RUN_TOGETHER.fullmatch(word):
        return False
    nearby = mask[max(start - 120, 0) : start]
    if "{" in nearby and nearby.count("{") > nearby.count("}") and '"' not in nearby:
        return False
    before, after = nearby[-3:], mask[end : end + 4]
    if len(word) == 1:
        is_article = after[1:3].isalpha() or (
            word == "a" and (before[:2].isalpha() or before[1:] == ", " or not start) and _AMOUNT.match(after, 1)
        )
        return word == ":" or bool(after[:1] == " " and is_article and not _OPERATOR_BEFORE.search(before))
    if (
        after[:1] == "("
        or (after[:1] == "{" and word in ("min", "max"))
        or (word == "True" and "Piecewise(" in nearby)
        or (word in _MODULES and after[:1] == "." and after[1:2].isalpha())
    ):
        return False
    if word == "in":
        return not (after.lstrip()[:1] in ("(", "[", "{") and before[-2:-1].isalpha() and not before[-3:-2].isalpha())
    if len(word) > 4 or (after[:1] not in ("^", "_") and (word in SHORT_WORDS or word in ("or", "and", "at", "by"))):
        return True
    if before[-1:].isdigit() or after[:1].isdigit() or after[:1] in ("^", "_", "²", "³", "|", MASK):
        return False
    if len(word) == 4:
        return True
    if _PRODUCT.fullmatch(word) and not is_unit_word(word):
        return False
    if after.startswith(" = ") and _LAST_NOUN.search(mask, max(start - 4, 0), end):
        return True
    return not (before.endswith("(") or _OPERATOR_BEFORE.search(before) or _OPERATOR_AFTER.match(after))


def has_prose(text: str) -> bool:
    mask = masked(text)
    return any(_is_prose(found, mask) and found[0] not in ("and", "or") for found in _LETTERS.finditer(mask))


def _stretches(mask: str) -> Iterator[tuple[int, int]]:
    """The spans between prose words."""
    position = 0
    for found in _LETTERS.finditer(mask):
        if _is_prose(found, mask):
            if found.start() > position + 1 or (found.start() > position and mask[position] != " "):
                yield position, found.start()
            position = found.end()
    yield position, len(mask)


def _trimmed(mask: str, start: int, end: int) -> tuple[int, int]:
    for _ in range(3):
        while start < end and (
            mask[start] in _EDGE + "=≈~)"
            or (mask.startswith(("- ", "> "), start) and not mask[:start].strip() and mask[end:].strip())
        ):
            if mask[start] == "." and mask[start + 1 : start + 2].isdigit():
                break
            start += 1
        while start < end and mask[end - 1] in _EDGE + "(=/-" and not (mask.endswith("...", 0, end)):
            end -= 1
        span = mask[start:end]
        if span.endswith(")") and span.count(")") + span.count("]") > span.count("(") + span.count("["):
            end -= 1
        elif span.startswith("(") and span.count(")") + span.count("]") < span.count("(") + span.count("["):
            start += 1
        else:
            break
    return start, end


def _with_unit(sentence: str, start: int, end: int) -> int:
    """The end of the mention once the unit or scale after it is taken in."""
    if found := _OPEN_ENDED.match(sentence, end) or (":" in sentence[start:end] and _CLOCK_WORD.match(sentence, end)):
        return found.end()
    position = end + 2 * sentence.startswith("**", end)
    for _ in range(5):
        found = _TAIL_WORD.match(sentence, position)
        if not found:
            break
        word = found[1]
        if not word.isascii():
            unit = _CJK_UNIT.match(sentence, found.start(1))
            return unit.end() if unit and unit[0] else end
        if word == "in" or not (is_unit_word(word) or word.lower() in SCALES or word == "percent"):
            break
        position = found.end()
        end = end if word in ("per", "square", "cubic") else position
        if second := _SECOND_UNIT.match(sentence, position):
            return second.end()
    return end


def mentions(sentence: str) -> list[Mention]:
    """The values in one sentence, in order. Each is a whole run of mathematics, never a part of one."""
    mask = masked(sentence)
    if "(" in mask or "（" in mask:
        for aside in _ASIDE.finditer(mask):
            blank = " " * len(aside[0])
            mask, sentence = (text[: aside.start()] + blank + text[aside.end() :] for text in (mask, sentence))
    found: list[Mention] = []
    previous_end = 0
    for start, end in _stretches(mask):
        start, end = _trimmed(mask, max(start, previous_end), end)
        lone_letter = end - start == 1 and mask[start].isalpha() and not mask[end:].strip(_EDGE)
        if start >= end or not (lone_letter or _SUBSTANCE.search(mask, start, end)):
            continue
        before = sentence[previous_end:start]
        if lone_letter and before.strip("* ") and not COPULA.search(before[-40:]) and not joiner_between(before):
            continue
        if (
            _PREMISE.search(before[-12:])
            and (comma := mask.find(", ", start, end)) > 0
            and "(" not in mask[start:comma]
            and "=" in sentence[comma:end]
        ):
            (start, end), before = _trimmed(mask, comma + 2, end), ": "
        if mask[start:end].strip("()").isdigit() and _is_reference(before, mask[end : end + 1]):
            continue
        end = previous_end = _with_unit(sentence, start, end)
        text = (
            sentence[start:end].replace("** ", " ")
            if sentence[max(start - 2, 0) : start] == "**"
            else sentence[start:end]
        )
        denied = bool(_NEGATED.search(before[-40:]) or _DENIED.match(sentence, end))
        denied |= text[-1] in "+×" and bool(mask[end:].strip(_EDGE))  # "10 + John's age" is not yet a value
        if found and len(before) < 30 and _TIMES.match(text):  # "14 hours x $10 = $140"
            text = f"×{text[1:]}"
        bold = sentence.count("**", 0, start) % 2 == 1 and "**" in sentence[start:]
        joiner = joiner_between(before) if found and not found[-1].denied and not denied else None
        if joiner == ", " and _stands_apart(sentence, found[-1], before, end, bold):
            joiner = None
        if joiner:
            found[-1].text += joiner + text
            found[-1].end = end
        else:
            found.append(Mention(text, before, start, end, bold, denied))
    return found


def _stands_apart(sentence: str, previous: Mention, gap: str, end: int, bold: bool) -> bool:
    """Whether the comma before a value starts a new clause, as in "Since x = 8, the longer piece is 32"."""
    if compares(gap, sentence[end:]) or (previous.bold and not bold and len(gap.split()) > 2):
        return True
    if gap == ", " and _SETTING.fullmatch(previous.before) and previous.text[-1].isalpha() and "=" not in previous.text:
        return True  # "After 8 hours, 204 gallons remain"
    return (
        bool(CONDITION.match(sentence)) and bool(_SUBJECT.match(gap)) and not _SUBJECT.search(sentence, 0, previous.end)
    )


def compares(before: str, after: str) -> bool:
    """Whether the value between them is a remark on the one before, as in "70 kg, 5 kg more than Bo"."""
    return bool(_APPOSED.search(before[-14:]) and _COMPARED.match(after))


def _is_reference(before: str, after: str) -> bool:
    """Whether a number only names something, as in "problem 18" and "Sequence 2:"."""
    word = before[-20:].strip(" #*").rpartition(" ")[2]
    return word.lower() in _NUMBERED or (after == ":" and word.istitle())


def is_refusal(sentence: str) -> bool:
    return bool(_REFUSAL.search(sentence[-300:]))


def joiner_between(gap: str) -> str | None:
    """How two values with these words between them combine, if they do."""
    if len(gap) > 60:
        return None
    gap = gap.replace("*", "").replace("`", "")
    if _OR.fullmatch(gap):
        return " or "
    if _AND.fullmatch(gap):
        return " and " if gap.strip() == "and" else ", "
    if gap.strip() in (",", "，", "、"):
        return ", "
    return " to " if gap.strip() in ("to", "through") else None


def is_premise(mention: Mention) -> bool:
    """Whether it states a condition, as in "when x = 2", rather than a result."""
    return bool(_PREMISE.search(mention.before[-12:])) and not _LEFT_WITH.search(mention.before[-40:])
