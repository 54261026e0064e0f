"""The cases as the page's script reads them: lines of JSON, most of them packed, to be opened when they are needed.

The lines are, for each batch of cases, their views and then the texts to search; and last the index of them all.
"""

import base64
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any

from mathgate.errors import clip
from mathgate.files import Json
from mathgate.kinds.base import AnyKind
from mathgate.kinds.display import Display, Passage
from mathgate.kinds.facts import Record, Row, fact
from mathgate.kinds.records import reply_digest
from mathgate.reports.html.typesetting import formula_html, passage_html, sentence_html
from mathgate.reports.metrics import amount
from mathgate.reports.report import Report
from mathgate.reports.stored import RecordFinder
from mathgate.reports.wording import without_nul

# Beyond these the page is slow to write or to open. The records have everything.
MOST_CASES = 20_000
TEXT_BUDGET = 30_000_000
_LONGEST_TEXT = 100_000
_BATCH = 100
BASELINE = "baseline"
_USAGE = {"output_tokens": "{} tokens", "reasoning_tokens": "{} of reasoning", "latency": "{} s", "cost": "cost {}"}
Key = tuple[str, str, str, int]


def key_of(case: Record | Row) -> Key:
    return case["suite"], case["system"], case["id"], case["sample"]


def packed(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()


class CaseWriter:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._longest = min(_LONGEST_TEXT, TEXT_BUDGET // min(max(1, len(report.ledger)), MOST_CASES))
        self._changes: defaultdict[Key, dict[str, str]] = defaultdict(dict)
        self._finders: dict[tuple[str, str], RecordFinder] = {}
        self._baseline_systems: dict[tuple[str, str], str] = {}
        self._index: list[Json] = []
        for one in report.comparisons:
            if one.is_baseline:
                self._baseline_systems[one.suite, one.system] = one.against
            for name, pairs in (("broke", one.broke), ("fixed", one.fixed)):
                for _, after in pairs:
                    self._changes[key_of(after)][BASELINE if one.is_baseline else one.against] = name

    def lines(self) -> Iterator[str]:
        with ExitStack() as stack:
            opened = cache(lambda report, suite: stack.enter_context(closing(RecordFinder(report, suite))))
            for (suite, system), baseline in self._report.baselines.items():
                if baseline.runs and baseline.runs[-1].report.has_records:
                    self._finders[suite, system] = opened(baseline.runs[-1].report, suite)
            records = self._chosen()
            while batch := list(islice(records, _BATCH)):
                # The first batch is plain, so that the page shows a case the moment that it opens.
                write = _packed_line if self._index else _line
                views, texts = zip(*map(self._case, batch), strict=True)
                yield write(views)
                yield write(texts)
        yield _line({"batch": _BATCH, "cases": self._index})

    def _chosen(self) -> Iterator[Record]:
        """When there are too many, the problems in which something changed are kept first, and successes last."""
        report = self._report
        if len(report.ledger) <= MOST_CASES:
            return report.ledger.records()
        changed = {(suite, item, sample) for suite, _, item, sample in self._changes}

        def dullness(row: Row) -> tuple[bool, bool, bool]:
            is_success = report.ledger.suites[row["suite"]].kind.standing(row).tone == "good"
            is_unchanged = (row["suite"], row["id"], row["sample"]) not in changed
            return BASELINE not in self._changes.get(key_of(row), ()), is_unchanged, is_success

        rows = sorted((row for result in report.results for row in result.rows), key=dullness)
        kept = set(map(key_of, rows[:MOST_CASES]))
        return (record for record in report.ledger.records() if key_of(record) in kept)

    def _case(self, record: Record) -> tuple[Json, str]:
        """Enters a case in the index, and returns its view and its text."""
        kind = self._report.ledger.suites[record["suite"]].kind
        display = kind.display(record)
        entry: Json = dict(zip(("suite", "system", "id", "sample"), key_of(record), strict=True))
        entry |= {"outcome": record["outcome"], **kind.standing(record)._asdict()}
        if "overridden" in record:  # so that the next file of overrides holds this one too
            entry["override"] = {"note": record["overridden"]["note"], "reply_digest": reply_digest(record)}
        extras: Json = {"tag": record["item"].get("tags"), "changes": self._changes.get(key_of(record))}
        facets = {name: value for name, value in display.facets.items() if value}
        self._index.append(entry | {name: value for name, value in (extras | {"facets": facets}).items() if value})
        view = {"problem": list(map(self._passage, display.problem)), **self._reply(record, kind, display)}
        view |= {"reviewable": kind.reviewable(record), "digest": reply_digest(record)}
        if earlier := self._earlier(record):
            view["baseline"] = {"system": earlier["system"], **self._reply(earlier, kind, kind.display(earlier))}
        sources = (passage["source"] for passage in (*view["problem"], *view["reply"]))
        return view, "\n".join([record["id"], record["reason"], *(extras["tag"] or ()), *sources]).lower()

    def _earlier(self, record: Record) -> Record | None:
        finder = self._finders.get((record["suite"], record["system"]))
        system = self._baseline_systems.get((record["suite"], record["system"]))
        return finder.find(system, record["id"], record["sample"]) if finder and system else None

    def _reply(self, record: Record, kind: AnyKind, display: Display) -> Json:
        usage = (text.format(amount(value)) for name, text in _USAGE.items() if (value := fact(record, name)))
        claims = [
            [claim["step"] + 1, claim["status"], formula_html(clip(claim["text"], 600)), sentence_html(claim["reason"])]
            for claim in display.claims[: self._longest // 100]
        ]
        reason = sentence_html(without_nul(record["reason"]))
        if "overridden" in record:
            reason += f"<br>The grader said: {sentence_html(record['overridden']['reason'])}"
        return {
            **kind.standing(record)._asdict(),
            "reason": reason,
            "usage": ", ".join(usage),
            "reply": list(map(self._passage, display.reply)),
            "claims": claims,
        }

    def _passage(self, passage: Passage) -> Json:
        passage = _shortened(passage, self._longest)
        html = passage_html(passage)
        return {"label": passage.label, "html": html, "source": passage.text, "folded": passage.is_folded}


def _json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _line(data: Any) -> str:
    # No "<" is left, so no text can close the script element or open a comment in it.
    return _json(data).replace("<", "\\u003c")


def _packed_line(data: Any) -> str:
    return packed(_json(data).encode(errors="backslashreplace"))


def _shortened(passage: Passage, longest: int) -> Passage:
    """Its start and its end, where the answer is."""
    text = without_nul(passage.text)
    if len(text) <= longest:
        return passage if text == passage.text else replace(passage, text=text)
    head, tail = longest // 3, len(text) - longest * 2 // 3
    gap = f"\n\n[… {tail - head:,} characters are left out; the records have them …]\n\n"
    shift = head + len(gap) - tail
    marks = [mark for mark in passage.marks if mark.end <= head]
    marks += [
        mark._replace(start=mark.start + shift, end=mark.end + shift) for mark in passage.marks if mark.start >= tail
    ]
    return replace(passage, text=text[:head] + gap + text[tail:], marks=marks)
