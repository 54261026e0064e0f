"""`mathgate tools`: trying an MCP server before a run depends on it."""

import asyncio
import os
import sys
from typing import Any

import click

from mathgate.errors import MathgateError, clip, missing_extra, printable
from mathgate.files import Json
from mathgate.kinds.asking import request_for
from mathgate.specs.settings import Settings, command_line_settings
from mathgate.specs.tools import ToolSettings
from mathgate.specs.validation import at, validate
from mathgate.systems.caller import Caller
from mathgate.systems.chat import Completion
from mathgate.systems.faults import Secrets
from mathgate.systems.providers import PROVIDERS, target_for
from mathgate.systems.tools.chat import chat_with_tools
from mathgate.systems.tools.loop import converse
from mathgate.systems.tools.pool import SAGE_TOOLS, Pool

_PROMPT = "Use a tool to find the integral of 1/(1+x^2) from 0 to infinity. Then give its closed form."
_SAMPLE_CALL = SAGE_TOOLS[0], '{"code": "2+3"}'


@click.group(context_settings={"show_default": True})
def command() -> None:
    """Try the MCP server that gives a model its tools."""


@command.command()
@click.option("--model", metavar="PROVIDER/NAME", help="The model to ask. Without one, only the server is tried.")
@click.option("--base-url", metavar="URL", help="The model's server.")
@click.option("--api-key-env", metavar="VARIABLE", help="The environment variable with the model's key.")
@click.option("--max-tokens", default=2048, help="0 leaves it out.")
@click.option("--reasoning-effort", default="medium", help="Empty leaves it out.")
@click.option("--mcp-command", "command", default="sagemath-mcp")
@click.option("--mcp-args", "args", help="Separated by commas.")
@click.option("--mcp-cwd", "cwd", help="The server's folder.")
@click.option(
    "--mcp-tools", "only", help="The tools to offer. Default: five of SageMath's, or all of another server's."
)
@click.option("--eval-timeout-seconds", "timeout", default=300.0)
@click.option("--allow-imports", is_flag=True, help="Let Sage code import anything.")
@click.option("--allowed-imports", "imports", help="The only modules that Sage code may import.")
@click.option("--prompt", default=_PROMPT, show_default=False, help="What the model is asked.")
@click.option("--min-tool-calls", type=click.IntRange(min=0), default=1)
def check(prompt: str, min_tool_calls: int, **flags: Any) -> None:
    """Send one prompt to a model that has the tools.

    Exits with 0 if it made enough calls, 1 if too few, and 2 for a missing key or dependency or a failed run.
    """
    own = {name: flags.pop(name) for name in list(flags) if name in ToolSettings.model_fields}
    tools = validate(ToolSettings, {**own, "required": False}, at("the command line"))
    flags["max_tokens"] = max(flags["max_tokens"], 0)
    settings = Settings(**command_line_settings({name: value or None for name, value in flags.items()}))
    if settings.api_key_env and not os.environ.get(settings.api_key_env):
        raise MathgateError(f"{settings.api_key_env} is not set. Set it to the model's key.")
    if not settings.model:
        asyncio.run(_try_server(tools))
        return
    ask = _ask if settings.model[0].partition("/")[0] in PROVIDERS else _ask_through_inspect
    reply = asyncio.run(ask(settings, tools, prompt))
    for call in reply.tool_calls:
        verb = "failed:" if call["is_error"] else "gave"
        click.echo(printable(f"{call['name']} {clip(call['arguments'], 200)} {verb} {clip(call['result'], 300)}"))
    click.echo(printable(f"Tool calls: {len(reply.tool_calls)}\nStop reason: {reply.finish}\nReply: {reply.text}"))
    if len(reply.tool_calls) < min_tool_calls:
        click.echo(f"Too few tool calls: at least {min_tool_calls} were wanted.", err=True)
        sys.exit(1)


async def _try_server(tools: ToolSettings) -> None:
    pool = Pool(tools)
    try:
        async with pool.workspace() as workspace:
            names = [tool["name"] for tool in workspace.tools]
            click.echo(printable(f"The server offers: {', '.join(names)}"))
            if _SAMPLE_CALL[0] in names:
                result = await workspace.call(*_SAMPLE_CALL)
                if result.is_error:
                    raise MathgateError(printable(f"The server could not add 2 and 3: {clip(result.text, 400)}"))
                click.echo(printable(f"2+3 gave {clip(result.text, 200)}"))
    finally:
        await pool.close()
    click.echo("Add --model to see whether a model calls them.")


async def _ask(settings: Settings, tools: ToolSettings, prompt: str) -> Completion:
    caller = Caller(concurrency=1)
    request = request_for([{"role": "user", "content": prompt}], settings, ("", prompt, 0))
    try:
        target = target_for(settings.model[0], "model", settings.model_copy(update={"retries": 2}))
        return await chat_with_tools(caller, target, request, tools)
    except MathgateError as error:
        raise MathgateError(printable(caller.secrets.redact(str(error)).replace("--mg-", "--"))) from None
    finally:
        await caller.close()


async def _ask_through_inspect(settings: Settings, tools: ToolSettings, prompt: str) -> Completion:
    """For the many providers that only Inspect knows."""
    try:
        from inspect_ai.model import ChatMessageUser, GenerateConfig, get_model

        from mathgate.cleo.dialogue import InspectDialogue
    except ImportError:
        raise missing_extra(f"The model {settings.model[0]}", "inspect") from None
    secrets, pool = Secrets(), Pool(tools)
    calls: list[Json] = []
    try:
        key = secrets.read(settings.api_key_env) if settings.api_key_env else None
        config = GenerateConfig(
            max_tokens=settings.max_tokens, reasoning_effort=settings.reasoning_effort, max_retries=2
        )
        async with get_model(
            settings.model[0], base_url=next(iter(settings.base_url), None), api_key=key, memoize=False
        ) as model:
            dialogue = InspectDialogue(model, [ChatMessageUser(content=prompt)], config)
            await converse(dialogue, pool, calls)
    except Exception as error:  # each of Inspect's providers has errors of its own
        raise MathgateError(printable(f"{settings.model[0]}: {clip(secrets.redact(str(error)), 400)}")) from None
    finally:
        await pool.close()
    return Completion(dialogue.output.completion, dialogue.output.stop_reason, tool_calls=calls)
