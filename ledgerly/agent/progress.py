"""What each node did, in plain words. Studio shows it as the key `progress`, and `stream` yields it."""

import json
from collections.abc import Iterator

from ledgerly.agent.state import State, Update
from ledgerly.billing.records import Evidence
from ledgerly.display import Shown
from ledgerly.language.sentences import clip
from ledgerly.memory.model import Memory
from ledgerly.support.findings import Finding
from ledgerly.support.look_ups import LOOK_UPS
from ledgerly.support.recall import Recollection
from ledgerly.support.turn import ToolCall

LINE_TOKENS = 60
RECORDS = 10
"""Of the records that a step has read, this many of the latest are listed."""


class Progress(Shown):
    """A node has finished. The notes are for whoever runs the agent, and not for the customer."""

    node: str
    notes: list[str]


def notes_on(node: str, state: State, update: Update) -> list[str]:
    """The notes on a node's update. They never quote a draft, or the objections to one."""
    return [clip(" ".join(line.split()), LINE_TOKENS) for line in _lines(node, state, update)]


def _lines(node: str, state: State, update: Update) -> Iterator[str]:
    if node == "route":
        yield from (f"Read as {request.intent}: {request.quote}" for request in update["interpretation"].requests)
    if node in ("read_memory", "route"):
        yield from _recalled(update["memory"], state.memory)
    if isinstance(calls := update.get("calls"), list):
        yield from map(_call, calls)
    if isinstance(read := update.get("evidence"), Evidence) and node != "execute":
        yield from (f"Record: {line}" for line in read.timeline()[-RECORDS:])
    if node in ("validate", "execute"):
        yield from map(_finding, update["findings"])
    if node == "draft" and "check" in update:
        yield f"Wrote draft {update['check'].drafts}, which is not shown until it has passed the check."
    if node == "evaluate" and "failure" in update:
        yield "No draft can be sent, so the reply is in the templates' words and a person takes over."
    elif node == "evaluate":
        yield "The draft was refused." if update["check"].objections else "The draft passed the check."
    elif isinstance(failure := update.get("failure"), str) and failure:
        yield f"Failed: {failure}"
    if node == "write_memory":
        yield "Queued this turn's memories."
    if node == "record" and (outcome := update["outcome"]):
        yield f"Status: {outcome.status}"
        yield from (f"Waits for approval: {approval.summary}" for approval in outcome.approvals)
    if node == "human_approval" and update["turn"].refused_answer:
        yield f"The answer was refused: {update['turn'].refused_answer}"


def _recalled(now: Recollection, before: Recollection) -> Iterator[str]:
    yield from (f"Profile, {key}: {value}" for key, value in now.profile.items() if key not in before.profile)
    known = {entry.memory.id for entry in before.recalled}
    yield from (_memory(entry.memory) for entry in now.recalled if entry.memory.id not in known)


def _memory(memory: Memory) -> str:
    text = memory.data["runbook"]["title"] if "runbook" in memory.data else memory.text
    return f"Recalled ({memory.kind}{', possibly outdated' * memory.possibly_outdated}): {text}"


def _call(call: ToolCall) -> str:
    arguments = ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in call.args.items())
    made = f"{call.name}({clip(arguments, LINE_TOKENS // 2)})"
    if call.result is None:
        return f"Will call {made}"
    return f"Called {made}" if call.name in LOOK_UPS and call.succeeded else f"Called {made}: {call.result}"


def _finding(finding: Finding) -> str:
    if finding.proposal:
        return f"Diagnosis: {finding.proposal.diagnosis}"
    about = f" ({', '.join(finding.charges)})" if finding.charges else ""
    handed_over = f". For a person: {finding.escalation}" if finding.escalation else ""
    return f"Found: {finding.kind.replace('_', ' ')}{about}{handed_over}"
