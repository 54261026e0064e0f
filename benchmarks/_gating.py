"""The model that the benchmarks of gates suppose: most problems are always or never solved, and the rest flip."""

ITEMS = 1319
# With this many problems solved half of the time, 200 items vary by 0.009 between runs, as reported of real servers.
FLIPPING = round(ITEMS * 0.009**2 * 200 * 4)


def chances(accuracy):
    """Each problem's chance of being solved."""
    always = round(accuracy * ITEMS - FLIPPING / 2)
    return [1.0] * always + [0.5] * FLIPPING + [0.0] * (ITEMS - always - FLIPPING)


def exactly(right):
    return [1.0] * right + [0.0] * (ITEMS - right)


def drawn(rates, chance):
    return [chance.random() < rate for rate in rates]
