"""YAML read so that every value stays the text that was typed, and knows its line.

PyYAML's loader would turn `0.10`, `010`, `1:30` and `no` into other things, so the tree is built from its events.
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from mathgate.errors import MathgateError, clip
from mathgate.files import read_text
from mathgate.specs.escapes import mangled_latex
from mathgate.specs.limits import MAX_DEPTH, MAX_YAML_BYTES, MAX_YAML_VALUES, refuse_crowded_yaml

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_JSON_KEYS = ("extra_body", "extra-body")  # sent to a server, which tells 20 from "20"
_ERRATUM = "the value of an id under errata"
_GOLD_KEYS = ("answer", _ERRATUM)
# In the indentation, or after the dash or the key that opens a line.
_ODD_SPACE = re.compile(r"[ -]*(?:\w+:)?([\xa0\u2000-\u200b\u202f\u3000])")
_LINES_TO_BLAME = 3
_BLOCK_KEYS = (None, "items", "gates", "models")  # None is for keys themselves, and the entries of lists


class LinedDict(dict[str, Any]):
    __slots__ = ("lines",)
    lines: dict[str, int]


class LinedList(list[Any]):
    __slots__ = ("lines",)
    lines: dict[int, int]


def read_yaml(path: Path) -> Any:
    """Nested LinedDicts, LinedLists and strings; None for a value left empty."""
    text = read_text(path, MAX_YAML_BYTES)
    refuse_crowded_yaml(path, text)
    try:
        return _Builder(path, text).document()
    except yaml.MarkedYAMLError as error:
        # An unclosed bracket or quote is noticed only later, maybe at the end of the file.
        is_unclosed = "flow" in str(error.context) or "quoted" in str(error.context)
        mark = error.context_mark if is_unclosed and "escape" not in str(error) else error.problem_mark
        line = mark.line if mark else 0
        source = "".join(text.split("\n")[line : line + 1])
        _refuse_pasted(path, text, line)
        raise MathgateError(
            f"{path}:{line + 1}: not valid YAML ({error.problem}) in: {clip(source)}\n{_advice(str(error))}"
        ) from None
    except yaml.YAMLError as error:
        raise MathgateError(f"{path}: not valid YAML ({clip(str(error))}). Remove any control characters.") from None


def json_scalar(text: str) -> Any:
    """The number, truth value or null that the text spells, or else the text."""
    if re.fullmatch(r"-?(?:0|[1-9]\d{0,30})(?:\.\d+)?(?:[eE][-+]?\d\d?)?", text):
        return json.loads(text)
    return {"true": True, "false": False, "null": None, "~": None, "": None}.get(text.lower(), text)


def _refuse_pasted(path: Path, text: str, near: int) -> None:
    """What comes along with text copied from a chat or a web page. The parser may stumble some lines after it."""
    lines = text.split("\n")[: near + 1]
    for number, line in enumerate(lines, 1):
        if line.startswith(("```", "~~~")):
            raise MathgateError(f"{path}:{number}: found the Markdown fence {clip(line)}. Delete the fences' lines.")
    for number, line in list(enumerate(lines, 1))[-_LINES_TO_BLAME:]:
        if found := _ODD_SPACE.match(line):
            raise MathgateError(f"{path}:{number}: {_odd_space(found[1])}")


def _odd_space(space: str) -> str:
    return (
        f"found a {unicodedata.name(space).lower()} (U+{ord(space):04X}), which YAML does not take for a space. "
        "Replace each with an ordinary space."
    )


def _advice(problem: str) -> str:
    if "nesting" in problem:
        return f"Values are nested more than {MAX_DEPTH} deep. Flatten them."
    if "escape" in problem or "hexdecimal" in problem:
        return "Inside double quotes a backslash starts an escape, which breaks LaTeX. Use single quotes."
    return (
        "Check the indentation (spaces, not tabs). Put single quotes around text that has ': ' or starts with [ or {."
    )


class _Builder:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = text
        self.events: Iterator[Any] = yaml.parse(text, Loader=_Loader)
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.count = 0
        self.is_in_json = False

    def document(self) -> Any:
        documents: list[Any] = []
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self.value(next(self.events), 0)
                if value is not None and documents:
                    raise self.fault(event, "found a second YAML document. Put each suite in a file of its own.")
                documents += [] if value is None else [value]
        return documents[0] if documents else None

    def fault(self, event: Any, message: str) -> MathgateError:
        return MathgateError(f"{self.path}:{event.start_mark.line + 1}: {message}")

    def value(self, event: Any, depth: int, key: str | None = None) -> Any:
        if depth > MAX_DEPTH:
            raise self.fault(event, f"values are nested more than {MAX_DEPTH} deep. Flatten them.")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.fault(event, f"*{event.anchor} names no earlier anchor. If it is text, put it in quotes.")
            value, size = self.anchors[event.anchor or ""]
            self.tally(event, size)
            return value
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise self.fault(event, f"found the YAML tag {event.tag!r}. Specs use none; if it is text, quote it.")
        before = self.count
        if isinstance(event, yaml.ScalarEvent):
            value = self.scalar(event, key)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self.sequence(event, depth, key)
        else:
            value = self.mapping(event, depth, key)
        self.tally(event, 1 + (len(value) // 100 if isinstance(value, str) else 0))
        if event.anchor:
            self.anchors[event.anchor] = value, self.count - before
        return value

    def tally(self, event: Any, size: int) -> None:
        self.count += size
        if self.count > MAX_YAML_VALUES:
            raise self.fault(event, f"with its aliases the file holds over {MAX_YAML_VALUES:,} values. Use a data set.")

    def scalar(self, event: Any, key: str | None) -> Any:
        text: str = event.value
        if event.style == '"' and (problem := mangled_latex(text)):
            raise self.fault(event, problem)
        if event.style:
            return text
        if self.is_in_json and key:
            return json_scalar(text)
        self.refuse_odd_space(event, key)
        if key == "question":
            self.refuse_cut_question(event)
        return None if not text or (text in ("~", "null") and key not in _GOLD_KEYS) else text

    def refuse_odd_space(self, event: Any, key: str | None) -> None:
        """One can leave the file valid, with a key that is none or a list that is one text."""
        if not event.value.isascii() and key in _BLOCK_KEYS and (found := _ODD_SPACE.match(event.value)):
            raise self.fault(event, _odd_space(found[1]))

    def refuse_cut_question(self, event: Any) -> None:
        after = self.text[event.end_mark.index : event.end_mark.index + 2]
        if after == " #" and not event.value.endswith((".", "?", "!", "$")):
            raise self.fault(event, "YAML takes ' #' as a comment, which cuts this question short. Put it in quotes.")

    def sequence(self, start: Any, depth: int, key: str | None) -> LinedList | str:
        values = LinedList()
        values.lines = {}
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            values.lines[len(values)] = event.start_mark.line + 1
            values.append(self.value(event, depth + 1, "-" if self.is_in_json else None))
        return self.as_typed(start, event, key) or values

    def mapping(self, start: Any, depth: int, key: str | None) -> LinedDict | str:
        values = LinedDict()
        values.lines = {}
        merged: list[Any] = []
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            name = str(self.value(event, depth + 1))
            if name in values and key not in _GOLD_KEYS:
                raise self.fault(event, f"{name!r} is also set on line {values.lines[name]}. Keep one of the two.")
            value = self.value_under(name, key, depth + 1)
            if start.flow_style and key not in _GOLD_KEYS and value is None and not self.has_colon_after(event):
                raise self.fault(
                    event, f"inside {{…}} a comma ends a value, which leaves {name!r} over. Quote the value."
                )
            if name == "<<":
                merged += value if isinstance(value, list) else [value]
            else:
                values[name] = value
                values.lines[name] = event.start_mark.line + 1
        for source in merged:
            if not isinstance(source, LinedDict):
                raise self.fault(start, "'<<' is followed by something other than keys and values. Name an anchor.")
            for name in source.keys() - values.keys():
                values[name], values.lines[name] = source[name], source.lines[name]
        return self.as_typed(start, event, key) or values

    def value_under(self, name: str, outer_key: str | None, depth: int) -> Any:
        was_in_json = self.is_in_json
        self.is_in_json |= name in _JSON_KEYS
        value = self.value(next(self.events), depth, _ERRATUM if outer_key == "errata" else name)
        self.is_in_json = was_in_json
        return value

    def has_colon_after(self, event: Any) -> bool:
        return self.text[event.end_mark.index : event.end_mark.index + 80].lstrip().startswith(":")

    def as_typed(self, start: Any, end: Any, key: str | None) -> str | None:
        """A gold such as `[0, 1]` or `{1, 2}` is an interval or a set, not a YAML collection."""
        if key not in _GOLD_KEYS or not start.flow_style or self.is_in_json:
            return None
        typed = self.text[start.start_mark.index : end.end_mark.index]
        return None if typed[1:].lstrip()[:1] in "'\"" else typed
