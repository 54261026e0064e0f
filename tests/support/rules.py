"""Finds the grader's named rules, whether they stand alone or in a table."""

import importlib
import pkgutil

import mathgate.grading
from mathgate.grading.text.rules import Rule


def _within(value):
    if isinstance(value, Rule):
        yield value
    elif isinstance(value, tuple | list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _within(item)


def all_rules():
    """By the first module that has each, and its name."""
    found = {}
    for module in pkgutil.walk_packages(mathgate.grading.__path__, "mathgate.grading."):
        values = [value for name, value in vars(importlib.import_module(module.name)).items() if name[:2] != "__"]
        for rule in _within(values):
            found.setdefault(rule, f"{module.name.removeprefix('mathgate.grading.')}: {rule.name}")
    named = {name: rule for rule, name in found.items()}
    assert len(named) == len(found), "two rules of a module share a name"
    return named
