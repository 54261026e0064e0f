"""A small MCP server on stdio, written from the protocol. It logs each start and call to the file that is its argument.

The code `set N` and `get` use a variable; `hang`, `die` and `2 +* 3` go wrong. With `--plain` it has no workspaces.
With `--rich` it has dots in names, definitions in schemas and resources in results.
"""

import json
import os
import subprocess
import sys
import time

PLAIN = "--plain" in sys.argv
PROPERTIES = {"code": {"type": "string"}, **({} if PLAIN else {"session": {"type": "string", "default": "default"}})}
NAMES = ["calculate", "plot"] if PLAIN else ["evaluate_sage", "calculate_expression", "plot_expression"]
DEFINED = {}
if "--rich" in sys.argv:
    NAMES = ["maths.run", "maths_run"]
    PROPERTIES["at"] = {"$ref": "#/$defs/Point", "description": "Where."}
    DEFINED = {"$defs": {"Point": {"type": "object", "properties": {"next": {"$ref": "#/$defs/Point"}}}}}
variables = {}


def log(**facts):
    with open(sys.argv[1], "a", encoding="utf-8") as file:
        file.write(json.dumps({"pid": os.getpid(), **facts}) + "\n")


def call(name, arguments):
    log(name=name, **arguments)
    code, session = arguments.get("code", ""), arguments.get("session")
    if code in ("hang", "die"):
        # Like Sage's workers, this one leaves the server's process group.
        worker = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(300)"], start_new_session=True)
        log(pid=worker.pid)
        time.sleep(300) if code == "hang" else os._exit(3)
    if code.startswith("set "):
        variables[session] = code[4:]
    text = "invalid syntax (<unknown>, line 1)" if "+*" in code else variables.get(session, "unset")
    if DEFINED:
        return {"content": [{"type": "resource", "resource": {"uri": "file:///result", "text": f"from {name}"}}]}
    return {"content": [{"type": "text", "text": text}], "isError": "+*" in code}


def answer(method, params):
    if method == "initialize":
        return {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "small", "version": "1"},
        }
    if method == "tools/list":
        at = int(params.get("cursor", 0))
        schema = {"type": "object", "properties": PROPERTIES, "required": ["code"], **DEFINED}
        tool = {"name": NAMES[at], "inputSchema": schema}
        return {"tools": [tool], **({"nextCursor": str(at + 1)} if NAMES[at + 1 :] else {})}
    return call(params["name"], params.get("arguments", {})) if method == "tools/call" else {}


if __name__ == "__main__":
    log(env=dict(os.environ), cwd=os.getcwd())
    for line in sys.stdin:
        if "id" in (request := json.loads(line)):
            result = answer(request["method"], request.get("params") or {})
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
