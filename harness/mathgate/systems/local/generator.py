"""Batched generation with transformers. Runs in the model's own process.

Three things make it quicker than one `generate` call: a prefix that all prompts share (the system message and worked
examples) is computed once, rows that have finished leave the batch, and the cache grows in place.
"""

import time
import zlib
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

import torch
import transformers

from mathgate.files import Json
from mathgate.systems.local.cache import make_roomy
from mathgate.systems.local.child import Deliver
from mathgate.systems.local.hardware import load
from mathgate.systems.local.tokenizer import chat_tokens, load_tokenizer, reply_text

_SHRINK_WHEN_FINISHED = 1 / 8


@dataclass
class _Row:
    index: int
    task: Json
    prompt: list[int]
    limit: int
    chance: Any
    tokens: list[int] = field(default_factory=list)
    finished: bool = False


class Generator:
    def __init__(self, name: str, device: str | None, dtype: str | None, trust_remote_code: bool) -> None:
        self.tokenizer = load_tokenizer(name, trust_remote_code)
        self.model, _ = load(
            transformers.AutoModelForCausalLM, name, device, dtype, trust_remote_code=trust_remote_code
        )
        ends = self.model.generation_config.eos_token_id
        self.ends = {*(ends if isinstance(ends, list) else [ends]), self.tokenizer.eos_token_id} - {None}
        self.pad = self.tokenizer.pad_token_id or min(self.ends, default=0)
        # The checkpoint's own penalties and bans would change replies, and no report would show them.
        self.model.generation_config = transformers.GenerationConfig(eos_token_id=sorted(self.ends) or None)
        self.context = getattr(self.model.config.get_text_config(), "max_position_embeddings", None) or 2**31
        # Sliding windows and recurrent states cannot be shared or cut up like plain attention's keys and values.
        layers = getattr(self._cache_of([self.pad]), "layers", None)
        self.has_plain_cache = bool(layers) and all(type(layer).__name__ == "DynamicLayer" for layer in layers or ())

    def _cache_of(self, tokens: list[int]) -> Any:
        with torch.inference_mode():
            output = self.model.base_model(torch.tensor([tokens], device=self.model.device), use_cache=True)
        return getattr(output, "past_key_values", None)

    def _prompt(self, task: Json) -> list[int]:
        if task.get("text") is not None:
            return list(self.tokenizer(task["text"]).input_ids)
        return chat_tokens(self.tokenizer, task["messages"], task.get("template_values", {}))

    def run(self, tasks: dict[int, Json], deliver: Deliver) -> None:
        rows = []
        for index, task in tasks.items():
            prompt = self._prompt(task)
            if len(prompt) >= self.context:
                deliver(
                    index,
                    {"error": f"the prompt has {len(prompt)} tokens; the model takes {self.context}. Shorten it."},
                )
                continue
            # Each row draws from its own generator, so that a sample does not depend on its batch.
            chance = torch.Generator().manual_seed(zlib.crc32(f"{task['seed']}{prompt}".encode()))
            rows.append(_Row(index, task, prompt, min(task["max_tokens"], self.context - len(prompt)), chance))
        if not rows:
            return
        # Padding counts against the context too, so rows that it would push over go alone.
        fits = max(len(row.prompt) for row in rows) + max(row.limit for row in rows) <= self.context
        for batch in [rows] if fits else [[row] for row in rows]:
            with torch.inference_mode():
                self._generate(batch, deliver)

    def _opening(self, rows: list[_Row]) -> tuple[Any, Any, Any]:
        """Tokens, mask and cache. The padding lies between the shared prefix and the rest of each prompt."""
        columns = zip(*(row.prompt[:-1] for row in rows), strict=False)
        prefix = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
        cache = None
        if self.has_plain_cache and prefix:
            cache = self._cache_of(prefix)
            cache.batch_repeat_interleave(len(rows))
            make_roomy(cache)
        shared = len(prefix) if cache is not None else 0
        width = max(len(row.prompt) for row in rows)
        tokens = [row.prompt[:shared] + [self.pad] * (width - len(row.prompt)) + row.prompt[shared:] for row in rows]
        mask = [[1] * shared + [0] * (width - len(row.prompt)) + [1] * (len(row.prompt) - shared) for row in rows]
        return torch.tensor(tokens, device=self.model.device), torch.tensor(mask, device=self.model.device), cache

    def _generate(self, rows: list[_Row], deliver: Deliver) -> None:
        started = time.monotonic()
        tokens, mask, cache = self._opening(rows)

        def watch(so_far: Any, scores: Any, **_: Any) -> Any:
            for row, token in zip(rows, so_far[:, -1].tolist(), strict=True):
                if not row.finished and (result := self._advance(row, token)):
                    deliver(row.index, {"result": {**result, "latency": round(time.monotonic() - started, 3)}})
            finished = [row.finished for row in rows]
            shrink = self.has_plain_cache and sum(finished) >= len(rows) * _SHRINK_WHEN_FINISHED
            return torch.tensor([shrink or flag for flag in finished], device=so_far.device)

        while True:
            output = self.model.generate(
                tokens,
                attention_mask=mask,
                **({} if cache is None else {"past_key_values": cache}),
                max_new_tokens=max(row.limit - len(row.tokens) for row in rows),
                do_sample=False,
                num_beams=1,
                use_cache=True,
                pad_token_id=self.pad,
                logits_processor=transformers.LogitsProcessorList([lambda _, scores: _drawn(rows, scores)]),  # noqa: B023
                stopping_criteria=transformers.StoppingCriteriaList([watch]),
                return_dict_in_generate=True,
            )
            keep = [position for position, row in enumerate(rows) if not row.finished]
            if not keep:
                return
            rows = [rows[position] for position in keep]
            tokens, cache = output.sequences[keep], output.past_key_values
            mask = torch.nn.functional.pad(mask[keep], (0, tokens.shape[1] - mask.shape[1]), value=1)
            cache.batch_select_indices(torch.tensor(keep))

    def _advance(self, row: _Row, token: int) -> Json | None:
        """Adds a token to the row, and gives the row's result if that was its last."""
        row.tokens.append(token)
        stops = row.task["stop"]
        tail = self.tokenizer.decode(row.tokens[-4 * max(map(len, stops)) :]) if stops else ""
        stopped = token in self.ends or any(stop in tail for stop in stops)
        if not stopped and len(row.tokens) < row.limit:
            return None
        row.finished = True
        text = reply_text(self.tokenizer, row.prompt, row.tokens)
        for stop in stops:
            text = text.partition(stop)[0]
        finish = "stop" if stopped else "length"
        return {"text": text, "finish": finish, "input_tokens": len(row.prompt), "output_tokens": len(row.tokens)}


def _drawn(rows: list[_Row], scores: Any) -> Any:
    """Samples a token for each row that has a temperature, and makes it the one that greedy search takes."""
    for position, row in enumerate(rows):
        if row.task["temperature"] and not row.finished:
            chances = torch.softmax(scores[position].float() / row.task["temperature"], dim=-1)
            chances, order = chances.sort(descending=True)
            if (top_k := row.task.get("top_k") or 0) > 0:
                chances = chances[:top_k] / chances[:top_k].sum()
            totals = chances.cumsum(0)
            last = min(int(torch.searchsorted(totals, row.task["top_p"] or 1.0)), len(totals) - 1)
            draw = torch.rand((), generator=row.chance).item() * totals[last]
            scores[position, order[min(int(torch.searchsorted(totals, draw)), last)]] = float("inf")
    return scores
