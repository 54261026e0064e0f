"""Special functions and named constants on balls. An order or other parameter comes before the argument."""

from collections.abc import Callable

from flint import acb, acb_series, arb, arb_poly, ctx

from mathgate.maths.functions.classical import CLASSICAL
from mathgate.maths.functions.elementary import as_integer, exp, gamma, ln, method, power, rgamma, unary
from mathgate.maths.functions.hypergeometric import hypergeometric
from mathgate.maths.precision import Ball, sharpened, simplest, undefined, widened

_I = acb(0, 1)
# flint's running time grows with the order of a function, and with the height at which zeta is taken.
_LARGEST_PARAMETER = 2000
_LARGEST_POLYLOG_ORDER = 100


def _golden_ratio() -> Ball:
    return (1 + arb(5).sqrt()) / 2


CONSTANTS: dict[str, Callable[[], Ball]] = {
    "pi": arb.pi,
    "e": arb.const_e,
    "i": lambda: _I,
    "gamma": arb.const_euler,
    "G": arb.const_catalan,
    "Catalan": arb.const_catalan,
    "A": arb.const_glaisher,
    "phi": _golden_ratio,
    "varphi": _golden_ratio,
    "varpi": lambda: (arb(1) / 4).gamma() ** 2 / (8 * arb.pi()).sqrt(),
    "%": lambda: arb(1) / 100,
    "°": lambda: arb.pi() / 180,
    "Omega": lambda: arb(1).lambertw(),
}


def _modest(*parameters: Ball) -> bool:
    return all(abs(parameter) < _LARGEST_PARAMETER for parameter in parameters)


def _bounded(function: Callable[..., Ball]) -> Callable[..., Ball]:
    def call(*args: Ball) -> Ball:
        return function(*args) if _modest(*args[:-1]) else undefined()

    return call


def _real_if(condition: bool, value: Ball) -> Ball:
    return value.real if condition else simplest(value)


def _real(*args: Ball) -> bool:
    return acb not in map(type, args)


def _zeta(s: Ball, a: Ball = None) -> Ball:
    if not _modest(s.imag) or (a is not None and not (_modest(s) and a.real > -_LARGEST_PARAMETER)):
        return undefined()
    if a is None:
        return simplest(s.zeta())
    return simplest(acb(s).zeta(a))


def _derivative(order: Ball, s: Ball, function: Callable[[Ball], Ball], real: bool) -> Ball:
    """Read off the Taylor series at `s`."""
    n = as_integer(order)
    if n is None or not 0 <= n < 10:
        return undefined()
    coefficients = function(acb_series([s, 1], prec=n + 1)).coeffs()
    return _real_if(real, coefficients[n] * arb.fac_ui(n)) if len(coefficients) > n else undefined()


def _zeta_derivative(order: Ball, s: Ball, a: Ball = 1) -> Ball:
    return _derivative(order, s, lambda z: z.zeta(a), _real(s, a) and a > 0) if _modest(s, acb(a)) else undefined()


def _dirichlet_beta(s: Ball) -> Ball:
    if (s - 1).is_zero():
        return arb.pi() / 4
    return (_zeta(s, arb(1) / 4) - _zeta(s, arb(3) / 4)) / power(arb(4), s)


def _dirichlet_eta(s: Ball) -> Ball:
    return _real_if(_real(s), acb(s).dirichlet_eta()) if _modest(s.imag) else undefined()


def _polygamma(order: Ball, x: Ball) -> Ball:
    if order.is_zero():
        return simplest(x.digamma())
    if not x.real > -_LARGEST_PARAMETER:
        return undefined()
    return _real_if(_real(order, x) and as_integer(order) is not None, acb(x).polygamma(order))


def _harmonic(order: Ball, n: Ball) -> Ball:
    if (order - 1).is_zero():
        return simplest((n + 1).digamma() + arb.const_euler())
    return _zeta(order) - _zeta(order, n + 1)


def _polylog(s: Ball, z: Ball) -> Ball:
    if not abs(s) < _LARGEST_POLYLOG_ORDER:
        return undefined()
    if (z - 1).is_zero():
        return _zeta(s) if s.real > 1 else undefined()
    n = as_integer(s)
    if n == 1:
        return -ln(1 - z)
    if n is not None and 2 < n < 20 and type(z) is arb and 0.25 < abs(z) < 1:
        return _polylog_near_one(n, z) if z > 0 else _polylog(s, z * z) / 2 ** (n - 1) - _polylog(s, -z)
    return _real_if(_real(s, z) and z <= 1, acb(z).polylog(s))


