"""Scores every step of a batch of solutions in one pass of a process reward model. Runs in the model's own process."""

from importlib.util import find_spec
from typing import Any

import torch
import transformers

from mathgate.files import Json
from mathgate.systems.local.child import Deliver
from mathgate.systems.local.hardware import best_device, best_dtype, load
from mathgate.systems.local.tokenizer import load_tokenizer

_SEPARATOR = "\n\n"
_MARKER = "<extra_0>"
# The system message that Qwen's reward models were trained with.
_SYSTEM = "Please reason step by step, and put your final answer within \\boxed{}."
_TOKENS_A_PASS = 16_384


class QwenRewardModel(transformers.Qwen2PreTrainedModel):  # type: ignore[misc,no-untyped-call,unused-ignore]
    """The layout of Qwen2.5-Math-PRM, built here so that loading it runs no code from the hub."""

    # The published files keep the head of the language model that they were trained from.
    _keys_to_ignore_on_load_unexpected = [r"^lm_head\.weight$"]

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        width = config.hidden_size
        self.model = transformers.Qwen2Model(config)
        self.score = torch.nn.Sequential(torch.nn.Linear(width, width), torch.nn.ReLU(), torch.nn.Linear(width, 2))
        self.post_init()

    def forward(self, input_ids: Any, attention_mask: Any, **_: Any) -> tuple[Any]:
        return (self.score(self.model(input_ids, attention_mask=attention_mask, use_cache=False)[0]),)


class RewardEngine:
    def __init__(
        self, name: str, device: str | None, dtype: str | None, trust_remote_code: bool, in_4_bits: bool
    ) -> None:
        layouts = transformers.PretrainedConfig.get_config_dict(name)[0].get("architectures") or []
        self.has_markers = "Qwen2ForProcessRewardModel" in layouts
        if not self.has_markers and not any(layout.endswith("ForTokenClassification") for layout in layouts):
            raise ValueError(
                f"it is a {' or '.join(layouts) or 'model of no stated class'}, and a process reward model is a "
                "token classifier or a Qwen2ForProcessRewardModel."
            )
        self.tokenizer = load_tokenizer(name, trust_remote_code)
        options = _quantised(device, dtype) if in_4_bits else {}
        if self.has_markers:
            self.model, found = load(QwenRewardModel, name, device, dtype, **options)
        else:
            options["trust_remote_code"] = trust_remote_code
            self.model, found = load(transformers.AutoModelForTokenClassification, name, device, dtype, **options)
        if unused := sorted(found["unexpected_keys"]):
            raise ValueError(
                f"its files have {len(unused)} weights that its class has no place for, such as {unused[0]}."
            )
        if self.model.config.num_labels != 2:
            raise ValueError(
                f"it has {self.model.config.num_labels} labels, and a step is either wrong (0) or sound (1)."
            )
        if self.has_markers and _MARKER not in self.tokenizer.get_vocab():
            raise ValueError(f"its tokenizer has no {_MARKER}, which marks the end of a step.")
        self.context = getattr(self.model.config, "max_position_embeddings", None) or 2**31

    def _ids(self, text: str) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=False).input_ids)

    def _separated(self, problem: str, steps: list[str]) -> tuple[list[int], list[int]]:
        """Each piece is tokenised apart, as in training: in joined text a separator merges with the stop before it."""
        separator, start = self._ids(_SEPARATOR), self.tokenizer.bos_token_id
        ids, positions = [*([] if start is None else [start]), *self._ids(problem), *separator], []
        for step in steps:
            ids += self._ids(step) + separator
            positions.append(len(ids) - 1)
        return ids, positions

    def _marked(self, problem: str, steps: list[str]) -> tuple[list[int], list[int]]:
        problem, *steps = (text.replace(_MARKER, " ") for text in (problem, *steps))
        turns = {"system": _SYSTEM, "user": problem, "assistant": "".join(step + _MARKER for step in steps)}
        messages = [{"role": role, "content": content} for role, content in turns.items()]
        ids = self._ids(str(self.tokenizer.apply_chat_template(messages, tokenize=False)))
        marker = self.tokenizer.convert_tokens_to_ids(_MARKER)
        return ids, [position for position, token in enumerate(ids) if token == marker]

    def run(self, tasks: dict[int, Json], deliver: Deliver) -> None:
        rows = []
        for index, task in tasks.items():
            ids, positions = (self._marked if self.has_markers else self._separated)(task["problem"], task["steps"])
            if len(ids) > self.context:
                deliver(
                    index, {"error": f"the solution has {len(ids)} tokens, and the reward model reads {self.context}"}
                )
            else:
                rows.append((index, ids, positions))
        rows.sort(key=lambda row: -len(row[1]))
        while rows:
            count = max(_TOKENS_A_PASS // len(rows[0][1]), 1)
            batch, rows = rows[:count], rows[count:]
            for (index, _, positions), chances in zip(batch, self._chances([row[1] for row in batch]), strict=True):
                scores = chances[positions]
                if scores.isfinite().all():
                    deliver(index, {"result": {"scores": [round(score, 6) for score in scores.tolist()]}})
                else:
                    deliver(index, {"error": "the reward model's scores are not numbers. Try --mg-dtype float32"})

    def _chances(self, rows: list[list[int]]) -> Any:
        """Each token's probability of label 1. Padding goes on the right, where it moves no position."""
        padding = [[0] * (len(rows[0]) - len(row)) for row in rows]
        ids = torch.tensor([row + pad for row, pad in zip(rows, padding, strict=True)], device=self.model.device)
        mask = torch.tensor([[1] * len(row) + pad for row, pad in zip(rows, padding, strict=True)], device=ids.device)
        with torch.inference_mode():
            return self.model(input_ids=ids, attention_mask=mask)[0].float().softmax(-1)[..., 1].cpu()


def _quantised(device: str | None, dtype: str | None) -> Json:
    if not (find_spec("bitsandbytes") and find_spec("accelerate")):
        raise ValueError("--mg-prm-4bit needs bitsandbytes and accelerate. Run: pip install 'mathgate[prm-4bit]'.")
    place = device or best_device()
    settings = transformers.BitsAndBytesConfig(
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_compute_dtype=getattr(torch, dtype or best_dtype(place)),
        llm_int8_skip_modules=["score", "classifier"],
    )
    return {"quantization_config": settings, "device_map": place}
