"""What a person is told when they take over a ticket, and where a turn leaves its ticket."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from ledgerly.language.sentences import clip
from ledgerly.memory.working import Line
from ledgerly.support.approvals import UNVERIFIED, Approvals
from ledgerly.support.handlers.help_centre import passages_for
from ledgerly.support.look_ups import LOOK_UPS
from ledgerly.support.requests import RequestOutcome
from ledgerly.support.ticket_search import TicketFilter
from ledgerly.support.tickets import Message, Outcome, Tickets
from ledgerly.support.turn import TurnContext

_ENDED = {
    "answered": "answered",
    "needs_info": "waits for the customer",
    "awaiting_approval": "waits for approval",
    "escalated": "open",
}
EARLIER_LINES = 20
_EARLIER = "Earlier - "
_LATEST = "\nThe customer's latest message: "


def summary(
    causes: Sequence[str],
    requests: Sequence[RequestOutcome],
    said: Sequence[Message],
    last_answer: Line | None,
    turn: TurnContext,
) -> str:
    """Why the ticket needs a person: what was asked, checked and left to do, then the conversation and the customer."""
    ours = [last_answer] if last_answer else []
    numbered = list(enumerate(requests, 1))
    left = [f"request {number}" for number, request in numbered if request.status == "escalated"]
    return "\n".join(
        [
            f"Why: {'; '.join(dict.fromkeys(causes))}",
            *(f"Asked ({n}, {_ENDED[r.status]}): {clip(' '.join(r.quote.split()), 75)}" for n, r in numbered),
            f"Checked: {'; '.join(_checked(turn)) or 'nothing'}",
            f"Left to do: {'deal with ' + ' and '.join(left) if left else 'see to the cause above'}, and write back",
            *(f"Customer: {clip(each.text, 150)}" for each in [*said[:1], *said[1:][-3:]]),
            *(f"{line.speaker.capitalize()}: {clip(line.text, 150)}" for line in ours),
            *(f"Rule: {rule}" for rule in turn.working.pinned),
            *(f"Memory: {clip(memory.text, 60)}" for memory in turn.memories[:3]),
            *(f"{key.replace('_', ' ').capitalize()}: {value}" for key, value in turn.profile.items()),
        ]
    )


def _checked(turn: TurnContext) -> Iterator[str]:
    if records := [name for tool in turn.look_ups for name in LOOK_UPS[tool].gives]:
        yield f"billing ({', '.join(records)})"
    searches = [found for request in turn.requests if (found := passages_for(request, turn)) is not None]
    if titles := dict.fromkeys(f'"{each.title}"' for found in searches for each in found[:2]):
        yield f"the help centre (closest: {', '.join(titles)})"
    elif searches:
        yield "the help centre, which is empty"
    yield from (tool for tool in turn.registry.own_tools if turn.called(tool))


def _still_open(earlier: str, summary: str) -> list[str]:
    """The causes and open requests of the earlier summary, which the new summary carries over."""
    lines = (line for line in earlier.splitlines() if line not in summary.splitlines())
    kept = [line for line in lines if line.startswith(("Why: ", _EARLIER)) or ", open): " in line[:20]]
    return [_EARLIER + line.removeprefix(_EARLIER) for line in kept[:EARLIER_LINES]]


def update_tickets(outcome: Outcome, message: Message, now: datetime, tickets: Tickets, approvals: Approvals) -> None:
    """Set the ticket's status, and close those that followed an approval which is now decided.

    A ticket that has gone to a person stays with them.
    """
    waiting = TicketFilter(customer_id=outcome.customer_id, waits=True)
    if followers := tickets.page_of(waiting, newest_first=False, offset=0, limit=None):
        pending = {approval.subject: approval.id for approval in approvals.pending(outcome.customer_id)}
        for other in (other for other in followers if not set(other.waiting_on) <= set(pending.values())):
            # A request that has been replaced lives on in the one that took its place.
            alive = (each for each in map(approvals.get, other.waiting_on) if each.status in ("pending", "replaced"))
            left = [pending[each.subject] for each in alive if each.subject in pending]
            status = "escalated" if other.escalation else "awaiting_approval" if left else "answered"
            tickets.change(other.id, status=status, waiting_on=left)
    before = tickets.get(outcome.ticket_id)
    escalation = before and before.escalation
    if outcome.escalation:
        escalation = "\n".join([outcome.escalation, *_still_open(escalation or "", outcome.escalation)])
    if escalation and (said := clip(message.text, 150)) not in escalation:
        escalation = f"{escalation.partition(_LATEST)[0]}{_LATEST}{said}"  # it may be "actually, don't cancel"
        escalation += f" ({UNVERIFIED})" * message.unverified
    tickets.change(
        outcome.ticket_id,
        status="escalated" if escalation else outcome.status,
        active_at=max(now, message.at),
        escalation=escalation,
        waiting_on=[approval.id for approval in outcome.approvals],
    )
