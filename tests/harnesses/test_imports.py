import subprocess
import sys

import pytest

from mathgate.errors import MathgateError
from mathgate.harnesses.lm_eval import mathgate, process_results


def test_no_other_harness_is_imported_unless_used():
    code = """
import sys, mathgate.plugin, mathgate.cli.grade, mathgate.rewards, mathgate.harnesses.lm_eval
print(sys.modules.keys() & {"inspect_ai", "lm_eval", "lighteval", "trl", "verl", "torch", "transformers"})
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_lm_evals_metric_tells_unresolved_from_wrong():
    replies = [r"\boxed{1/2}", r"\boxed{3}", r"\boxed{\heartsuit(3)}", r"<think>\boxed{0.5}"]
    assert mathgate(references=["0.5"], predictions=[replies]) == {"mathgate": 0.25, "mathgate_unresolved": 0.25}
    assert mathgate(references=["0.5"], predictions=replies[:1], thinking_opened=True)["mathgate"] == 0
    assert process_results({"Problem": "Which? (A) 3 (B) 4", "Answer": "B"}, ["4"])["mathgate"] == 1
    with pytest.raises(MathgateError, match="Did you mean 'tolerance'"):
        mathgate(references=["1"], predictions=["1"], tolerence=0.1)
