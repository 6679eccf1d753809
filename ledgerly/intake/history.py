"""Puts past messages into memory at their own dates, and acts on none of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice

from ledgerly.app import Ledgerly
from ledgerly.intake.conversations import Conversations
from ledgerly.intake.messages import Said
from ledgerly.values import Json

BATCH = 500
"""Messages held at a time. Each customer's share of a batch is one transaction."""


def remember_history(app: Ledgerly, messages: Iterable[tuple[str, Said]]) -> Counter[str]:
    """Takes each message with its customer's id, and counts what became of them."""
    tally, messages = Counter[str](), iter(messages)
    conversations = Conversations(app._context)
    while batch := list(islice(messages, BATCH)):
        by_customer = defaultdict(list)
        for customer_id, said in batch:
            by_customer[customer_id].append(said)
        for customer_id, theirs in by_customer.items():
            allowed = _not_erased(app, customer_id, theirs)
            tally += _remember(app, customer_id, allowed) + Counter(erased_since=len(theirs) - len(allowed))
            conversations.read(customer_id, allowed)
    return tally


def _not_erased(app: Ledgerly, customer_id: str, messages: list[Said]) -> list[Said]:
    """An export does not undo an erasure. A message without a date may be from before it."""
    erased_at = max((receipt.requested_at for receipt in app.erasures(customer_id)), default=None)
    erased = app._context.erased.among(customer_id, [said.id for said in messages])
    return [s for s in messages if not erased_at or (s.at and s.at > erased_at and s.id not in erased)]


def _remember(app: Ledgerly, customer_id: str, messages: list[Said]) -> Counter[str]:
    items = {said.id: _as_item(said) for said in messages}
    held = {memory.id for memory in app.memory.list(customer_id, history=True)}
    written = app.memory.remember_once(customer_id, items)
    added, refused = len({episode.id for episode in written if episode} - held), written.count(None)
    return Counter(remembered=added, not_worth_keeping=refused, already_known=len(messages) - added - refused)


def _as_item(said: Said) -> Json:
    who = {"source": said.by, "speaker": said.by, "unverified": said.unverified}
    return who | {"text": said.text, "ticket_id": said.ticket_id, "at": said.at}
