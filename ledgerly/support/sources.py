"""All that a model's reply may draw on. The writer, the model that checks and the code that checks see the same."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from ledgerly.billing.money import money
from ledgerly.help_centre.search import Passage
from ledgerly.language.sentences import tokens
from ledgerly.support.approvals import ApprovalBrief
from ledgerly.support.findings import Finding
from ledgerly.support.points import hand_overs, notes, points
from ledgerly.support.record_lines import record_lines
from ledgerly.support.replies import Replies
from ledgerly.support.turn import ToolCall, TurnContext
from ledgerly.support.visibility import may_be_quoted
from ledgerly.values import Json

SURELY_SHOWN = 5
WORTH_SHOWING = 0.002
"""A search's further passages are shown if their chance is at least this share of the best one's."""
PASSAGE_TOKENS = 3000


@dataclass(frozen=True)
class Sources:
    records: list[str]
    requests: list[str]
    """The customer's earlier requests for approval, and what became of them."""
    passages: list[Passage]
    memories: list[Json]
    """What the model's own searches found, beyond what was recalled."""
    results: list[str]
    """Of the user's tools."""
    calculations: list[tuple[str, str]]
    """Each expression with its result."""
    notes: list[str]
    hand_overs: list[str]
    points: list[str]


def sources_for(turn: TurnContext, findings: Sequence[Finding], replies: Replies) -> Sources:
    made = [call for call in turn.calls if call.succeeded]
    recalled = {memory.text for memory in turn.memories if may_be_quoted(memory)}
    found = [
        each for call in made if call.name == "search_memory" for each in json.loads(call.result or "")["memories"]
    ]
    return Sources(
        records=list(record_lines(turn, findings)),
        requests=[_what_became_of(approval) for approval in turn.approvals],
        passages=passages_shown(made),
        memories=list({memory["text"]: memory for memory in found if memory["text"] not in recalled}.values()),
        results=[f"{call.name}: {call.result}" for call in made if call.name in turn.registry.own_tools],
        calculations=[
            (call.args["expression"], json.loads(call.result or "")["result"])
            for call in made
            if call.name == "calculate"
        ],
        notes=["\n".join(replies.lines(each)) for each in notes(findings)],
        hand_overs=list(dict.fromkeys("\n".join(replies.lines(each)) for each in hand_overs(findings))),
        points=["\n".join(replies.lines(each)) for each in points(findings)],
    )


def passages_shown(calls: Sequence[ToolCall]) -> list[Passage]:
    """The best of each search in turn, until the budget is spent. They come article by article, in reading order."""
    searches = [list(_best(call)) for call in reversed(calls) if call.name == "search_policy" and call.succeeded]
    shown: dict[tuple[str, int], Passage] = {}
    room = PASSAGE_TOKENS
    for passage in (passage for rank in zip_longest(*searches) for passage in rank if passage):
        if (passage.title, passage.place) not in shown and (not shown or tokens(passage.text) <= room):
            shown[passage.title, passage.place] = passage
            room -= tokens(passage.text)
    titles = [title for title, _ in shown]
    return sorted(shown.values(), key=lambda passage: (titles.index(passage.title), passage.place))


def _best(search: ToolCall) -> Iterator[Passage]:
    found = [*map(Passage.model_validate, json.loads(search.result or "").get("passages", []))]
    return (p for rank, p in enumerate(found) if rank < SURELY_SHOWN or p.chance >= WORTH_SHOWING * found[0].chance > 0)


def _what_became_of(approval: ApprovalBrief) -> str:
    became = {"pending": "waiting for approval", "escalated": "with a colleague"}.get(approval.status, approval.status)
    if approval.verdict == "lowered":
        became += f" for only {money(approval.approved_amount or 0, approval.currency or '')}"
    return f"{approval.summary}: {became}"
