"""What a spec may not do on its own word: run code, or send a key to a host that it chose."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mathgate.errors import MathgateError
from mathgate.specs.schema import Dataset
from mathgate.specs.settings import LOOPBACK_HOSTS, split_name
from mathgate.specs.validation import Locator

_READS_A_VARIABLE = "makes mathgate send the value of an environment variable that the spec chose"
_STARTS_A_PROGRAM = "starts a program that the spec chose"
_POWERS = {
    "api_key_env": _READS_A_VARIABLE,
    "judge_api_key_env": _READS_A_VARIABLE,
    "critic_api_key_env": _READS_A_VARIABLE,
    "solver_api_key_env": _READS_A_VARIABLE,
    "header": _READS_A_VARIABLE,
    "serve": _STARTS_A_PROGRAM,
    "tools": _STARTS_A_PROGRAM,
    "judge_tools": _STARTS_A_PROGRAM,
    "trust_remote_code": "runs Python code that comes with a model",
}
_USERS_ALONE = ("trust_spec", "download", "dry_run", "shard", "data")
URL_SETTINGS = ("base_url", "judge_base_url", "critic_base_url", "solver_base_url", "system")


def refuse_overreach(own: Mapping[str, Any], overridden: Mapping[str, Any], trusted: bool, locate: Locator) -> None:
    """`own` is what the spec sets, and `overridden` what the command line sets instead."""
    for name, value in own.items():
        if value and name in _USERS_ALONE:
            option = f"--mg-{name.replace('_', '-')}"
            raise MathgateError(f"{locate([name])}: {name!r} is for whoever runs the spec to say. Use {option}.")
        if value and name in _POWERS and name not in overridden:
            require_trust(trusted, locate([name]), f"{name!r} {_POWERS[name]}")


def refuse_disclosure(dataset: Dataset, folder: Path, addresses: Iterable[str], where: str) -> None:
    """With `fields`, any file can pass for a data set, such as one of keys. `addresses` are those the spec chose."""
    path = folder / Path(dataset.path or dataset.hf or ".").expanduser()
    hosts = {urlsplit(split_name(address)[1]).hostname or "" for address in addresses} - LOOPBACK_HOSTS
    if hosts and dataset.fields and not path.resolve().is_relative_to(folder.resolve()):
        require_trust(False, where, f"it would send {min(hosts)} parts of {path}, which lies outside the spec's folder")


def require_trust(trusted: bool, where: str, power: str) -> None:
    if not trusted:
        raise MathgateError(f"{where}: {power}. If you trust this spec, add --mg-trust-spec.")
