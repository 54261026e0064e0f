"""Working precision and the count of work done, shared by everything that computes with balls."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, TypeAlias

from flint import acb, arb, ctx, fmpq

# An `arb` (real) or `acb` (complex): a midpoint, and a radius that encloses every rounding error.
Ball: TypeAlias = Any

# flint's precision is global to the process, so threads take turns. Queueing for the lock makes the turns fair.
_LOCK, _QUEUE = threading.Lock(), threading.Lock()
_UNITS_A_TURN = 50_000


class _Turn(threading.local):
    # While this thread holds the lock, the precision that it found.
    outside: int | None = None

    def take(self) -> None:
        with _QUEUE:
            _LOCK.acquire()
        self.outside = ctx.prec

    def end(self) -> None:
        ctx.prec, self.outside = self.outside, None
        _LOCK.release()


_TURN = _Turn()


class Unevaluable(Exception):
    """No value can be given. The message says why, as a clause that starts in lower case."""


class OutOfBudget(Unevaluable):
    """The work allowed has been spent."""


class Diverges(Unevaluable):
    """An integral, series or product has no finite value."""


class Budget:
    """Work left, in units of about one arithmetic operation. Counting it keeps results the same on a busy machine."""

    __slots__ = ("_checkpoint", "left")

    def __init__(self, units: float) -> None:
        self.left = units
        self._checkpoint = max(units - _UNITS_A_TURN, 0)

    def spend(self, units: float) -> None:
        self.left -= units
        if self.left >= self._checkpoint:
            return
        if self.left < 0:
            raise OutOfBudget("it needs more work than is allowed")
        self._checkpoint = max(self.left - _UNITS_A_TURN, 0)
        if _QUEUE.locked() and _TURN.outside is not None:
            # A long evaluation must not hold up a quick one in another thread.
            bits = ctx.prec
            _TURN.end()
            _TURN.take()
            ctx.prec = bits


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Set flint's precision and restore it afterwards."""
    outermost = _TURN.outside is None
    if outermost:
        _TURN.take()
    previous = ctx.prec
    try:
        ctx.prec = bits
        yield
    finally:
        if not outermost:
            ctx.prec = previous
        elif _TURN.outside is not None:
            _TURN.end()


def bits_for(digits: float) -> int:
    return math.ceil(digits * math.log2(10))


def to_ball(value: int | Fraction | Ball) -> Ball:
    if isinstance(value, Fraction):
        return arb(value.numerator) if value.denominator == 1 else arb(fmpq(value.numerator, value.denominator))
    return arb(value) if isinstance(value, int) else value


def simplest(value: Ball) -> Ball:
    """A complex ball whose imaginary part is exactly zero, as a real one."""
    return value.real if type(value) is acb and value.imag.is_zero() else value


def undefined() -> Ball:
    return arb.nan()


def widened(value: Ball, error: Ball) -> Ball:
    """The ball with `error` added to its radius."""
    spread = arb(0, abs(error).upper())
    return value + (acb(spread, spread) if type(value) is acb else spread)


def log2_size(value: Ball) -> float:
    """The base-2 logarithm of the midpoint's magnitude, for balls far outside the range of a float."""
    if not value.is_finite():
        return math.inf
    if type(value) is arb and 1e-300 < (size := abs(float(value))) < 1e300:
        return math.log2(size)
    mantissa, exponent = abs(value.mid()).mid().man_exp()
    if not mantissa:
        return -math.inf
    return math.log2(int(mantissa)) + max(-(10**300), min(int(exponent), 10**300))


def sharpened(function: Callable[..., Ball]) -> Callable[..., Ball]:
    """Repeat a function at more precision when it loses many digits inside, as Bessel's K does."""

    def call(*args: Ball) -> Ball:
        value = function(*args)
        wanted = min(ctx.prec, *(arg.rel_accuracy_bits() for arg in args)) - 24
        if value.rel_accuracy_bits() >= wanted or wanted < 32:
            return value
        with precision(2 * ctx.prec):
            return function(*args)

    return call
