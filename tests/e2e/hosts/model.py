"""A scripted model on loopback. It speaks Anthropic Messages, OpenAI Responses and Chat
Completions, and Gemini's generateContent; makes one tool call a turn; and keeps what it is told."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def anthropic(call, serial):
    block = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "done"}
    if call:
        block = {"type": "tool_use", "id": f"call_{serial}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "model": "mock"}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(call, serial):
    text = {"type": "output_text", "text": "done", "annotations": []}
    item = {"type": "message", "role": "assistant", "content": [text]}
    if call:
        item = {"call_id": f"call_{serial}", "name": call[0], "status": "completed"}
        if isinstance(call[1], str):
            item.update(type="custom_tool_call", input=call[1])
        else:
            item.update(type="function_call", arguments=json.dumps(call[1]))
    item["id"] = f"item_{serial}"
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    response = {"id": f"resp_{serial}", "object": "response", "model": "mock", "usage": usage}
    return [
        {"type": "response.created", "response": {**response, "output": []}},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {
            "type": "response.completed",
            "response": {**response, "status": "completed", "output": [item]},
        },
    ]


def chat(call, serial):
    delta = {"role": "assistant", "content": None if call else "done"}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        delta["tool_calls"] = [
            {"index": 0, "id": f"call_{serial}", "type": "function", "function": function}
        ]
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if call else "stop"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    chunk = {"id": f"chat_{serial}", "object": "chat.completion.chunk", "created": 1}
    return [{**chunk, "model": "mock", "choices": [choice], "usage": usage}, "[DONE]"]


def gemini(call, _serial):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "done"}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": {"totalTokenCount": 2}}]


PROTOCOLS = {
    "/messages": anthropic,
    "/responses": responses,
    "/chat/completions": chat,
    ":streamGenerateContent": gemini,
}


def last_result(turns):
    """What the latest tool call returned, in any of the four protocols."""
    for turn in reversed(turns):
        parts = turn.get("content") or turn.get("parts")
        for part in [turn, *(parts if isinstance(parts, list) else [])]:
            kind = part.get("type", "")
            is_result = kind == "tool_result" or kind.endswith("_output")
            if is_result or part.get("role") == "tool" or "functionResponse" in part:
                return json.dumps(part)
    return None


def frame(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests += 1
        path = self.path.partition("?")[0]
        protocol = next((speak for end, speak in PROTOCOLS.items() if path.endswith(end)), None)
        if not protocol:
            self.send_error(404)
            return
        events = protocol(self.server.next_call(body), len(self.server.told))
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(map(frame, events)).encode())

    def log_message(self, *_):
        pass


class Model(ThreadingHTTPServer):
    """`calls` are (tool, arguments) pairs. Afterwards `told` has the result of each."""

    def __init__(self, calls):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls, self.told, self.requests = calls, [], 0
        self.last_request = ""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def next_call(self, body):
        turns = body.get("messages") or body.get("input") or body.get("contents")
        # A request without tools is for a title or a summary.
        if not body.get("tools") and not any(turn.get("tools") for turn in turns):
            return None
        self.last_request = json.dumps(turns)
        result = last_result(turns)
        if result and len(self.told) < len(self.calls):
            self.told.append(result)
        return self.calls[len(self.told)] if len(self.told) < len(self.calls) else None
