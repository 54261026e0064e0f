"""Evaluates one item's formulas, and decides whether it can be scored."""

from collections.abc import Sequence
from dataclasses import dataclass

from mathgate.cleo.equations import INTEGRAL
from mathgate.cleo.hints import stated_values
from mathgate.cleo.items import FORMULAS
from mathgate.cleo.posts import pieces_of
from mathgate.cleo.values import Value, as_hinted, computed, shown, written
from mathgate.files import Json
from mathgate.kinds.cleo_rows import ROLES

_LABELS = {
    "integral_latex": "The integral",
    "cleo_reference_latex": "Cleo's reference",
    "accepted_reference_latex": "The accepted reference",
}
_ROUNDED_FROM = 6  # a decimal with fewer digits, such as 0.25, is meant exactly
# However few digits are to be printed, a reference is checked to as many as answers are.
_LEAST_DIGITS = 30
_RESULTS = (
    *("integral_numeric", "integral_numeric_source", "integral_numeric_digits", "integral_elliptic"),
    *("best_reference_numeric", "validation_note", "manual_review_reason"),
    *(f"numeric_{name}_{role}" for role in ROLES for name in ("delta", "pass")),
    *(f"{role}_reference_{name}" for role in ROLES for name in ("numeric", "digits_agreed", "elliptic")),
)


@dataclass(frozen=True)
class Precision:
    dps: int = 80
    tolerance: float = 1e-6


@dataclass(frozen=True)
class Outcome:
    """What became of one formula."""

    values: Sequence[Value] = ()
    fault: str | None = None
    diverges: bool = False


def outcome_of(name: str, latex: str | None, dps: int) -> Outcome:
    if not latex or not latex.strip():
        return Outcome()
    if name != "integral_latex":
        if INTEGRAL.search(latex.rpartition("=")[2]):
            return Outcome(fault=f"{_LABELS[name]} holds an integral, so it is no closed form")
        if "." in latex and (decimal := written(latex, "question")) and decimal.digits >= _ROUNDED_FROM:
            return Outcome([decimal])
        latex = _closed_side(latex)
    values, first = computed(latex, max(dps, _LEAST_DIGITS))
    if values:
        return Outcome(values)
    verb = "diverges" if first.status == "diverges" else "could not be evaluated"
    return Outcome(fault=f"{_LABELS[name]} {verb}: {first.reason.rstrip('.')}", diverges=first.status == "diverges")


def _closed_side(latex: str) -> str:
    """Of "integral = closed form" the closed form: the integral would only agree with itself."""
    last = latex.rpartition("=")[2]
    return last.strip() if INTEGRAL.search(latex) and not INTEGRAL.search(last) else latex


def checked(item: Json, precision: Precision) -> Json:
    if item["status"] == "fetch_error":
        return item
    given = item["overridden"].get("integral_numeric", {}).get("now")
    item = {**item, **dict.fromkeys(_RESULTS), "is_scorable_numeric": False}
    if not item["is_integral_candidate"]:
        reason = (
            "It was marked as not an integral." if item["integral_latex"] else "No integral was found in the question."
        )
        return {**item, "status": "non_integral", "manual_review_reason": reason}
    integral = outcome_of("integral_latex", item["integral_latex"], precision.dps)
    references = {
        role: outcome_of(name, item[name], precision.dps) for role, name in zip(ROLES, FORMULAS[1:], strict=True)
    }
    faults = _faults_of_formulas(item, integral, references)
    value = _best_supported(_values_of_integral(item, integral, given), references, precision)
    if value:
        item |= {
            "integral_numeric": _printed(value, precision.dps),
            "integral_numeric_source": value.source,
            "integral_numeric_digits": min(value.digits, precision.dps),
            "integral_elliptic": value.elliptic,
        }
    faults += _add_references(item, value, references, precision)
    if any(item[f"{role}_reference_digits_agreed"] for role in ROLES):
        return {**item, "is_scorable_numeric": True, "status": "ok", "validation_note": "; ".join(faults) or None}
    return {**item, "status": "needs_manual_review", "manual_review_reason": "; ".join(faults)}


