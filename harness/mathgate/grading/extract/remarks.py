"""The checks and remarks that follow an unmarked answer."""

from mathgate.grading.extract.pick import LABELLED
from mathgate.grading.text.mentions import mentions
from mathgate.grading.text.rules import anywhere, opening

_MOST_REMARKS = 6

CHECKING = opening(
    "a sentence that comes after the answer",
    r"\W*(?:(?:To |Let['’]s |Let me |We can |You can |As a )?(?:(?i:quick|sanity|double)[ -])?(?i:check|verif)"
    r"|Note|Tip\b|Remark|By the way|Indeed|Let me know|I hope|This (?:matches|agrees|checks)|For (?:example|instance)"
    r"|(?:where|for (?:any|all|some|every)) )",
    yes="To check: 2 + 3 = 5.",
    no="To finish: 2 + 3 = 5.",
)
_MORE_WORK = anywhere(
    "a sign that the work goes on",
    r"(?i)\b(?:so|thus|therefore|hence|finally|then|next|now|step|totals?|leaves?|leaving|left|remain\w*|answer|but"
    r"|however|wait|actually|instead|final|altogether|more)\b|[0-9] ?[-+*/×÷] ?.*=",
    yes="That leaves 3.",
    no="A box holds 3.",
)
_COUNTERFACTUAL = anywhere(
    "what would have been",
    r"^If .{1,200} would | would .{1,60} instead\b",
    yes="If it rose, it would be 6",
    no="It is 6",
)
_CONCLUSION = opening("a conclusion with a number", r"(?:So|Thus|Therefore|Hence)\b.*[0-9]", yes="So 5", no="Also 5")
_HEADING = opening("a heading", r"(?i)\W*(?:step|case|part|method|[0-9]+\. )|.*:\**$", yes="**Step 2**", no="**2 cm**")


def before_remarks(lines: list[str]) -> list[str]:
    """The sentences up to a result in bold or a heading such as "Check:", if those after it draw nothing new."""
    index = len(lines)
    while (index := index - 1) >= max(len(lines) - _MOST_REMARKS, 0):
        line, later = lines[index], lines[index + 1 :]
        if index and _heads_a_check(line, later):
            lines = lines[:index]
        elif index and _is_closing_what_if(lines, index):
            return lines[:index]
        elif _has_bold_value(line):
            return lines[: index + 1] if _is_final(line, later) else lines
    return lines


def _heads_a_check(line: str, later: list[str]) -> bool:
    return line.rstrip("*").endswith(":") and bool(CHECKING.find(line)) and all("=" in one for one in later)


def _is_closing_what_if(lines: list[str], index: int) -> bool:
    return index == len(lines) - 1 and bool(_COUNTERFACTUAL.find(lines[index]) and _CONCLUSION.find(lines[index - 1]))


def _has_bold_value(line: str) -> bool:
    return "**" in line and any(value.bold for value in mentions(line))


def _is_final(line: str, later: list[str]) -> bool:
    """Whether the line's bold value is the result, and not a heading or a step on the way."""
    remarks = [one for one in later if not CHECKING.find(one)]
    is_subtotal = bool(remarks and LABELLED.find(line))
    if is_subtotal or any(map(_MORE_WORK.find, remarks)):
        return False
    if line.endswith(":") and "total" in line and all(map(LABELLED.find, later)):
        return True  # a total, and then its parts
    return len(remarks) < 3 and not _HEADING.find(line)
