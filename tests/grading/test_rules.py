"""Every named rule of the grader matches its example, and leaves its counter-example alone."""

import ast
from pathlib import Path

import pytest

import mathgate.grading
from mathgate.grading.text.rules import Rewrite, rewritten
from support.rules import all_rules

RULES = all_rules()


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_examples(rule):
    if isinstance(rule, Rewrite):
        assert rewritten(rule.yes, [rule]) == rule.result != rule.yes
        assert rewritten(rule.no, [rule]) == rule.no
    else:
        assert rule.find(rule.yes)
        assert not rule.find(rule.no)


def test_no_pattern_is_compiled_without_a_name_and_examples():
    compiled = [
        f"{path.name}:{node.lineno}"
        for path in Path(mathgate.grading.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and ast.unparse(node) == "re.compile" and path.name != "rules.py"
    ]
    assert compiled == []
