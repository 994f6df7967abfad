"""Runs an MCP client against a scripted stand-in for its model, on loopback.

    stand_in_model.py PORT RECORD TITLE ARGUMENTS CLIENT...

The stand-in calls `list_windows`, then `click_mouse` with the JSON `ARGUMENTS` on the window called
`TITLE`, and writes the request that brings the result to the file `RECORD`. Like OpenAI's models,
it fills the other parameters that the client shows it with empty values.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

Json = dict[str, Any]

EMPTY: Json = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": []}


@dataclass
class Call:
    id: str
    name: str
    namespace: str | None
    arguments: Json


def declared_tools(
    value: object, namespace: str | None = None
) -> Iterator[tuple[Json, str | None]]:
    """Each tool in a request's `tools`, which some APIs group, with the name of its group."""
    if isinstance(value, list):
        for item in value:
            yield from declared_tools(item, namespace)
    elif isinstance(value, dict):
        group = value.get("tools") or value.get("functionDeclarations")
        if group:
            yield from declared_tools(group, value.get("name"))
        else:
            yield value, namespace


def padded(schema: Json) -> Json:
    """An empty value for each parameter that allows one. Gemini CLI and Pi enforce the schema."""
    return {
        name: padded(one) if one["type"] == "object" else EMPTY[one["type"]]
        for name, one in schema.get("properties", {}).items()
        if "enum" not in one and one.get("minimum", 0) <= 0
    }


class Script:
    def __init__(self, record: Path, title: str, click: Json) -> None:
        self.record, self.title, self.click = record, title, click
        self.pending = ["list_windows", "click_mouse"]
        self.has_searched = False

    def next_call(self, body: str) -> Call | None:
        """The call to answer with, or None for a plain answer."""
        tools = list(declared_tools(json.loads(body).get("tools")))
        names = [tool.get("name", "") for tool, _ in tools]
        if not any(name.endswith("click_mouse") for name in names):
            # Claude Code shows a server's tools only once the model has searched for them.
            if "ToolSearch" in names and not self.has_searched:
                self.has_searched = True
                wanted = ",".join(f"mcp__controlfreak__{name}" for name in self.pending)
                return Call("call_search", "ToolSearch", None, {"query": f"select:{wanted}"})
            # Clients also ask for other things, such as a title for the conversation.
            return None
        self.record.write_text(body)
        if not self.pending:
            return None
        name = self.pending.pop(0)
        tool, namespace = next(it for it in tools if it[0].get("name", "").endswith(name))
        schema = tool.get("input_schema") or tool.get("parameters") or tool["parametersJsonSchema"]
        arguments = padded(schema)
        if name == "click_mouse":
            arguments |= self.click | {"target_ref": self.window_id(body)}
        return Call(f"call_{name}", tool["name"], namespace, arguments)

    def window_id(self, body: str) -> str:
        # Each client wraps and escapes a result in its own way.
        pattern = rf'"id":"([^"]+)"[^{{}}]*"title":"{re.escape(self.title)}"'
        found = re.search(pattern, body.replace("\\", ""))
        return found[1] if found else "not listed"


def anthropic_events(call: Call | None) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": call.id, "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"type": "message", "role": "assistant", "model": "stand-in", "content": []}
    message_id = f"msg_{call.id if call else 'done'}"
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": {**message, "id": message_id, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_events(call: Call | None) -> list[Json]:
    content = [{"type": "output_text", "text": "Done."}]
    item: Json = {"type": "message", "role": "assistant", "content": content}
    if call:
        item = {"type": "function_call", "call_id": call.id, "name": call.name}
        item |= {"namespace": call.namespace, "arguments": json.dumps(call.arguments)}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "response"}},
    ]


def gemini_events(call: Call | None) -> list[Json]:
    part: Json = {"text": "Done."}
    if call:
        part = {"functionCall": {"name": call.name, "args": call.arguments}}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


EVENTS_BY_PATH = {
    "/messages": anthropic_events,
    "/responses": openai_events,
    ":streamGenerateContent": gemini_events,
}


def handler_for(script: Script) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            path = self.path.partition("?")[0]
            events = next((it for end, it in EVENTS_BY_PATH.items() if path.endswith(end)), None)
            if events is None:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in events(script.next_call(body)):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    return Handler


def main() -> int:
    port, record, title, click, *client = sys.argv[1:]
    script = Script(Path(record), title, json.loads(click))
    with ThreadingHTTPServer(("127.0.0.1", int(port)), handler_for(script)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        return subprocess.call(client, stdin=subprocess.DEVNULL, timeout=300)


if __name__ == "__main__":
    sys.exit(main())
