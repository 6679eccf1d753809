"""A customer's past, as their page tells it: the tickets that mattered, and the graph as it was on a day."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from ledgerly import Ledgerly, Memory
from ledgerly.errors import BillingError
from ledgerly.memory.model import Link
from ledgerly.support.intents import BUILT_IN

NOTABLE = 0.6
"""The importance of a duplicate, a cancellation and anything worse, in `memory.yaml`."""
_TOPICS = [BUILT_IN[intent].topic for intent in ("duplicate_charge", "refund_request", "failed_payment")]


class Incident(NamedTuple):
    at: datetime
    what: str
    ticket_id: str | None
    notes: list[str]
    """What came of it, with the amounts and dates. If nothing is noted, it is what the customer said."""


def incidents_in(memories: Sequence[Memory], then: datetime) -> list[Incident]:
    """The notable tickets, newest first, including those whose memories have faded."""
    by_ticket: dict[str, list[Memory]] = defaultdict(list)
    for each in (each for each in memories if each.kind == "episodic" and each.status in ("current", "faded")):
        by_ticket[each.ticket_id or each.id] += filter(None, [each.still_true(then)])
    return [_incident(episodes) for episodes in by_ticket.values() if any(map(_is_notable, episodes))][::-1]


def links_as_of(app: Ledgerly, customer_id: str, then: datetime | None) -> list[Link]:
    """The memory graph's links at a past time. A link has no date, so its billing record's date is used."""
    later, billing = set[str](), app.billing
    with suppress(BillingError):
        for listed in (billing.charges, billing.invoices, billing.refunds, billing.migrations) if then else ():
            later |= {record.id for record in listed(customer_id) if then and record.created_at > then}
    return [link for link in app.memory.links(customer_id) if later.isdisjoint(e.partition(":")[2] for e in link[::2])]


def _is_notable(episode: Memory) -> bool:
    weighty = episode.importance >= NOTABLE and episode.speaker != "staff"
    return weighty or "decision" in episode.data or episode.data.get("topic") in _TOPICS


def _incident(episodes: list[Memory]) -> Incident:
    names = [each.data["topic"] for each in episodes if "topic" in each.data]
    names += [tag for each in episodes for tag in each.data.get("own_tags", [])]
    notes = [each.text for each in episodes if each.source == "agent"] or [episodes[0].text]
    return Incident(episodes[0].valid_from, next(iter(names), "a decision"), episodes[0].ticket_id, notes)
