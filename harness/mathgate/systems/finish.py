"""How a reply ended, from the many words that servers and harnesses have for it."""

from typing import Any

_WORDS = {
    "stop": "stop end_turn stop_sequence eos eos_token end end_of_turn complete completed finished stopped",
    "tool_calls": "tool_calls tool_call tool_use function_call",
    "length": """length max_tokens max_output_tokens max_new_tokens max_length model_length token_limit truncated
        model_context_window_exceeded context_length_exceeded max_messages reasoning_deadline_exceeded repetition""",
    "refusal": """refusal content_filter content_filtered safety recitation blocklist prohibited_content spii sensitive
        guardrail_intervened error_toxic""",
}
_FINISHES = {word: finish for finish, words in _WORDS.items() for word in words.split()}
UNFINISHED = ("length", "refusal")


def finish_of(reason: Any) -> str | None:
    """`stop`, `tool_calls`, `length` or `refusal`. None for all else, such as `abort`: the server broke it off."""
    # Gemini writes "content_filter: PROHIBITED_CONTENT".
    return _FINISHES.get(str(reason).partition(":")[0].strip().lower())


def broken_off(reason: Any) -> str:
    return f"generation ended with {'no finish reason' if reason is None else repr(reason)}, which is no normal stop"
