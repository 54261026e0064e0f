"""Works out a model's formal statement of a problem, which tells a misread problem from a slip in solving it."""

from mathgate.grading.formalization.block import INSTRUCTION, without_block
from mathgate.grading.formalization.check import Formalization, check_formalization

__all__ = ["INSTRUCTION", "Formalization", "check_formalization", "without_block"]
