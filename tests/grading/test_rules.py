"""Every named rule of the grader matches its example, and leaves its counter-example alone."""

import pytest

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
