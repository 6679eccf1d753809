"""Which of a customer's records a request points to. A request can only choose among records, never add one."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import groupby
from typing import TypeVar

from ledgerly.billing.money import major
from ledgerly.billing.records import Charge, Evidence, Invoice
from ledgerly.support.interpretation import RecordRef

Billed = TypeVar("Billed", Charge, Invoice)

_DAY = timedelta(days=1)
_SLACKS = ((0, 0), (1, 1), (4, 1))
"""Days before and after. The customer's day can be the one beside ours, and a bank lists a charge days later."""


def by_id(records: Sequence[Billed], about: RecordRef, evidence: Evidence) -> list[Billed]:
    """A charge also goes by the id and the number of its invoice."""
    written = {id.lower().lstrip("#") for id in (*about.ids, *about.possible_ids)}
    written -= set(about.period.phrase.split() if about.period else ())
    return [record for record in records if not written.isdisjoint(_names(record, evidence))] if written else []


def named(records: Sequence[Billed], about: RecordRef, evidence: Evidence) -> list[Billed]:
    """The records that are picked out by id, amount, date or "the latest". Empty if none is."""
    if exact := by_id(records, about, evidence):
        return exact
    matching = [r for r in records if major(r.amount, r.currency) in about.amounts] if about.amounts else []
    if period := about.period:
        for before, after in _SLACKS:
            start, end = period.start - before * _DAY, period.end + after * _DAY
            if dated := [record for record in matching or records if start <= record.created_at < end]:
                return dated
        return matching
    return list(matching or records)[-1:] if about.latest else matching


def with_a_line_of(about: RecordRef, evidence: Evidence) -> list[Invoice]:
    """The invoices on which a sum that is named is a line, the tax or the discount."""
    return [
        invoice
        for invoice in evidence.invoices
        for parts in [(invoice.tax, invoice.discount, *(abs(line.amount) for line in invoice.lines))]
        if any(part and major(part, invoice.currency) in about.amounts for part in parts)
    ]


def names_a_stranger(about: RecordRef, evidence: Evidence) -> bool:
    """Whether the message gives ids, or codes shaped like invoice numbers, and none of them is this customer's."""
    if not (about.ids or about.possible_ids):
        return False
    shapes = {_shape(each.number) for each in evidence.invoices if each.number and not each.number.isdigit()}
    given = about.ids or any(_shape(code) in shapes for code in about.possible_ids)
    return (
        bool(given) and not by_id(evidence.charges, about, evidence) and not by_id(evidence.invoices, about, evidence)
    )


def plan_named(name: str | None, evidence: Evidence) -> str | None:
    """The id of the plan with this id or name. Without a catalogue, the name goes to the reviewer as it is."""
    if not name or not evidence.plans:
        return name or None
    return next((p.id for p in evidence.plans if name.casefold() in (p.id.casefold(), (p.name or "").casefold())), None)


def _names(record: Charge | Invoice, evidence: Evidence) -> Iterator[str]:
    """What a customer may call it. INV-20417 is also "invoice 20417"."""
    if isinstance(record, Charge):
        invoice = evidence.invoice_of(record)
        number = invoice.number if invoice else record.invoice_number
        yield (record.invoice_id or "").lower()
    else:
        number = record.number
    yield record.id.lower()
    if number:
        yield number.lower().lstrip("#")
        if len(serial := number.removeprefix(number.rstrip("0123456789"))) >= 4:
            yield serial


def _shape(code: str) -> str:
    return "".join("0" if digits else "".join(run) for digits, run in groupby(code.lower(), str.isdigit))
