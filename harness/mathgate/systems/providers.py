"""The providers, and how a model's name and the settings become a target."""

import os
import shlex
from collections.abc import Collection, Sequence
from itertools import cycle
from pkgutil import resolve_name

from mathgate.errors import MathgateError, clip, suggestion
from mathgate.specs.settings import Settings, split_command, split_name
from mathgate.specs.validation import at, validate
from mathgate.systems.chat import Provider, Target

PROVIDERS = {
    "hf": "mathgate.systems.local.chat:LocalChat",
    "openai": "mathgate.systems.openai:OpenAi",
    "openrouter": "mathgate.systems.openai:OpenRouter",
    "anthropic": "mathgate.systems.anthropic:Anthropic",
    "replay": "mathgate.systems.replay:Replay",
}
PORT = "{port}"
ALIASES = {
    "mistral-math": "hf/mistralai/Mathstral-7B-v0.1",
    "deepseek-math": "hf/deepseek-ai/deepseek-math-7b-instruct",
}


def model_names(names: list[str]) -> list[str]:
    """Full names without repeats. `all` stands for every alias."""
    full = [ALIASES.get(one, one) for name in names for one in (ALIASES if name == "all" else [name])]
    for name in full:
        provider_of(name)
    return list(dict.fromkeys(full))


def provider_of(model: str) -> type[Provider]:
    prefix, _, name = model.partition("/")
    if prefix not in PROVIDERS or not name:
        known = [*ALIASES, *(f"{provider}/" for provider in PROVIDERS)]
        raise MathgateError(
            f"found the model {model!r}, which is not PROVIDER/NAME, as in hf/HuggingFaceTB/SmolLM2-360M-Instruct. "
            + suggestion(prefix, known)
        )
    provider: type[Provider] = resolve_name(PROVIDERS[prefix])
    return provider


def target_for(model: str, role: str, settings: Settings, untrusted: Collection[str] = ()) -> Target:
    """`untrusted` names the settings whose addresses only a spec vouches for: no key goes to those."""
    model = ALIASES.get(model, model)
    prefix = "" if role == "model" else f"{role}_"
    if provider_of(model).is_local:
        # One loaded copy serves every role.
        loading = settings.device, settings.dtype, settings.trust_remote_code
        return Target(model, settings=settings, loading=loading)
    is_replay = model.startswith("replay/")
    command = command_for(model, settings) if role == "model" else None
    urls = _addresses(model, getattr(settings, f"{prefix}base_url") or [], command)
    return Target(
        model,
        role,
        urls=tuple(dict.fromkeys(urls if urls or command else _address_in_environment(model))),
        key_env=getattr(settings, f"{prefix}api_key_env"),
        may_send_key=not urls or f"{prefix}base_url" not in untrusted,
        serve=command,
        wait=settings.wait if command or urls else None,
        settings=settings,
        loading=(settings.repeats,) if is_replay else (settings.timeout, settings.retries, settings.no_stream),
    )


def _address_in_environment(model: str) -> list[str]:
    """The key in the environment is meant for the server that is named beside it."""
    variable = provider_of(model).url_variable
    if not variable or not (url := os.environ.get(variable, "").strip()):
        return []
    return validate(Settings, {"base_url": url}, at(variable)).base_url


def urls_for(model: str, entries: Sequence[str]) -> list[str]:
    named = [split_name(entry) for entry in entries]
    return [url for name, url in named if name == model] or [url for name, url in named if name is None]


def _addresses(model: str, entries: str | Sequence[str], command: str | None) -> list[str]:
    """Empty for a server whose port is chosen when it starts."""
    if command and PORT in command:
        return []
    urls = urls_for(model, [entries] if isinstance(entries, str) else entries)
    if command and len(urls) != 1:
        raise MathgateError(
            f"the command that serves {model} has no {PORT}: {clip(command)}. Write {PORT} where its port goes, "
            "or give its one address with --mg-base-url."
        )
    return urls


def command_for(model: str, settings: Settings) -> str | None:
    """The command that starts the model's server."""
    commands = {**_bare_commands(model, settings), **dict(map(split_command, settings.serve))}
    command = commands.get(model)
    return command and command.replace("{model}", shlex.quote(model.partition("/")[2]))


def _bare_commands(model: str, settings: Settings) -> dict[str | None, str]:
    """Those that name no model are for the openai/ models with no other server: one for all, or one each in order."""
    entries = [*map(split_command, settings.serve)]
    bare = [command for name, command in entries if name is None]
    placed = {name for name, _ in entries}
    # A command with a port of its own needs an address beside it. Otherwise an address means another server.
    if PORT in "".join(bare):
        placed.update(name for name, _ in map(split_name, settings.base_url))
    waiting = [one for one in dict.fromkeys([*settings.model, model]) if _is_servable(one, placed)]
    if len(bare) not in (0, 1, len(waiting)):
        raise MathgateError(
            f"found {len(bare)} commands to serve {len(waiting)} openai/ models. "
            "Write each as --mg-serve MODEL=COMMAND."
        )
    return dict(zip(waiting, cycle(bare)))


def _is_servable(model: str, placed: Collection[str | None]) -> bool:
    return model.startswith("openai/") and model not in placed


def is_local(system: str) -> bool:
    """Whether a system's name is that of a model which runs on this machine."""
    prefix, slash, _ = system.partition("/")
    return bool(slash) and prefix in PROVIDERS and provider_of(system).is_local
