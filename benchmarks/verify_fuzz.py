"""Fuzz the parser, the extractor and `verify` with atheris. Not run in CI.

    pip install atheris
    python benchmarks/verify_fuzz.py -max_total_time=300

It stops at an input that raises or takes over a second of CPU, and prints it. Add each find to
tests/grading/test_limits.py.
"""

import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["mathgate"]):
    from mathgate.grading.extract import extract_claim
    from mathgate.grading.properties.forms import FORMS
    from mathgate.grading.verify import verify
    from mathgate.maths.syntax.parser import ParseError, parse

CASES = Path(__file__).parent.parent / "tests" / "grading" / "cases"


def one_input(data: bytes) -> None:
    """An input is a gold, a response and perhaps a question, separated as in the files of cases."""
    gold, response, question, *_ = [*data.decode(errors="ignore").replace("⏎", "\n").split(" | "), "", ""]
    started = time.process_time()
    try:
        with suppress(ParseError):
            parse(response)
        extract_claim(response)
        if gold.strip():
            verify(gold, response, question, form=(*FORMS, *[None] * 12)[len(data) % 18])
        assert time.process_time() - started < 1, "too slow"
    except Exception:
        print(f"FOUND: {(gold, response, question)!r}")
        raise


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        lines = [line for path in sorted(CASES.glob("*.txt")) for line in path.read_text("utf-8").splitlines()]
        for index, line in enumerate(lines):
            Path(corpus, str(index)).write_text(line[4:], "utf-8")
        atheris.Setup([sys.argv[0], corpus, "-max_len=300", f"-artifact_prefix={corpus}/", *sys.argv[1:]], one_input)
        atheris.Fuzz()
