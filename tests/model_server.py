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


def prompt(request):
    return request["messages"][0]["content"]


def from_the_evidence(request):
    """A draft made of the prompt's notes and points, or else of its first passage."""

    def listed(heading):
        section = prompt(request).partition(heading)[2].partition("\n\n")[0]
        return [json.loads(line.partition(" ")[2]) for line in section.splitlines()[1:]]

    said = [*listed("Notes that code"), *listed("Passed to a"), *listed("Points that have")] or listed(
        "From the help article"
    )[:1]
    return "\n".join(said) or "Thank you."


def review(*unsupported, **fields):
    """The model's check of a draft. Unless told otherwise, it approves anything."""

    def answer(request):
        approving = {"point": True, "request": "answered", "amount": "as_a_fact"}
        asked = request["response_format"]["json_schema"]["schema"]["properties"]
        numbered = {name: approving[kind] for name in asked if (kind := name.partition("_")[0]) in approving}
        held, draft = "the_held_offer is" in prompt(request), request["messages"][-1]["content"].rpartition("[")[2]
        numbered |= {"yes_asks_for": "the_held_offer"} if held and "yes" in draft else {}
        statements = [{"says": says, "supported": False} for says in unsupported]
        return json.dumps({"statements": statements, "asks_for_secrets": False} | numbered | fields)

    return answer


def stage_of(request):
    schema = request.get("response_format", {}).get("json_schema", {}).get("name")
    tools = [tool["function"]["name"] for tool in request.get("tools", [])]
    if schema:
        return {"Interpretation": "route", "Extraction": "extract", "Review": "review"}[schema]
    if tools == ["LookUpInvoice"]:
        return "trial"
    return "act" if "issue_refund" in tools else "draft" if len(request.get("messages", [])) > 1 else "summarise"


class ModelServer(LocalServer):
    """`script[stage]` lists the answers for a stage, and the last one repeats.

    An answer is text, a message, an HTTP status, raw bytes, HANG, or a function from the request to one of those.
    A message may hold its `finish_reason`. Each of the `rules` is given every request, and returns why it is refused.
    """

    def __init__(self):
        self.script = {
            "route": [routed("duplicate_charge")],
            "act": [calls(("issue_refund", {"charge_id": "ch_dup_b"})), "done"],
            "draft": [from_the_evidence],
            "review": [review()],
            "trial": [calls(("LookUpInvoice", {"id": "INV-7"}))],
            "extract": ['{"facts": []}'],
            "summarise": ["They wrote about billing."],
        }
        self.requests = defaultdict(list)
        self.rules = []
        self.headers = {"retry-after-ms": "1"}
        super().__init__(self._handler(), "/v1")

    def _answer(self, request):
        stage = stage_of(request)
        self.requests[stage].append(request)
        if broken := next(filter(None, (rule(request) for rule in self.rules)), None):
            return 400, json.dumps({"error": {"message": broken}}).encode()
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
        finish_reason = message.pop("finish_reason", "stop")
        completion = {
            "id": "c",
            "object": "chat.completion",
            "created": 0,
            "model": request["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
        }
        return 200, json.dumps(completion).encode()

    def _handler(self):
        answer, server = self._answer, self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                if response := answer(json.loads(self.rfile.read(int(self.headers["Content-Length"])))):
                    self.send_response(response[0])
                    self.send_header("Content-Type", "application/json")
                    self.send_header("Content-Length", str(len(response[1])))
                    for header in server.headers.items():
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(response[1])

            def log_message(self, *_):
                pass

        return Handler
