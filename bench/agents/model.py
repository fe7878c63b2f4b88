"""A scripted model on loopback that speaks the APIs of Anthropic, OpenAI (Responses) and Gemini.

A conversation whose prompt holds "script:NAME" is answered with that script's
tool calls, one a turn. What the agent sends back is kept under each call's label.
"""

import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass
class Call:
    label: str
    tool: str
    arguments: Json
    namespace: str | None = None  # Codex groups an MCP server's tools


def text_of(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return str(content)


class Model(ThreadingHTTPServer):
    def __init__(self, scripts: dict[str, list[Call]]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.scripts = scripts
        self.results: dict[str, str] = {}
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_call(self, request: Json) -> Call | None:
        """Record the request's tool results, and pick the first call that has none."""
        name = ""
        for message in request.get("messages") or request.get("input") or request.get("contents") or []:
            if message.get("type") == "function_call_output":
                self.results.setdefault(message["call_id"], text_of(message["output"]))
            if message.get("role") != "user":
                continue
            content = message.get("content") or message.get("parts") or []
            name = [name, *re.findall(r"script:(\w+)", text_of(content))][-1]
            for part in content if isinstance(content, list) else []:
                if part.get("type") == "tool_result":
                    self.results.setdefault(part["tool_use_id"], text_of(part.get("content", "")))
                if answer := part.get("functionResponse"):
                    label = answer["id"].rsplit("__", 1)[-1]  # Gemini CLI puts the tool's name first
                    self.results.setdefault(label, "".join(map(str, answer["response"].values())))
        calls = self.scripts.get(name, []) if request.get("tools") else []
        return next((call for call in calls if call.label not in self.results), None)


def messages_events(call: Call | None) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta: Json = {"type": "text_delta", "text": "done"}
    if call:
        block = {"type": "tool_use", "id": call.label, "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call.label if call else 'end'}", "type": "message", "role": "assistant", "model": "scripted", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses_events(call: Call | None) -> list[Json]:
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    if call:
        item = {"type": "function_call", "call_id": call.label, "name": call.tool, "namespace": call.namespace, "arguments": json.dumps(call.arguments)}
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r"}},
    ]


def gemini_events(call: Call | None) -> list[Json]:
    part: Json = {"functionCall": {"id": call.label, "name": call.tool, "args": call.arguments}} if call else {"text": "done"}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        method = re.split("[/:]", self.path.split("?")[0])[-1]
        render = {"messages": messages_events, "responses": responses_events, "streamGenerateContent": gemini_events}.get(method)
        if not render:
            self.send_error(404)
            return
        events = render(self.server.next_call(request))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass
