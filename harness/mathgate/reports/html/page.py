"""Fills in the page. Text from models and servers reaches it only escaped, or typeset by `typesetting`."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import TextIO
from urllib.parse import urlencode

from jinja2 import FileSystemBytecodeCache, FunctionLoader, StrictUndefined
from jinja2.bccache import Bucket
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from mathgate.kinds.display import Standing
from mathgate.kinds.measures import CaseId, Code, Formula, Prose, Row, Table, grouped
from mathgate.reports import tables
from mathgate.reports.html.cases import BASELINE, MOST_CASES, CaseWriter, packed
from mathgate.reports.html.mathml import mathml
from mathgate.reports.html.typesetting import formula_html, prose_html, sentence_html
from mathgate.reports.metrics import Metric, amount, percent
from mathgate.reports.pairing import Comparison
from mathgate.reports.report import Report
from mathgate.reports.results import Result
from mathgate.reports.wording import cell_text, counted, without_nul

MOST_TABLE_ROWS = 100
_SCRIPTS = ("data.js", "view.js", "review.js", "browser.js")
_FONT = ("ziamath", "ziamath/fonts/STIXTwoMath-Regular.ttf")
"""Brackets and roots stretch only with a font made for mathematics, and many machines have none."""


class _CompiledPages(FileSystemBytecodeCache):
    """Compiling the template took a tenth of a short run. A full temporary folder must not cost the report."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def write_html(report: Report, file: TextIO) -> None:
    script = "".join(map(_asset, _SCRIPTS))
    environment = SandboxedEnvironment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.loader = FunctionLoader(_asset)
    with suppress(OSError, RuntimeError):  # there is no safe folder for the cache
        environment.bytecode_cache = _CompiledPages()
    environment.tests["metric"] = lambda value: isinstance(value, Metric)
    environment.filters["sentence"] = lambda text: Markup(sentence_html(text))
    page = environment.get_template("page.html").generate(
        report=report,
        tables=tables,
        lines=CaseWriter(report).lines(),
        font=_font,
        left_out=max(0, len(report.ledger) - MOST_CASES),
        lists_changes=sum(len(one.broke) + len(one.fixed) for one in report.comparisons) <= MOST_CASES,
        most_rows=MOST_TABLE_ROWS,
        style=_asset("page.css") + _asset("cases.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **{helper.__name__: helper for helper in _HELPERS},
    )
    file.writelines(map(without_nul, page))


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _font() -> str:
    """Asked for at the end of the page, when it is known whether anything was typeset."""
    if not mathml.cache_info().currsize:
        return ""
    package, path = _FONT
    return packed(Path(str(distribution(package).locate_file(path))).read_bytes())


def address(**parts: object) -> str:
    """Of a view of the cases. browser.js reads it."""
    return "#" + urlencode(parts, safe="/", errors="replace")


def case_address(row: Row, **view: object) -> str:
    return address(**view, **{"id": row["id"], "in": row["suite"], "by": row["system"], "sample": row["sample"]})


def change_view(one: Comparison, change: str) -> dict[str, str]:
    against = BASELINE if one.is_baseline else one.against
    return {"suite": one.suite, "system": one.system, "against": against, "change": change}


def transitions(one: Comparison, change: str) -> Iterator[tuple[str, list[Row]]]:
    """The cases that broke or were fixed, by their outcomes before and after."""
    before = {id(new): old["outcome"] for old, new in getattr(one, change)}
    rows = (new for _, new in getattr(one, change))
    yield from grouped(rows, lambda row: f"{before[id(row)]} → {row['outcome']}").items()


def thresholds(report: Report, result: Result) -> list[float]:
    gates = (d.gate for d in report.decisions if d.is_about(result))
    return [gate.bound for gate in gates if gate.metric == result.suite.kind.headline and gate.field is None]


def standings(result: Result) -> list[tuple[Standing, int]]:
    counts = Counter(map(result.suite.kind.standing, result.rows))
    tones, failure = ("good", "bad", "unsure"), result.suite.kind.outcomes[1]
    return sorted(counts.items(), key=lambda one: (tones.index(one[0].tone), one[0].label != failure, one[0].label))


def cell_html(value: object, table: Table) -> Markup:
    if isinstance(value, CaseId):
        return Markup('<a href="{}">{}</a>').format(case_address(value.row), str(value))
    if isinstance(value, Code):
        return Markup("<code>{}</code>").format(value)
    if isinstance(value, Formula):
        return Markup(formula_html(value))
    return Markup(prose_html(value) if isinstance(value, Prose) else sentence_html(cell_text(value, table)))


_HELPERS = (address, amount, case_address, cell_html, change_view, counted, percent, standings, thresholds, transitions)
