"""The Markdown and HTML of a reply that could be taken for mathematics: a quote's >, a table's bars, tags."""

import html
import re

from mathgate.grading.text.rules import Rewrite, anywhere, rewritten

_REACH = 20_000
_ANSWER_NAME = (
    r"(?:(?:begin|start|end|of|the|my|final|short)[ _-]?){0,3}"
    r"(?:ans(?:wer)?|final|result)(?:[ _-]?(?:start|begin|end))?"
)
_ATTRIBUTES = r"""(?: [a-z-]+=(?:"[^"<>]{0,200}"|'[^'<>]{0,200}'))*"""

_MARKUP = (
    Rewrite(
        "a quotation, but not a > that goes on with an inequality",
        r"(?m)(?:\n *\n|:[* ]{0,4}\n|^#[^\n]{1,80}\n)(?:> [^\n]*+\n?|>\n)++",
        lambda quote: re.sub(r"\n> ?", "\n", quote[0]),
        example=("So:\n> x = 2", "So:\nx = 2"),
        no="x\n> 2",
        hint="\n> ",
    ),
    Rewrite(
        "bold between underscores",
        r"(?<![\w\\}])__(?=[^\s_])([^_\n]{1,200})(?<=\S)__(?!\w)",
        r"**\1**",
        example=("__Answer:__ 2", "**Answer:** 2"),
        no="2 + __ = __",
        hint="__",
    ),
    Rewrite(
        "italics after a word, where a star is no sign for times",
        r"(?m)\*(?:(?<=^\*)|(?<=[A-Za-z][a-z,:] \*)|(?<=\*\* \*))(?=[^\s*])([^*\n]{1,80})(?<=\S)\*(?![\w*(\\])",
        r"\1",
        example=("I choose *C*.", "I choose C."),
        no="2 *x* 3",
        hint="*",
    ),
    Rewrite(
        "full-width brackets",
        "[（）]",
        lambda found: "(" if found[0] == "（" else ")",
        example=("（C）", "(C)"),
        no="(C)",
        hint=("（", "）"),
    ),
    Rewrite(
        "a heading in Chinese brackets",
        r"[【〖〔]([^\W\d_]{2,12})[】〗〕]\s*[:：]?",
        r"\n\1: ",
        example=("【答案】C", "\n答案: C"),
        no="【C】",
        hint=tuple("【〖〔"),
    ),
    Rewrite(
        "any tag whose name speaks of an answer, in one spelling",
        rf"(?i)<[|｜]?(/?){_ANSWER_NAME}[|｜]?>|\[(/?){_ANSWER_NAME}\](?![:(])",
        lambda tag: "</answer>" if re.search("(?i)/|end", tag[0]) else "<answer>",
        example=("[FINAL_ANS]2<|answer_end|>", "<answer>2</answer>"),
        no="[ABC] = 2",
        hint=("<", "["),
    ),
    Rewrite(
        "any other pair of tags that stresses a few words",
        rf"<(?!answer|solution|su[bp]|(?:p|div|li|t[dhr])\b)([A-Za-z]+){_ATTRIBUTES}>([^<>\n]{{1,80}}(?:<su[^\n]{{1,40}}?)?)</\1>",
        r"**\2**",
        example=("<u>2</u>", "**2**"),
        no="<p>2</p>",
        hint="</",
    ),
    Rewrite(
        "any other tag or special token, which ends a line",
        rf"(?<!<)</?(?!answer|solution|su[bp]>)(?:[A-Za-z][\w-]{{1,24}}|p){_ATTRIBUTES} ?/?>(?![>0-9])"
        r"|<(?:br|p)/?>|<[|｜](?![a-z_]*box)[^|｜<>\s]{1,40}[|｜]>",
        "\n",
        example=("C<eoa>", "C\n"),
        no="0<x>y",
        hint="<",
    ),
    Rewrite(
        "a token in square brackets that closes a line",
        r"(?m)\[(?:/[A-Z_]{2,20}\]|(?:(?<=[0-9.$}]\[)|(?<=[0-9.$}] \[))(?![A-H]+\])[A-Z_]{3,20}\]$)",
        "\n",
        example=("9 [END]", "9 \n"),
        no="2 [ABC]",
        hint="[",
    ),
    Rewrite(
        "HTML's name for a character",
        r"&(?:[a-z]{2,6}|#[0-9]{2,5});",
        lambda found: html.unescape(found[0]),
        example=("x &lt; 2", "x < 2"),
        no="x & y;",
        hint="&",
    ),
)
_TABLE_RULE = anywhere("the line under a table's header", r"\| ?:?-{3}", yes="|---|", no="|-3|")
_TABLE_ROW = anywhere("a table's row", r"(?m)^\|([^\n]{1,400})\| *$", yes="| a | 2 |", no="|x| = 2")


def without_markup(text: str) -> str:
    """Quotes as plain lines, tags as bold or as line breaks, and a table's rows without their bars."""
    start, end = text[:-_REACH], rewritten(text[-_REACH:], _MARKUP)
    if "---" in end and _TABLE_RULE.find(end):
        end = _TABLE_ROW.replace(end, _as_line)
    return start + end


def _as_line(row: re.Match[str]) -> str:
    """Several values in a row stay a list, so that none of them passes for the answer."""
    edge = " | " if "\\" in row[0] else "|"  # a bar in LaTeX may be no edge of a cell
    cells = [part.strip(": ") for part in row[1].split(edge)]
    cells = [cell for cell in cells if cell.strip("-")]
    if len(cells) > 1 and not re.search("[0-9]", cells[0]):
        return f"{cells[0]}: {', '.join(cells[1:])}"
    return ", ".join(cells)