_LOG_SERIES: dict[tuple[int, int], Ball] = {}


def _polylog_near_one(n: int, z: Ball) -> Ball:
    """DLMF 25.12.12 for whole orders. Keeping its coefficients makes it far quicker than flint's general method."""
    bits = ctx.prec
    logarithm = z.log()
    if bits > 1500:
        return acb(z).polylog(n).real
    if (n, bits) not in _LOG_SERIES:
        # |log z| < 1.39, and the coefficients fall like (2 pi)^-k, so each term gains 2.17 bits.
        count = bits // 2 + n
        harmonic = sum(arb(1) / k for k in range(1, n))
        series = [(harmonic if k == n - 1 else arb(n - k).zeta()) / arb.fac_ui(k) for k in range(count)]
        _LOG_SERIES[n, bits] = arb_poly(series)
    singular = logarithm ** (n - 1) * (-logarithm).log() / arb.fac_ui(n - 1)
    return _LOG_SERIES[n, bits](logarithm) - singular + arb(0, arb(2) ** -bits)


def _clausen(s: Ball, angle: Ball) -> Ball:
    n = as_integer(s)
    if n is None or not _real(s, angle):
        return undefined()
    value = acb(_polylog(s, simplest(acb(0, angle).exp())))
    return value.real if n % 2 else value.imag


def _inverse_tangent_integral(s: Ball, x: Ball) -> Ball:
    if _real(s, x):
        return _polylog(s, acb(0, x)).imag
    return (_polylog(s, _I * x) - _polylog(s, -_I * x)) / (2 * _I)


def _lerch(z: Ball, s: Ball, a: Ball) -> Ball:
    if not _modest(s, a) or ctx.prec > 1500:
        return undefined()
    if (z + 1).is_zero() and not (s - 1).is_zero():
        return (_zeta(s, a / 2) - _zeta(s, (a + 1) / 2)) / power(arb(2), s)
    return _real_if(_real(z, s, a) and z <= 1 and a > 0, acb(z).lerch_phi(s, a))


def _hyper(count: Ball, *args: Ball) -> Ball:
    """hyper(p, a_1 .. a_p, b_1 .. b_q, z)."""
    p = as_integer(count) or 0
    return hypergeometric(args[:p], args[p:-1], args[-1])


def _elliptic_e(*args: Ball) -> Ball:
    if len(args) == 1:
        return arb(1) if (args[0] - 1).is_zero() else simplest(acb(args[0]).elliptic_e())
    return simplest(acb.elliptic_e_inc(*args))


def _elliptic_f(angle: Ball, m: Ball) -> Ball:
    return simplest(acb.elliptic_f(angle, m))


def _complementary(function: Callable[[Ball], Ball]) -> Callable[[Ball], Ball]:
    return lambda m: function(1 - m)


def _elliptic_pi(n: Ball, *args: Ball) -> Ball:
    return simplest(acb.elliptic_pi(n, *args) if len(args) == 1 else acb.elliptic_pi_inc(n, *args))


def _of_modulus(function: Callable[..., Ball]) -> Callable[..., Ball]:
    return lambda *args: function(*args[:-1], args[-1] * args[-1])


def _lambert(branch: Ball, x: Ball) -> Ball:
    k = as_integer(branch)
    if k in (0, -1) and type(x) is arb and (value := x.lambertw(k)).is_finite():
        return value
    return undefined() if k is None else simplest(acb(x).lambertw(k))


def _airy(name: str, derivative: int) -> Callable[[Ball], Ball]:
    return lambda x: getattr(x, name)(derivative=derivative)


def _struve(sign: int) -> Callable[[Ball, Ball], Ball]:
    def call(order: Ball, x: Ball) -> Ball:
        if _real(order, x) and x > ctx.prec + order * order:
            bessel = x.bessel_y(order) if sign < 0 else x.bessel_i(order)
            return bessel - sign * _struve_tail(order, x, sign)
        series = hypergeometric([arb(1)], [arb(1.5), order + 1.5], sign * x * x / 4)
        return power(x / 2, order + 1) * series * rgamma(arb(1.5)) * rgamma(order + 1.5)

    return call


