"""The part of a long billing history that a turn keeps in view.

Every step of a turn reads its evidence, and every checkpoint stores it. So a long history is diagnosed once, whole,
and only the records that could bear on the message are kept. The guards always read all of it.
"""

from collections.abc import Iterator, Sequence

from ledgerly.billing.diagnosis import diagnose
from ledgerly.billing.owed import is_annual
from ledgerly.billing.records import Charge, Evidence, Invoice
from ledgerly.support.handlers import records
from ledgerly.support.interpretation import RecordRef

LONG = 200
"""A history with no more charges or invoices than this is kept whole."""
NEWEST = 50


def is_long(evidence: Evidence) -> bool:
    return max(len(evidence.charges), len(evidence.invoices)) > LONG


def in_view(whole: Evidence, named: Sequence[RecordRef]) -> Evidence:
    """The records to keep. An invoice keeps all its charges and their refunds, so what is owed on it is unchanged."""
    if not is_long(whole):
        return whole
    invoices = {invoice.id for invoice in _invoices(whole, named)}
    charges = {charge.id for charge in _charges(whole, named)}
    charges |= {charge.id for charge in whole.charges if charge.invoice_id in invoices}
    verdicts = diagnose(whole)
    charges |= {charge.id for verdict in verdicts if verdict.owed for charge in verdict.charges}
    conflicts = [verdict for verdict in verdicts if verdict.conflict][:NEWEST]
    related = [verdict for verdict in verdicts if verdict.kind != "renewal" and verdict.touches(charges)]
    charges |= {charge.id for verdict in (*conflicts, *related) for charge in verdict.charges}
    invoices |= {charge.invoice_id for charge in whole.charges if charge.id in charges and charge.invoice_id}
    charges |= {charge.id for charge in whole.charges if charge.invoice_id in invoices}
    return whole.replace(
        invoices=[invoice for invoice in whole.invoices if invoice.id in invoices],
        charges=[charge for charge in whole.charges if charge.id in charges],
        refunds=[refund for refund in whole.refunds if refund.charge_id in charges],
    )


def _charges(whole: Evidence, named: Sequence[RecordRef]) -> Iterator[Charge]:
    refunded = {refund.charge_id for refund in whole.refunds[-NEWEST:]}
    yield from _newest(whole.charges)
    yield from [charge for charge in whole.charges if charge.status != "succeeded"][-NEWEST:]
    yield from (charge for charge in whole.charges if charge.id in refunded or whole.proration_for(charge))
    for about in named:
        yield from records.named(whole.charges, about, whole)[-NEWEST:]


def _invoices(whole: Evidence, named: Sequence[RecordRef]) -> Iterator[Invoice]:
    wanted = [*_newest(whole.invoices), *{each.subscription_id: each for each in whole.invoices}.values()]
    for about in named:
        wanted += records.named(whole.invoices, about, whole)[-NEWEST:] + records.with_a_line_of(about, whole)[-1:]
        wanted += filter(None, map(whole.invoice_of, records.named(whole.charges, about, whole)[-NEWEST:]))
    yield from _with_neighbours({each.id for each in wanted}, whole.invoices)
    yield from [each for each in whole.invoices if each.status != "void" and not whole.is_paid(each)][-NEWEST:]
    yield from (each for each in whole.invoices if is_annual(each) or any(line.amount < 0 for line in each.lines))


def _newest(some: list[records.Billed]) -> list[records.Billed]:
    """The newest records of a long list. A short list stays whole, as it would if it were looked up alone."""
    return some[-NEWEST:] if len(some) > LONG else some


def _with_neighbours(ids: set[str], invoices: list[Invoice]) -> Iterator[Invoice]:
    """Each with the regular bill before and after it on its subscription, and the prorations between them."""
    for order in (invoices, invoices[::-1]):
        follows_one: set[str | None] = set()
        for invoice in order:
            if invoice.id in ids or invoice.subscription_id in follows_one:
                yield invoice
            if invoice.id in ids:
                follows_one.add(invoice.subscription_id)
            elif not invoice.is_proration and invoice.status != "void":
                follows_one.discard(invoice.subscription_id)
