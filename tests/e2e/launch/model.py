"""A scripted model on loopback. It speaks chat completions, and with one call a turn, the
protocols of the hosts' model.

A turn is a list of (tool, arguments) calls, made at once. The reply to a request is the turn after
those that it already holds; past the end, the text "done".
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from e2e.hosts.model import PROTOCOLS, frame

MODEL = "scripted-model"
HANG_UP = 0


def deltas(turn, number):
    if not turn:
        return [({"role": "assistant", "content": "done"}, None), ({}, "stop")]
    calls = [
        {
            "index": index,
            "id": f"call_{number}_{index}",
            "type": "function",
            "function": {"name": tool, "arguments": json.dumps(arguments)},
        }
        for index, (tool, arguments) in enumerate(turn)
    ]
    return [({"role": "assistant", "tool_calls": calls}, None), ({}, "tool_calls")]


def tool_results(body):
    """What the tools told the model, in order."""
    results = []
    for turn in body.get("messages") or body["input"]:
        parts = turn.get("content")
        for part in [turn, *(parts if isinstance(parts, list) else [])]:
            kind = part.get("type", "")
            if part.get("role") == "tool" or kind == "tool_result" or kind.endswith("_output"):
                told = part.get("content", part.get("output"))
                is_text = isinstance(told, str)
                results.append(told if is_text else "".join(bit.get("text", "") for bit in told))
    return results


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, kind, text):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def do_GET(self):
        self.reply(
            200, "application/json", json.dumps({"data": [{"id": "text-embedding"}, {"id": MODEL}]})
        )

    def do_POST(self):
        model = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        model.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
        model.asked.release()
        model.may_answer.wait()
        if model.broken or model.errors:
            status = 400 if model.broken else model.errors.pop(0)
            if status != HANG_UP:
                self.reply(status, "application/json", '{"error": {"message": "scripted failure"}}')
        elif self.path.endswith("/chat/completions"):
            self.chat(body)
        else:
            number = len(tool_results(body))
            call = model.turns[number][0] if number < len(model.turns) else None
            speak = PROTOCOLS[f"/{self.path.partition('?')[0].rpartition('/')[2]}"]
            events = speak(call, len(model.requests))
            self.reply(200, "text/event-stream", "".join(map(frame, events)))

    def chat(self, body):
        model = self.server
        number = sum(message["role"] == "assistant" for message in body["messages"])
        turn = model.turns[number] if number < len(model.turns) else None
        chunks = [
            {
                "id": "x",
                "model": MODEL,
                "choices": [{"index": 0, "delta": delta, "finish_reason": end}],
            }
            for delta, end in deltas(turn, number)
        ]
        events = [*map(json.dumps, chunks), "[DONE]"]
        self.reply(200, "text/event-stream", "".join(f"data: {event}\n\n" for event in events))


class Model(ThreadingHTTPServer):
    def __init__(self, port, address="127.0.0.1", tls=None):
        super().__init__((address, port), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.errors = []  # the statuses of the next replies
        self.turns = []
        self.requests = []
        self.broken = False
        self.asked = threading.Semaphore(0)
        self.may_answer = threading.Event()
        self.may_answer.set()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def handle_error(self, request, client_address):
        """A run that is stopped hangs up before its answer."""

    def close(self):
        self.may_answer.set()
        self.shutdown()
        self.server_close()

    def tools(self):
        return sorted(tool["function"]["name"] for tool in self.requests[-1].body["tools"])

    def results(self):
        return tool_results(self.requests[-1].body)
