"""Plant faults in a copy of the verifier, one at a time, and count how many `mathgate selftest` catches.

python benchmarks/verify_faults.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import mathgate

# The fault, its file, the text to replace, and what replaces it.
FAULTS = (
    (
        "ignores minus signs",
        "maths/values/exact.py",
        "return -self.value(node.operand)",
        "return self.value(node.operand)",
    ),
    ("divides upside down", "maths/values/exact.py", "(truediv, left, right)", "(truediv, right, left or 1)"),
    (
        "compares as floats",
        "maths/values/identity.py",
        "exact.value(left) == exact.value(right)",
        "float(exact.value(left)) == float(exact.value(right))",
    ),
    (
        "has an absolute tolerance",
        "maths/values/numeric.py",
        "if not difference.contains(0):",
        "if abs(difference) < 1e-20: return Agreement(True, *reals)\n            if not difference.contains(0):",
    ),
    (
        "samples only positive values",
        "maths/values/identity.py",
        "for point in sampler.points():",
        "for point in ({name: abs(value) for name, value in one.items()} for one in sampler.points()):",
    ),
    (
        "multiplies mixed numbers",
        "maths/syntax/parse_numbers.py",
        "return Add((node, part))",
        "return Div(node, Div(integer(1), part))",
    ),
    ("misreads repeating decimals", "maths/syntax/parse_numbers.py", "10 ** len(period) - 1", "10 ** len(period)"),
    ("drops Unicode minus signs", "grading/read/cleaning.py", '"−", "-"', '"−", ""'),
    (
        "grades a fragment",
        "maths/syntax/lexer.py",
        'raise ParseError("unknown command", self.text, self.start)',
        "self.position = len(self.text)\n                return",
    ),
    ("reads <think> blocks", "grading/extract/bound.py", "visible(response.strip())", "response.strip()"),
    (
        "takes the first box",
        "grading/extract/region.py",
        "boxed_answer(reply, asserted)",
        "boxed_answer(reply, asserted[:1])",
    ),
    (
        "takes an empty box",
        "grading/extract/boxes.py",
        "if not box.is_closed or not box.content:\n        return False",
        "if not box.is_closed or not box.content:\n        return True",
    ),
    (
        "accepts a hedge",
        "grading/compare/collections.py",
        'finding if finding and all(repeats) else different("it hedges between candidates")',
        "finding or compare(gold, further[-1], context)",
    ),
    ("accepts five digits", "grading/compare/rounding.py", "ANSWER_DIGITS = 6", "ANSWER_DIGITS = 5"),
    (
        "rounds loosely",
        "grading/compare/rounding.py",
        "2 * abs(value - self.value) <= self.step",
        "abs(value - self.value) <= 3 * self.step",
    ),
    ("ignores units", "grading/compare/quantities.py", "if _conflict(ours, theirs):", "if False:"),
    ("ignores labels", "grading/compare/renaming.py", "if ours.label == theirs.label:", "if True:"),
    (
        "ignores order in tuples",
        "grading/compare/arrays.py",
        "    return in_order(ours, theirs, context, compare)",
        "    return in_order(sorted(ours, key=str), sorted(theirs, key=str), context, compare)",
    ),
    ("allows extra items", "grading/compare/items.py", "for extra in unused)", "for extra in unused[:0])"),
    ("confuses < with <=", "grading/compare/realsets.py", '"<": int.__lt__', '"<": int.__le__'),
    (
        "does not flip inequalities",
        "grading/compare/relations.py",
        "if ratio and ratio > 0:",
        "if ratio:",
    ),
    ("ignores forms", "grading/match/formula.py", "if context.form and not", "if False and not"),
    ("raises on bad LaTeX", "grading/read/answer.py", "except ParseError as error:", "except KeyError as error:"),
)

FIRST_FAILURE = (
    "from mathgate.selftest import PROPERTIES, check;"
    "print(next((name for name in PROPERTIES if check(name, shrink=False)), ''))"
)


def first_failure(source):
    command = [sys.executable, "-B", "-c", FIRST_FAILURE]
    return subprocess.check_output(command, cwd=source, env={**os.environ, "PYTHONPATH": source}, text=True).strip()


def main():
    caught = 0
    with tempfile.TemporaryDirectory() as source:
        package = Path(shutil.copytree(Path(mathgate.__file__).parent, Path(source, "mathgate")))
        if failure := first_failure(source):
            sys.exit(f"The self-test fails with no fault planted: {failure}")
        for fault, name, old, new in FAULTS:
            original = (package / name).read_text("utf-8")
            if old not in original:
                sys.exit(f"{name} no longer has {old!r}. Update the fault {fault!r}.")
            (package / name).write_text(original.replace(old, new, 1), "utf-8")
            failure = first_failure(source)
            (package / name).write_text(original, "utf-8")
            caught += bool(failure)
            print(f"{fault:32} {failure or 'NOT CAUGHT'}", flush=True)
    print(f"{caught} of {len(FAULTS)} planted faults were caught.")
    return 0 if caught == len(FAULTS) else 1


if __name__ == "__main__":
    sys.exit(main())
