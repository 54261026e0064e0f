"""Orthogonal polynomials, and the functions of integral tables that are built from others. Formulas follow the DLMF."""

from collections.abc import Callable

from flint import acb, arb

from mathgate.maths.functions.elementary import as_integer, exp, method, power, sqrt
from mathgate.maths.precision import Ball, simplest, undefined

_I = acb(0, 1)
_kummer, _tricomi, _hermite = method("hypgeom_1f1"), method("hypgeom_u"), method("hermite_h")
_bessel_j, _bessel_y, _bessel_k = (method(f"bessel_{kind}") for kind in "jyk")


def _legendre(name: str) -> Callable[[Ball, Ball, Ball], Ball]:
    """Ferrers's function between -1 and 1, and Legendre's beyond, each with the Condon-Shortley phase."""

    def call(degree: Ball, order: Ball, x: Ball) -> Ball:
        is_outside = type(x) is arb and x > 1
        value = getattr(acb(x), name)(degree, order, type=3 if is_outside else 2)
        return value.real if type(x) is arb and x > -1 and value.imag.contains(0) else simplest(value)

    return call


def _parabolic_cylinder(order: Ball, z: Ball) -> Ball:
    """DLMF 12.7.2, for any order."""
    return power(arb(2), -order / 2) * exp(-z * z / 4) * _hermite(order, z / arb(2).sqrt())


def _whittaker(confluent: Callable[..., Ball]) -> Callable[[Ball, Ball, Ball], Ball]:
    return lambda kappa, mu, z: exp(-z / 2) * power(z, mu + 0.5) * confluent(mu - kappa + 0.5, 1 + 2 * mu, z)


def _hankel(order: Ball, kind: Ball, z: Ball) -> Ball:
    sign = {1: 1, 2: -1}.get(as_integer(kind) or 0)
    return _bessel_j(order, z) + sign * _I * _bessel_y(order, z) if sign else undefined()


def _kelvin(bessel: Callable[[Ball, Ball], Ball], eighths: int, part: str) -> Callable[[Ball], Ball]:
    """DLMF 10.61.1 and 10.61.2."""
    return lambda x: getattr(acb(bessel(arb(0), x * acb(arb(eighths) / 4).exp_pi_i())), part)


def _bernoulli(degree: Ball, x: Ball) -> Ball:
    n = as_integer(degree)
    return undefined() if n is None or n < 0 else simplest(acb(x).bernoulli_poly(n))


def _integer_degree(name: str) -> Callable[[Ball, Ball], Ball]:
    general = method(name)
    return lambda degree, x: general(degree, x) if as_integer(degree) is not None else undefined()


CLASSICAL: dict[str, Callable[..., Ball]] = {
    "hermite": _hermite,
    "hermite_e": lambda n, x: power(arb(2), -n / 2) * _hermite(n, x / sqrt(arb(2))),
    "laguerre": method("laguerre_l"),
    "gegenbauer": method("gegenbauer_c"),
    "jacobi": method("jacobi_p"),
    "chebyshev_t": _integer_degree("chebyshev_t"),
    "chebyshev_u": _integer_degree("chebyshev_u"),
    "associated_legendre": _legendre("legendre_p"),
    "legendre_q": lambda degree, x: _legendre("legendre_q")(degree, arb(0), x),
    "bernoulli": _bernoulli,
    "parabolic_cylinder": _parabolic_cylinder,
    "tricomi": _tricomi,
    "whittaker_m": _whittaker(_kummer),
    "whittaker_w": _whittaker(_tricomi),
    "hankel": _hankel,
    "ber": _kelvin(_bessel_j, 3, "real"),
    "bei": _kelvin(_bessel_j, 3, "imag"),
    "ker": _kelvin(_bessel_k, 1, "real"),
    "kei": _kelvin(_bessel_k, 1, "imag"),
}
