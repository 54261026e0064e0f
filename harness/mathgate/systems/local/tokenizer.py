"""A local model's tokenizer, and the tokens and text of its turns."""

from typing import Any

import transformers
from jinja2 import TemplateError

from mathgate.files import Json
from mathgate.systems.thinking import opens_thinking, with_think_tags

_SAMPLE = "Let x be 2 and y be 3"
_TAGS = {"<think>", "</think>"}


def load_tokenizer(name: str, trust_remote_code: bool) -> Any:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=trust_remote_code)
    back = str(tokenizer.decode(tokenizer(_SAMPLE, add_special_tokens=False).input_ids))
    if "Ġ" in back or _SAMPLE.replace(" ", "") in back:
        raise ValueError(f"its tokenizer turns {_SAMPLE!r} into {back!r}. Run: pip install --upgrade transformers.")
    return tokenizer


def _is_mistrals(tokenizer: Any) -> bool:
    """Chosen where mistral-common is installed. It writes chats in code, and has no template."""
    return type(tokenizer).__name__ == "MistralCommonBackend"


def chat_tokens(tokenizer: Any, messages: list[Json], values: Json) -> list[int]:
    """`values` are for the chat template."""
    if _is_mistrals(tokenizer):
        return list(tokenizer.apply_chat_template(messages, return_dict=True, **values)["input_ids"])
    if not tokenizer.chat_template:
        return list(tokenizer("\n\n".join(message["content"] for message in messages) + "\n\n").input_ids)
    try:
        text = tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False, **values)
    except TemplateError:
        if messages[0]["role"] != "system":
            raise
        # Some templates have no system role.
        system, first, *rest = messages
        joined = {**first, "content": f"{system['content']}\n\n{first['content']}"}
        return chat_tokens(tokenizer, [joined, *rest], values)
    return list(tokenizer(text, add_special_tokens=False).input_ids)


def reply_text(tokenizer: Any, prompt: list[int], tokens: list[int]) -> str:
    """Without special tokens, except those that mark the thinking."""
    text = with_think_tags(tokenizer.decode(tokens), is_open=opens_thinking(tokenizer.decode(prompt[-12:])))
    added = {} if _is_mistrals(tokenizer) else tokenizer.added_tokens_decoder
    named = set(tokenizer.all_special_ids)
    for token in set(tokens):
        is_special = token in named or (token in added and added[token].special)
        if is_special and (spelling := tokenizer.convert_ids_to_tokens(token)) not in _TAGS:
            text = text.replace(spelling, "")
    return text
