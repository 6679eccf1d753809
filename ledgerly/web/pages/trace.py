"""What the agent did in a turn, in plain words."""

import json
from collections.abc import Iterator

from ledgerly import Outcome
from ledgerly.support.look_ups import LOOK_UPS
from ledgerly.support.turn import ToolCall

SIGNALS = {
    "vector": "Alike in meaning",
    "keywords": "Shares words",
    "identifier": "Has the same id",
    "neighbours": "Stands beside a match",
    "ticket": "Its ticket matches",
    "theme": "Like the best matches",
    "speaker": "By the person asked about",
    "date": "From the time asked about",
    "substance": "Says something new",
}
_TOLD = {
    "search_memory": "Searched memory for “{query}”.",
    "save_memory": "Saved as a guess: “{fact}”.",
    "pin_memory": "Pinned the rule “{quote}”.",
    "calculate": "Worked out {expression}.",
    "escalate": "Asked for a person: {summary}",
}


def steps_in(outcome: Outcome) -> Iterator[str]:
    intents = dict.fromkeys(request.intent for request in outcome.requests) or [outcome.intent]
    read_as = ("a question" if intent == "faq" else intent.replace("_", " ") for intent in intents)
    yield f"Read the message as: {', '.join(read_as)}."
    made = [call for call in outcome.tool_calls if call.succeeded]
    if records := dict.fromkeys(name for call in made if call.name in LOOK_UPS for name in LOOK_UPS[call.name].gives):
        yield f"Looked up in billing: {', '.join(records)}."
    actions = {approval.action for approval in outcome.approvals}
    yield from dict.fromkeys(_told(call) for call in outcome.tool_calls if call.name not in (*LOOK_UPS, *actions))
    for approval in outcome.approvals:
        yield f"Found that {approval.diagnosis.removesuffix('.')}." if approval.currency else approval.diagnosis
    if outcome.escalation:
        yield f"Handed over, because {outcome.escalation.splitlines()[0].removeprefix('Why: ').removesuffix('.')}."


def _told(call: ToolCall) -> str:
    what = call.name.replace("_", " ")
    if not call.succeeded:
        return f"Tried to {what}, which failed."
    if call.name == "search_policy":
        best = [passage["title"] for passage in json.loads(call.result or "{}").get("passages", [])[:1]]
        return f"Searched the help centre. The closest was “{best[0]}”." if best else "Searched the help centre."
    return _TOLD[call.name].format(**call.args) if call.name in _TOLD else f"Used the tool “{what}”."
