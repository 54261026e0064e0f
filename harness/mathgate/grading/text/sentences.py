"""Splitting text into sentences, for replies, questions, golds and steps alike."""

from mathgate.grading.text.latex import masked
from mathgate.grading.text.rules import anywhere

PUNCTUATION = '_ \t\r\n,;:.*`"“”#，、?'

# A sentence goes on after "or", so that a hedge is never cut off from the answer that it weakens.
_FULL_STOP = (
    r"(?:(?<![. ]\.)(?<!\b[ap]\.m)(?<!i\.e)(?<!e\.g)(?<!approx)(?<!sq)(?<!\bvs)\.|(?<=[a-z]{2})!|\?)"
    r"[*\"]*\s+(?![Oo]r\b|\s)"
)
_END = anywhere(
    "the end of a sentence", rf"(?=[.!?。！？।])(?:{_FULL_STOP}|[。！？।])", yes="It is 5. So", no="It is 5. Or 6"
)
_END_OR_LINE = anywhere(
    "the end of a sentence or a line",
    rf"(?=[.!?\n。！？।])(?:{_FULL_STOP}|\n\s*(?![Oo]r\b|\s)|[。！？।])",
    yes="5\nSo",
    no="approx. 5",
)


def sentences(text: str, *, at_lines: bool = True) -> list[str]:
    """No formula is cut. Without `at_lines`, a line break alone ends no sentence."""
    rule = _END_OR_LINE if at_lines else _END
    cuts = [found.end() for found in rule.find_all(masked(text))]
    parts = [text[start:end].strip() for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
    return [part for part in parts if part.strip(PUNCTUATION)]


def last_sentence(text: str, *, at_lines: bool = True) -> str:
    found = sentences(text, at_lines=at_lines)
    return found[-1] if found else ""
