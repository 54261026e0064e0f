"""Lays a suite's settings over one another: the project's, the spec's, each model's own, and the command line's."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError, suggestion
from mathgate.kinds.base import AnySuite
from mathgate.specs.schema import ModelEntry, Spec
from mathgate.specs.settings import anchored, split_command, split_name
from mathgate.specs.trust import URL_SETTINGS, refuse_disclosure, refuse_overreach
from mathgate.specs.validation import Location, Locator, located
from mathgate.systems.providers import ALIASES, model_names, urls_for

Layer = Mapping[str, Any]
_WAYS_TO_REACH = {"base_url": split_name, "serve": split_command}


def layered(spec: Spec, folder: Path, options: Layer, project: Layer, locate: Locator) -> tuple[Spec, list[str]]:
    """The spec as it will run, and the settings whose addresses only it vouches for."""
    trusted = bool(options.get("trust_spec", project.get("trust_spec")))
    own = anchored(spec.given(), folder)
    below = {**project, **own}
    if any(name is None for name, _ in map(split_name, options.get("base_url", ()))):
        # The command line says where the server is, so none is started.
        own["serve"] = below["serve"] = []
    refuse_overreach(own, options, trusted, locate)
    entries = list(_entries(spec, folder, options, trusted, locate))
    settings = {**below, **options, "models": entries}
    if spec.models and "model" not in options:
        settings["model"] = [*own.get("model", ()), *(entry.model for entry in entries)]
    spec = _with_room_for_each_model(spec.model_copy(update=settings))
    addresses = {} if trusted else _addresses_chosen(own, entries, options)
    _refuse_disclosure(spec, folder, addresses, locate)
    return spec, list(addresses)


def _addresses_chosen(own: Layer, entries: list[ModelEntry], options: Layer) -> Layer:
    addresses = {name: own[name] for name in URL_SETTINGS if name in own and name not in options}
    return addresses | {f"base_url of {entry.model}": entry.base_url for entry in entries if entry.base_url}


def _entries(spec: Spec, folder: Path, options: Layer, trusted: bool, locate: Locator) -> Iterator[ModelEntry]:
    """Those of `models` that will run, each without the settings that the command line gives."""
    chosen = [ALIASES.get(name, name) for name in options.get("model", ())]
    seen: set[str] = set()
    for index, entry in enumerate(spec.models):
        here = partial(_within_entry, locate, index)
        own = anchored(entry.given(), folder)
        with located(here(["model"])):
            model = model_names([own["model"]])[0]
            if model in seen:
                raise MathgateError(f"two entries are for {model}, and a report could not tell them apart. Rename one.")
        seen.add(model)
        if chosen and model not in chosen:
            continue
        own = {name: value for name, value in own.items() if not _is_overridden(name, model, options)}
        refuse_overreach(own, {}, trusted, here)
        yield _entry(model, own, entry, here)


def _entry(model: str, own: dict[str, Any], written: ModelEntry, locate: Locator) -> ModelEntry:
    if own.get("serve") and not model.startswith("openai/"):
        raise MathgateError(f"{locate(['serve'])}: serve: {model} is not asked of a server. Write openai/NAME.")
    if own.get("base_url"):
        own.setdefault("serve", [])  # a server of its own, in place of any that the suite starts
    return ModelEntry.model_construct(**{**own, "model": model}, gates=written.gates, prompt=written.prompt)


def _within_entry(locate: Locator, index: int, location: Location) -> str:
    return locate(["models", index, *location])


def _is_overridden(name: str, model: str, options: Layer) -> bool:
    if name not in _WAYS_TO_REACH:
        return name in options
    # A command and an address are two ways to say where a model is, and either may be meant for another model.
    is_served = any(one in (None, model) for one, _ in map(split_command, options.get("serve", ())))
    return is_served or bool(urls_for(model, options.get("base_url", ())))


def _with_room_for_each_model(spec: Spec) -> Spec:
    """Unless the run's cap was set, it rises to the highest that a model asks for. The others keep the usual one."""
    highest = max((entry.concurrency for entry in spec.models), default=0)
    if "concurrency" in spec.model_fields_set or highest <= spec.concurrency:
        return spec
    by_name = {name: ModelEntry(model=name) for name in model_names(spec.model)} | {
        one.model: one for one in spec.models
    }
    entries = [entry.model_copy(update={"concurrency": entry.concurrency}) for entry in by_name.values()]
    return spec.model_copy(update={"concurrency": highest, "models": entries})


def _refuse_disclosure(spec: Spec, folder: Path, addresses: Layer, locate: Locator) -> None:
    urls = [url for value in addresses.values() if value for url in ([value] if isinstance(value, str) else value)]
    for key in ("dataset", "examples"):
        if dataset := getattr(spec, key):
            refuse_disclosure(dataset, folder, urls, locate([key]))


def refuse_stray_servers(suite: AnySuite, options: Layer) -> None:
    """After a slip in a model's name, it would be asked of its hosted service, and billed."""
    models = options.get("model")
    if not models:
        return
    for setting in _WAYS_TO_REACH:
        _refuse_stray_names(setting, options.get(setting, ()), models)
    commands = [target.serve for target in suite.kind.targets(suite) if target.role == "model"]
    if options.get("serve") and commands and not any(commands):
        raise MathgateError("the command line: --mg-serve has no model to serve. Write --mg-model openai/NAME.")


def _refuse_stray_names(setting: str, entries: Sequence[str], models: Sequence[str]) -> None:
    for name, _ in map(_WAYS_TO_REACH[setting], entries):
        if name and name not in models:
            raise MathgateError(
                f"the command line: --mg-{setting.replace('_', '-')} names {name!r}, which is no --mg-model. "
                + suggestion(name, models)
            )
