"""Which of a customer's records a request points to. A request can only choose among records, never add one."""

from collections.abc import Sequence
from datetime import timedelta
from typing import TypeVar

from ledgerly.billing.money import major
from ledgerly.billing.records import Charge, Evidence, Invoice
from ledgerly.support.interpretation import RecordRef

Billed = TypeVar("Billed", Charge, Invoice)


def by_id(records: Sequence[Billed], about: RecordRef, evidence: Evidence) -> list[Billed]:
    """A charge also goes by the id and the number of its invoice."""
    written = {id.lower() for id in (*about.ids, *about.possible_ids)}
    written |= {invoice.id.lower() for invoice in evidence.invoices if (invoice.number or "").lower() in written}
    return [r for r in records if r.id.lower() in written or (getattr(r, "invoice_id", "") or "").lower() in written]


def named(records: Sequence[Billed], about: RecordRef, evidence: Evidence) -> list[Billed]:
    """The records that are picked out by id, amount, date or "the latest". Empty if none is."""
    if exact := by_id(records, about, evidence):
        return exact
    matching = [record for record in records if major(record.amount, record.currency) in about.amounts]
    if period := about.period:
        # The customer's day, or their bank's, can be the one beside ours.
        for slack in (timedelta(), timedelta(days=1)):
            dated = [r for r in matching or records if period.start - slack <= r.created_at < period.end + slack]
            if dated:
                return dated
        return matching
    return list(matching or records)[-1:] if about.latest else matching


def names_a_stranger(about: RecordRef, evidence: Evidence) -> bool:
    """Whether it gives ids, and none of them is one of this customer's charges or invoices."""
    if by_id(evidence.charges, about, evidence):
        return False
    return bool(about.ids) and not by_id(evidence.invoices, about, evidence)


def plan_named(name: str | None, evidence: Evidence) -> str | None:
    """The id of the plan with this id or name. Without a catalogue, the name goes to the reviewer as it is."""
    if not name or not evidence.plans:
        return name or None
    return next((p.id for p in evidence.plans if name.casefold() in (p.id.casefold(), (p.name or "").casefold())), None)
