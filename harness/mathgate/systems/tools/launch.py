"""The command line and environment of a tool server."""

import os
import shlex
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from mathgate.errors import MathgateError, missing_extra
from mathgate.specs.tools import ToolSettings
from mathgate.systems import keeper

_INHERITED = ("SAGE", "FASTMCP_", "LANG", "LC_", "TMPDIR", "VIRTUAL_ENV", "CONDA_", "LD_LIBRARY_PATH")
_SECURITY = "SAGEMATH_MCP_SECURITY_"
_IMPORT_SWITCHES = tuple(_SECURITY + name for name in ("ALLOW_IMPORTS", "ALLOWED_IMPORTS", "ALLOWED_IMPORT_PREFIXES"))


def command_line(settings: ToolSettings) -> list[str]:
    """The program's full path and its arguments. Raises MathgateError for a server that could never start."""
    if find_spec("mcp") is None:
        raise missing_extra("Calling tools", "mcp")
    folder = Path(settings.cwd or ".").expanduser()
    if not folder.is_dir():
        raise MathgateError(f"The tool server's folder {folder} does not exist. Check the path.")
    try:
        name, *rest = [settings.command] if _found(settings.command, folder) else shlex.split(settings.command)
    except ValueError as error:
        raise MathgateError(f"The tool server's command {settings.command!r}: {error}. Mend its quotes.") from None
    if (program := _found(name, folder)) is None:
        raise MathgateError(
            f"The tool server's program {name!r} was not found. Give its full path. For SageMath, run "
            '`pip install "sagemath-mcp[passagemath]"` under Python 3.12 or later.'
        )
    arguments = [*rest, *settings.args]
    return [program, *(arguments or (["run", "sagemath-mcp"] if Path(name).stem == "uv" else []))]


def _found(name: str, folder: Path) -> str | None:
    name = os.path.expanduser(name)
    places = [str(folder / name), name] if os.path.dirname(name) else [name, str(Path(sys.executable).parent / name)]
    return next((os.path.abspath(path) for path in map(shutil.which, places) if path), None)


def kept(command: list[str]) -> list[str]:
    """The command, under the script that ends it along with this process. On Windows the SDK sees to that."""
    if os.name != "posix":
        return command
    return keeper.kept(command)


def environment(settings: ToolSettings) -> dict[str, str]:
    """What is added to the SDK's few safe variables. A model's code runs there, so no key is passed on."""
    variables = {"FASTMCP_CHECK_FOR_UPDATES": "off", "FASTMCP_SHOW_SERVER_BANNER": "false"}
    variables |= {
        name: value
        for name, value in os.environ.items()
        if name.startswith(_INHERITED) and name not in _IMPORT_SWITCHES and not name.endswith(("_KEY", "_TOKEN"))
    }
    if settings.timeout > 0:
        variables["SAGEMATH_MCP_EVAL_TIMEOUT"] = f"{settings.timeout:g}"
    # The switch turns the server's import check off altogether, so a list must go without it.
    if settings.imports:
        variables[_SECURITY + "ALLOWED_IMPORTS"] = ",".join(settings.imports)
        variables[_SECURITY + "ALLOWED_IMPORT_PREFIXES"] = ",".join(f"{module}." for module in settings.imports)
    elif settings.allow_imports:
        variables[_SECURITY + "ALLOW_IMPORTS"] = "1"
    return variables
