"""An OpenAI-compatible server on loopback that answers from a script."""

import json
from collections import defaultdict
from http.server import BaseHTTPRequestHandler

from tests.local_server import LocalServer

HANG = object()


def calls(*named):
    """A turn of tool calls, each a name or a name with its arguments."""
    pairs = [(call, {}) if isinstance(call, str) else call for call in named]
    functions = [
        {"name": name, "arguments": args if isinstance(args, str) else json.dumps(args)} for name, args in pairs
    ]
    return {"tool_calls": [{"id": "same-id", "type": "function", "function": function} for function in functions]}


def routed(*intents):
    return json.dumps({"requests": [{"intent": intent, "quote": ""} for intent in intents]})


class ModelServer(LocalServer):
    """`script[stage]` lists the answers for a stage, and the last one repeats.

    An answer is text, a message, an HTTP status, raw bytes, HANG, or a function from the request to one of those.
    """

    def __init__(self):
        self.script = {
            "route": [routed("duplicate_charge")],
            "act": [
                calls("list_charges", "list_invoices"),
                calls(("issue_refund", {"charge_id": "ch_dup_b"})),
                "done",
            ],
            "draft": ["Thank you for writing to us."],
            "extract": ['{"facts": []}'],
            "summarise": ["They wrote about billing."],
        }
        self.requests = defaultdict(list)
        super().__init__(self._handler(), "/v1")

    def _answer(self, request):
        schema = request.get("response_format", {}).get("json_schema", {}).get("name")
        unstructured = "act" if "tools" in request else "draft" if len(request["messages"]) > 1 else "summarise"
        stage = {"Interpretation": "route", "Extraction": "extract"}.get(schema, unstructured)
        self.requests[stage].append(request)
        answers = self.script[stage]
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        answer = answer(request) if callable(answer) else answer
        if answer is HANG:
            self._closing.wait(30)
            return None
        if isinstance(answer, int):
            return answer, b'{"error": {"message": "scripted failure"}}'
        if isinstance(answer, bytes):
            return 200, answer
        message = {"role": "assistant", "content": None} | ({"content": answer} if isinstance(answer, str) else answer)
        completion = {
            "id": "c",
            "object": "chat.completion",
            "created": 0,
            "model": request["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
        }
        return 200, json.dumps(completion).encode()

    def _handler(self):
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                if response := answer(json.loads(self.rfile.read(int(self.headers["Content-Length"])))):
                    self.send_response(response[0])
                    self.send_header("Content-Type", "application/json")
                    self.send_header("Content-Length", str(len(response[1])))
                    self.send_header("retry-after-ms", "1")
                    self.end_headers()
                    self.wfile.write(response[1])

            def log_message(self, *_):
                pass

        return Handler
