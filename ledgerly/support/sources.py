"""All that a model's reply may draw on. The writer, the model that checks and the code that checks see the same."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from ledgerly.billing.money import money
from ledgerly.help_centre.search import Passage
from ledgerly.language.sentences import clip
from ledgerly.support.approvals import ApprovalBrief
from ledgerly.support.findings import Finding
from ledgerly.support.look_ups import LOOK_UPS
from ledgerly.support.points import hand_overs, held_offer, notes, points
from ledgerly.support.record_lines import record_lines
from ledgerly.support.replies import Replies
from ledgerly.support.turn import ToolCall, TurnContext
from ledgerly.support.visibility import may_be_quoted
from ledgerly.values import Json

SURELY_SHOWN = 5
"""The model sees this many of a search's best passages, however unlikely they are."""
WORTH_SHOWING = 0.002
"""A search's further passages are shown if their chance is at least this share of the best one's."""
PASSAGE_TOKENS = 600
"""The limit for one passage. Only a long table or list comes near it."""
_OURS = (*LOOK_UPS, "search_policy", "search_memory", "save_memory", "pin_memory", "calculate", "escalate")


@dataclass(frozen=True)
class Sources:
    records: list[str]
    requests: list[str]
    """The customer's earlier requests for approval, and what became of them."""
    passages: list[Passage]
    memories: list[Json]
    """What the model's own searches found, beyond what was recalled."""
    results: list[str]
    """What the user's own tools returned."""
    calculations: list[tuple[str, str]]
    """Each expression with its result."""
    notes: list[str]
    hand_overs: list[str]
    points: list[str]
    offer: str
    """What code would take a yes to agree to, if anything."""


def sources_for(turn: TurnContext, findings: Sequence[Finding], replies: Replies) -> Sources:
    made = [call for call in turn.calls if call.succeeded]
    recalled = {memory.text for memory in turn.memories if may_be_quoted(memory)}
    found = [memory for call in made if call.name == "search_memory" for memory in their_memories(call)]
    return Sources(
        records=list(record_lines(turn, findings)),
        requests=[_what_became_of(approval) for approval in turn.approvals],
        passages=passages_shown(turn),
        memories=list({memory["text"]: memory for memory in found if memory["text"] not in recalled}.values()),
        results=[f"{call.name}: {call.result}" for call in made if call.name not in (*_OURS, *turn.registry.actions)],
        calculations=[
            (call.args["expression"], json.loads(call.result or "")["result"])
            for call in made
            if call.name == "calculate"
        ],
        notes=["\n".join(replies.lines(each)) for each in notes(findings)],
        hand_overs=list(dict.fromkeys("\n".join(replies.lines(each)) for each in hand_overs(findings))),
        points=["\n".join(replies.lines(each)) for each in points(findings)],
        offer=" ".join(replies.lines(held)) if (held := held_offer(findings)) else "",
    )


def passages_shown(turn: TurnContext) -> list[Passage]:
    """The passages of every search, by article and in reading order. A short help centre is shown whole."""
    found = [passage for search in turn.called("search_policy") for passage in best_passages(search)]
    rest = [each.replace(text=turn.policy.filled_in(each.text)) for each in (turn.short_help_centre() if found else ())]
    shown = {(passage.title, passage.place): passage for passage in (*found, *rest)}
    titles = [title for title, _ in shown]
    return sorted(shown.values(), key=lambda passage: (titles.index(passage.title), passage.place))


def best_passages(search: ToolCall) -> list[Passage]:
    found = [*map(Passage.model_validate, json.loads(search.result or "").get("passages", []))]
    best = found[:SURELY_SHOWN] + [p for p in found[SURELY_SHOWN:] if p.chance >= WORTH_SHOWING * found[0].chance > 0]
    return [passage.replace(text=clip(passage.text, PASSAGE_TOKENS)) for passage in best]


def their_memories(search: ToolCall) -> list[Json]:
    """The customer's own memories in a search's result, without the shared ones."""
    return [memory for memory in json.loads(search.result or "")["memories"] if not memory.get("shared")]


def _what_became_of(approval: ApprovalBrief) -> str:
    became = {"pending": "waiting for approval", "escalated": "with a colleague"}.get(approval.status, approval.status)
    if approval.verdict == "lowered":
        became += f" for only {money(approval.approved_amount or 0, approval.currency or '')}"
    return f"{approval.summary}: {became}"