def _struve_tail(order: Ball, x: Ball, sign: int) -> Ball:
    """What is left far out beside a Bessel function (DLMF 11.6.1 and 11.6.2). The error is about the next term."""
    term = power(x / 2, order - 1) * rgamma(order + 0.5) / arb.const_sqrt_pi()
    total = arb(0)
    for k in range(ctx.prec // 2):
        total, term = total + term, -sign * term * (k + 0.5) * (order - k - 0.5) * 4 / (x * x)
        if k > order and not abs(term) > abs(total) * arb((1, -ctx.prec)):
            break
    return widened(total, 4 * term)


def _fibonacci(n: Ball) -> Ball:
    return (power(_golden_ratio(), n) - n.cos_pi() * power(_golden_ratio(), -n)) / arb(5).sqrt()


def _stieltjes(index: Ball) -> Ball:
    n = as_integer(index)
    return simplest(acb.stieltjes(n)) if n is not None and 0 <= n < 100 else undefined()


_erfi = unary("erfi")
_elliptic_k = method("elliptic_k")
_ELLIPTIC: dict[str, Callable[..., Ball]] = {
    "ellipk": _elliptic_k,
    "ellipe": _elliptic_e,
    "ellipd": lambda m: simplest(acb.elliptic_rd(0, 1 - m, 1) / 3),  # DLMF 19.25.1
    "ellipf": _elliptic_f,
    "ellippi": _elliptic_pi,
    "ellipk_prime": _complementary(_elliptic_k),
    "ellipe_prime": _complementary(_elliptic_e),
}
# Each elliptic integral takes the modulus k; its twin with this ending takes the parameter m = k^2.
OF_PARAMETER = {name: f"{name}_m" for name in _ELLIPTIC}

SPECIAL: dict[str, Callable[..., Ball]] = {
    "gamma": gamma,
    "gamma_upper": _bounded(sharpened(method("gamma_upper"))),
    "gamma_lower": _bounded(sharpened(method("gamma_lower"))),
    "gamma_derivative": lambda order, s: _derivative(order, s, acb_series.gamma, _real(s)),
    "loggamma": unary("lgamma"),
    "barnes_g": _bounded(method("barnes_g")),
    "beta": lambda a, b: gamma(a) * gamma(b) * rgamma(a + b),
    "beta_lower": _bounded(sharpened(method("beta_lower"))),
    "rising": lambda x, n: simplest(x.rising(n) if _real(x, n) else acb(x).rising(n)),
    "polygamma": _bounded(_polygamma),
    "harmonic": _bounded(_harmonic),
    "zeta": _zeta,
    "zeta_derivative": _zeta_derivative,
    "stieltjes": _stieltjes,
    "dirichlet_beta": _dirichlet_beta,
    "dirichlet_eta": _dirichlet_eta,
    "polylog": _bounded(_polylog),
    "clausen": _bounded(_clausen),
    "ti": _bounded(_inverse_tangent_integral),
    "chi": _bounded(lambda s, z: (_polylog(s, z) - _polylog(s, -z)) / 2),
    "lerch": _lerch,
    **{f"bessel{kind}": _bounded(sharpened(method(f"bessel_{kind}"))) for kind in "jyik"},
    "struveh": _bounded(sharpened(_struve(-1))),
    "struvel": _bounded(sharpened(_struve(1))),
    "airyai": _airy("airy_ai", 0),
    "airybi": _airy("airy_bi", 0),
    "airyai_prime": _airy("airy_ai", 1),
    "airybi_prime": _airy("airy_bi", 1),
    **{name: _of_modulus(function) for name, function in _ELLIPTIC.items()},
    **{OF_PARAMETER[name]: function for name, function in _ELLIPTIC.items()},
    "agm": lambda a, b: simplest(acb(a).agm(b)),
    "hyper": _bounded(_hyper),
    "legendre": _bounded(method("legendre_p")),
    **{name: _bounded(sharpened(function)) for name, function in CLASSICAL.items()},
    "lambertw": _lambert,
    "erf": unary("erf"),
    "erfc": unary("erfc"),
    "erfi": _erfi,
    "dawson": lambda x: arb.const_sqrt_pi() / 2 * exp(-x * x) * _erfi(x),
    "fresnels": unary("fresnel_s"),
    "fresnelc": unary("fresnel_c"),
    "ei": sharpened(unary("ei")),
    "expint": _bounded(sharpened(method("expint"))),
    "li": sharpened(unary("li")),
    "si": sharpened(unary("si")),
    "ci": sharpened(unary("ci")),
    "shi": unary("shi"),
    "coshint": unary("chi"),
    "fibonacci": _fibonacci,
}
