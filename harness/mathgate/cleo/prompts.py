"""The two prompts of an item."""

from mathgate.files import Json

ANSWER_FORMAT = (
    'End your reply with one JSON object, {"final_expression_latex": "...", "notes": "..."}. The first field holds '
    "the closed form in LaTeX, with no rounded decimal and no integral or infinite sum left in it; the second "
    "is optional. Any elliptic integral takes the modulus k, unless the question does otherwise."
)


def full_question(title: str, body: str, target: str | None) -> str:
    """`target` is named where the question holds several integrals."""
    return "\n\n".join(filter(None, [title, body, target and _naming(target), ANSWER_FORMAT]))


def integral_only(integral: str | None) -> str | None:
    return f"Find a closed form for this integral.\n\n$${integral}$$\n\n{ANSWER_FORMAT}" if integral else None


def _naming(integral: str) -> str:
    return f"The value to give is that of\n\n$${integral}$$"


def with_integral(item: Json, integral: str | None) -> Json:
    """The item with another integral, which its prompts then ask for."""
    if integral == item["integral_latex"]:
        return item
    full = item["prompt_full_question_sanitized"]
    if integral and item["integral_latex"]:
        full = full.replace(_naming(item["integral_latex"]), _naming(integral))
    return {
        **item,
        "integral_latex": integral,
        "prompt_integral_only": integral_only(integral),
        "prompt_full_question_sanitized": full,
    }
