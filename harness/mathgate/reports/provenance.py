"""What a run was made with."""

import platform
import subprocess
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version

from mathgate import __version__
from mathgate.files import Json

_LIBRARIES = ("pytest", "python-flint", "mpmath", "sympy", "torch", "transformers")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def environment() -> Json:
    versions = {"mathgate": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return {"versions": versions, "platform": f"{platform.system()} {platform.machine()}", "commit": _commit()}


def _commit() -> str | None:
    """The working directory's commit, ending in `-dirty` when tracked files have changed."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=10, stdin=subprocess.DEVNULL, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.strip()
