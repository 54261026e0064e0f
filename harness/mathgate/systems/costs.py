"""What calls cost, and the run's budget."""

import json
from dataclasses import dataclass

from mathgate.specs.settings import Settings
from mathgate.systems.chat import Completion, Request
from mathgate.systems.faults import RunStopped

_BYTES_A_TOKEN = 4  # about, for English and LaTeX


def prices(settings: Settings) -> dict[str, tuple[float, float]]:
    """What a million input and output tokens of each model cost."""
    table = {}
    for entry in settings.price:
        model, _, pair = entry.rpartition("=")
        per_input, per_output = pair.split(",")
        table[model.strip()] = float(per_input), float(per_output)
    return table


def cost_of(model: str, settings: Settings, input_tokens: int, output_tokens: int) -> float | None:
    price = prices(settings).get(model)
    return None if price is None else (input_tokens * price[0] + output_tokens * price[1]) / 1e6


def estimated_tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // _BYTES_A_TOKEN)


@dataclass
class Budget:
    limit: float | None = None
    spent: float = 0.0

    def check(self) -> None:
        if self.limit is not None and self.spent >= self.limit:
            raise RunStopped(
                f"The run has cost {self.spent:.4g}, and --mg-max-cost is {self.limit:g}. Raise the limit.",
                finish_started=True,
            )


class Meter:
    """The cost of one request, over all its tries."""

    def __init__(self, budget: Budget, model: str, settings: Settings) -> None:
        self.cost: float | None = None
        self.check = budget.check
        self._budget, self._model, self._settings = budget, model, settings

    def charge(self, request: Request, completion: Completion) -> None:
        # A server that reports no usage must not make the budget endless.
        written = completion.text + completion.reasoning + "".join(call["arguments"] for call in completion.tool_calls)
        self._add(completion.input_tokens or _sent(request), completion.output_tokens or estimated_tokens(written))

    def charge_lost(self, request: Request, characters: int | None) -> None:
        """For a try that was thrown away after so many characters. With None it timed out unseen, and the model may
        have written all that it was allowed."""
        self._add(_sent(request), (request.max_tokens or 0) if characters is None else characters // _BYTES_A_TOKEN)

    def _add(self, sent: int, received: int) -> None:
        if (cost := cost_of(self._model, self._settings, sent, received)) is not None:
            self.cost = (self.cost or 0) + cost
            self._budget.spent += cost


def _sent(request: Request) -> int:
    return estimated_tokens(json.dumps([*request.messages, *request.tools], ensure_ascii=False))
