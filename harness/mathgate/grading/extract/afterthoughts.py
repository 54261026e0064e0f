"""The checks and remarks that follow an unmarked answer."""

import re

from mathgate.grading.extract.asked import LABELLED
from mathgate.grading.text.patterns import regex
from mathgate.grading.text.prose import mentions

CHECKING = regex(
    r"\W*(?:(?:To |Let['’]s |Let me |We can |You can |As a )?(?:(?i:quick|sanity|double)[ -])?(?i:check|verif)"
    r"|Note|Indeed|Let me know|I hope|This (?:matches|agrees|checks)|For (?:example|instance)"
    r"|(?:where|for (?:any|all|some|every)) )"
)
"""How a sentence starts that comes after the answer."""
_GOES_ON = regex(
    r"(?i)\b(?:so|thus|therefore|hence|finally|then|next|now|step|totals?|leaves?|leaving|left|remain\w*|answer|but|however"
    r"|wait|actually|instead|final|altogether|more)\b"
)
_SUPPOSES = regex(r"^If .{1,200} would | would .{1,60} instead\b")
_CONCLUDES = regex(r"(?:So|Thus|Therefore|Hence)\b.*[0-9]")
_HEADING = regex(r"(?i)\W*(?:step|case|part|method|[0-9]+\. )|.*:\**$")


def before_afterthoughts(lines: list[str]) -> list[str]:
    """The sentences up to a result in bold or a heading such as "Check:", if those after it draw nothing new."""
    index = len(lines)
    while (index := index - 1) >= max(len(lines) - 6, 0):
        line, later = lines[index], lines[index + 1 :]
        if index and CHECKING.match(line) and line.rstrip("*").endswith(":") and all("=" in one for one in later):
            lines = lines[:index]
        elif index and not later and _SUPPOSES.search(line) and _CONCLUDES.match(lines[index - 1]):
            return lines[:index]
        elif "**" in line and any(value.bold for value in mentions(line)):
            return lines[: index + 1] if _is_final(line, later) else lines
    return lines


def _is_final(line: str, later: list[str]) -> bool:
    """Whether the line's bold value is the result, and not a heading or a step on the way."""
    is_total = line.endswith(":") and all(map(LABELLED.fullmatch, later)) and "total" in line
    remarks = [one for one in later if not CHECKING.match(one)]
    is_worked_on = any(_GOES_ON.search(one) or re.search(r"[0-9] ?[-+*/×÷] ?.*=", one) for one in remarks)
    is_worked_on |= bool(remarks and LABELLED.fullmatch(line))  # a subtotal
    return not is_worked_on and (is_total or (len(remarks) < 3 and not _HEADING.match(line)))