def _faults_of_formulas(item: Json, integral: Outcome, references: dict[str, Outcome]) -> list[str]:
    faults = [outcome.fault for outcome in (integral, *references.values()) if outcome.fault]
    if not (item["integral_latex"] or "").strip():
        faults.append("There is no integral")
    if not any(outcome.values or outcome.fault for outcome in references.values()):
        faults.append("There is no reference")
    return faults


def _values_of_integral(item: Json, integral: Outcome, given: str | None) -> Sequence[Value]:
    """The question's decimals stand in for no value, and choose between several."""
    if not (item["integral_latex"] or "").strip() or integral.diverges or len(integral.values) == 1:
        return integral.values
    stand_ins = _stand_ins(item, given)
    return as_hinted(integral.values, stand_ins) if integral.values else stand_ins


def _best_supported(values: Sequence[Value], references: dict[str, Outcome], precision: Precision) -> Value | None:
    def support(value: Value) -> int:
        return sum(any(_agree(value, own, precision) for own in outcome.values) for outcome in references.values())

    return max(values, key=support, default=None)


def _add_references(item: Json, value: Value | None, references: dict[str, Outcome], precision: Precision) -> list[str]:
    """Writes each reference's value into the item, with how it compares. Returns the contradictions."""
    gaps, contradictions = {}, []
    for role, outcome in references.items():
        if not outcome.values:
            continue
        own = min(outcome.values, key=value.gap) if value else outcome.values[0]
        item[f"{role}_reference_numeric"] = _printed(own, precision.dps)
        item[f"{role}_reference_elliptic"] = own.elliptic
        item[f"{role}_reference_latex"] = _closed_side(item[f"{role}_reference_latex"])
        if value:
            agrees = _agree(value, own, precision)
            gaps[role] = not agrees, value.gap(own)
            item |= _compared(role, value, own, precision)
            contradictions += [] if agrees else [_contradiction(role, value, own)]
    if gaps:
        nearest = min(gaps, key=lambda role: gaps[role])
        item["best_reference_numeric"] = item[f"{nearest}_reference_numeric"]
    return contradictions


def _stand_ins(item: Json, given: str | None) -> list[Value]:
    """Decimals that stand in for an integral that could not be evaluated."""
    if given and (value := written(given, "override")):
        return [value]
    pieces = [*pieces_of(item["question_body_html_raw"]), *pieces_of(item["title_raw"])]
    return stated_values(pieces, item["integral_latex"])


def _agree(value: Value, reference: Value, precision: Precision) -> bool:
    """Computed digits must all match. The last digits of someone else's decimal are not trusted so far."""
    return value.agrees(reference, 0 if value.source == "quadrature" else precision.tolerance)


def _compared(role: str, value: Value, own: Value, precision: Precision) -> Json:
    agrees = _agree(value, own, precision)
    is_close = value.gap(own) <= precision.tolerance * (abs(value.number) or 1)
    return {
        f"numeric_delta_{role}": shown(value.gap(own)),
        f"numeric_pass_{role}": bool(agrees or is_close),
        f"{role}_reference_digits_agreed": min(value.digits_agreed(own), precision.dps) if agrees else 0,
    }


def _contradiction(role: str, value: Value, own: Value) -> str:
    digits = min(value.digits_agreed(own) + 11, 60)
    other = "the integral" if value.source == "quadrature" else f"the decimal in the {value.source}"
    return (
        f"{_LABELS[f'{role}_reference_latex']} disagrees with {other}: "
        f"{shown(own.number, digits)} against {shown(value.number, digits)}"
    )


def _printed(value: Value, dps: int) -> str:
    return value.text if value.digits <= dps else shown(value.number, dps)
