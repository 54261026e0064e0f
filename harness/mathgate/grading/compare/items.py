"""Two runs of items, in order or in any order."""

from collections.abc import Callable, Sequence

from mathgate.grading.compare.shapes import is_plain, tidy
from mathgate.grading.verdict import Context, Finding, best, different, equal, every
from mathgate.maths.tree import Node
from mathgate.maths.values.identity import real_value

Compare = Callable[[Node, Node, Context], Finding]
"""Compares the parts of a structure, whatever those are in turn."""


def in_order(ours: Sequence[Node], theirs: Sequence[Node], context: Context, compare: Compare) -> Finding:
    if len(ours) != len(theirs):
        return different(f"it has {len(theirs)} entries and the gold has {len(ours)}")
    findings = (compare(tidy(a), tidy(b), context) for a, b in zip(ours, theirs, strict=True))
    finding = every(findings, "their entries match in order")
    return different(f"an entry does not match ({finding.why})") if finding.status == "different" else finding


def in_any_order(
    ours: Sequence[Node], theirs: Sequence[Node], context: Context, compare: Compare, *, repeats_count: bool = True
) -> Finding:
    if repeats_count and len(ours) != len(theirs):
        return different(f"it has {len(theirs)} item(s) and the gold has {len(ours)}")
    if context.tolerance and (finding := _by_size(ours, theirs, context, compare)):
        return finding
    unused = list(theirs)
    finding = every((_take(item, unused, theirs, context, compare, repeats_count) for item in ours), "")
    return _without_extras(ours, unused, context, compare) if finding else finding


def _take(
    item: Node, unused: list[Node], theirs: Sequence[Node], context: Context, compare: Compare, repeats_count: bool
) -> Finding:
    """Finds the item's partner, and removes it from `unused`."""
    if item in unused:
        unused.remove(item)
        return equal("they are written alike")
    outcome = different("an item of the gold is missing from it")
    for candidate in unused if repeats_count else [*unused, *(one for one in theirs if one not in unused)]:
        finding = compare(item, candidate, context)
        if finding:
            if candidate in unused:
                unused.remove(candidate)
            return finding
        if finding.status == "unresolved":
            outcome = finding
    return outcome


def _without_extras(ours: Sequence[Node], unused: list[Node], context: Context, compare: Compare) -> Finding:
    """What is left over may only repeat an item in another form."""
    lacking = different("it has an item that the gold lacks")
    extras = (best([lacking, *(compare(item, extra, context) for item in ours)]) for extra in unused)
    return every(extras, "they have the same items")


def _by_size(ours: Sequence[Node], theirs: Sequence[Node], context: Context, compare: Compare) -> Finding | None:
    """Within a tolerance a number can match several, and taking the first might leave another with none."""
    if len(ours) != len(theirs) or not all(map(is_plain, (*ours, *theirs))):
        return None
    first, second = (sorted(side, key=lambda one: real_value(one, context.work) or 0) for side in (ours, theirs))
    return in_order(first, second, context, compare)
