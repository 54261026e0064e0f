"""How many of the corpora's replies show raw LaTeX in the HTML report, and how other converters would do.

Pass --show to list what stays raw. latex2mathml comes with ziamath. KaTeX and Temml are compared where
`npm install katex temml` has been run in the working directory.
"""

import html
import json
import re
import subprocess
import sys
import time
from pathlib import Path

from _running import corpus
from latex2mathml.converter import convert
from math_core import LatexToMathML

from mathgate.reports.html.formulas import formulas_in
from mathgate.reports.html.mathml import mathml
from mathgate.reports.html.typesetting import prose_html

RAW = re.compile(r"\\[A-Za-z]{2,}|\\[(\[]|\$\$|[\^_]\{")
HOSTILE = [
    r"\text{<img src=x onerror=alert(1)>}",
    r"\href{https://example.invalid}{x}",
    r"\style{background:url(//example.invalid)}{x}",
    r"\includegraphics{//example.invalid/a.png}",
]
IN_NODE = """
const library = require(process.argv[1]), formulas = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(formulas.map(([latex, displayMode]) => {
  try { return library.renderToString(latex, {displayMode, throwOnError: true, strict: false, output: "mathml"})
    .replace(/<annotation.*<.annotation>/s, ""); } catch { return null; }
})));
"""


def replies():
    for name in ("gsm8k", "hardverify", "math500", "odyssey", "qwen_math", "written"):
        yield from (json.loads(line)["response"] for line in corpus(f"answers/{name}.jsonl").read_bytes().splitlines())
    for path in sorted(corpus("steps/SOURCES.md").parent.glob("*.jsonl")):
        rows = map(json.loads, path.read_bytes().splitlines())
        yield from ("\n\n".join(row["steps"]) for row in rows if "steps" in row)


def raw_in(markup):
    """What a reader sees of LaTeX, outside blocks of code and drawings."""
    shown = re.sub(r'<pre>.*?</pre>|<code class="drawing">.*?</code>', "", markup, flags=re.DOTALL)
    source = re.search(r'<code class="source">(.*?)</code>', shown, re.DOTALL)
    text = html.unescape(re.sub(r"<[^>]*>", "", shown))
    found = RAW.search(text)
    return source[1] if source else found and text[max(0, found.start() - 60) : found.end() + 60]


def each(function):
    def converted(formulas):
        for formula in formulas:
            try:
                yield function(*formula)
            except Exception:
                yield None

    return converted


def in_node(library):
    def converted(formulas):
        command = ["node", "-e", IN_NODE, library]
        return json.loads(subprocess.run(command, input=json.dumps(formulas), capture_output=True, text=True).stdout)

    return converted


texts = list(replies())
started = time.process_time()
pages = [prose_html(text) for text in texts]
seconds = time.process_time() - started
raw = [found for found in map(raw_in, pages) if found]
print(f"{len(raw)} of {len(texts)} replies ({len(raw) / len(texts):.2%}) show raw LaTeX (target: under 0.5%)")
print(f"Typesetting takes {1000 * seconds / len(texts):.2f} ms a reply")
if "--show" in sys.argv:
    sys.exit("\n".join(repr(found[:300]) for found in raw))

formulas = sorted({(one.latex, one.is_display) for text in texts for one in formulas_in(text) if not one.is_bare})
core = LatexToMathML(allow_unreliable_rendering=True)
converters = {
    "mathgate": each(mathml.__wrapped__),
    "math-core": each(lambda latex, is_display: core.convert_with_local_state(latex, displaystyle=is_display)),
    "latex2mathml": each(lambda latex, _: convert(latex)),
    **{name: in_node(name) for name in ("katex", "temml") if Path("node_modules", name).is_dir()},
}
for name, converter in converters.items():
    started = time.monotonic()
    results = list(converter(formulas))
    seconds = time.monotonic() - started
    failed = sum(result is None or bool(raw_in(result)) for result in results)
    attempts = converter([(latex, False) for latex in HOSTILE])
    through = sum(bool(re.search(r"<img|<[^>]*(?:href=|url\(|src=)", result or "")) for result in attempts)
    print(
        f"{name}: {failed} of {len(formulas)} distinct formulas fail; {1e6 * seconds / len(formulas):.0f} µs each; "
        f"{through} of {len(HOSTILE)} hostile ones become markup"
    )
