"""The one account of what is owed: what was paid, less what was due, less all that has gone back.

Money goes back in three ways, and each counts once: a refund, credit on the invoice (a credit note, or an
overpayment moved to the balance), and a proration line that credits unused time on a later invoice.
"""

from dataclasses import dataclass
from datetime import timedelta

from ledgerly.billing.records import Charge, Evidence, Invoice, InvoiceLine

SAME_PURCHASE = timedelta(days=3)
"""Equal charges this close together, with no period to tell them apart, may be one purchase."""

A_YEAR = timedelta(days=360)


@dataclass(frozen=True)
class Owed:
    amount: int
    """The most that may be refunded."""
    credited: int = 0
    """The credit that has been taken off to get there."""
    from_balance: int = 0
    """Overpaid as well, but out of a credit balance, which a refund does not restore."""
    doubt: str = ""
    """Why the records do not settle it. Nothing is then owed until a person has looked."""


def overpaid(payments: list[Charge], evidence: Evidence) -> Owed:
    """What is owed on the successful payments of one purchase."""
    invoices = list({each.id: each for charge in payments if (each := evidence.invoice_of(charge))}.values())
    due = max((invoice.payable for invoice in invoices), default=payments[0].amount)
    credited = sum(invoice.credited for invoice in invoices)
    excess = max(sum(map(evidence.kept, payments)) - due - credited, 0)
    unlisted = any(charge.source == "export" for charge in payments) and not all(each.lines for each in invoices)
    if excess and len(invoices) > 1 and unlisted:
        return Owed(0, doubt=f"a CSV export does not show whether {invoices[0].id} and {invoices[1].id} bill one thing")
    # Unused time on an invoice that was paid twice was credited for service given up, and returns no overpayment.
    # With two invoices, it may have been the way in which one of them was undone.
    if excess and len(invoices) > 1 and (undone := [each.id for each in invoices if _unused_time(each, evidence)]):
        return Owed(0, doubt=f"unused time on {undone[0]} has been credited, which may have settled some of this")
    from_balance = sorted(max(invoice.amount - invoice.payable, 0) for invoice in invoices)
    return Owed(excess, credited, sum(from_balance[1:]))


def on_renewal(charge: Charge, evidence: Evidence) -> Owed:
    """What is owed on a charge if it is an annual renewal that the customer gives up."""
    invoice = evidence.invoice_of(charge)
    if not invoice or not is_annual_renewal(charge, evidence):
        return Owed(0)
    if charge.source == "export":
        return Owed(0, doubt=f"a CSV export does not show whether any of {invoice.id} has gone back as credit")
    unused = _unused_time(invoice, evidence)
    if doubt := _unsettled(invoice, unused, evidence):
        return Owed(0, doubt=doubt)
    credit = invoice.credited + _with_tax(-sum(line.amount for _, line in unused), invoice)
    # If it was paid twice, the credit is set against the earlier payment first, and so counts once.
    payments = evidence.charges_of(invoice)
    taken_earlier = sum(map(evidence.kept, payments[: payments.index(charge)]))
    credited = min(max(credit - taken_earlier, 0), evidence.kept(charge))
    return Owed(evidence.kept(charge) - credited, credited)


def is_annual_renewal(charge: Charge, evidence: Evidence) -> bool:
    return bool(annual_renewals(evidence, [charge]))


def annual_renewals(evidence: Evidence, among: list[Charge] | None = None) -> list[Charge]:
    """The charges for a year's service, except any that the records show to be the purchase that began it."""
    first_year = min((each.created_at for each in evidence.invoices if is_annual(each)), default=None)
    beginnings = [
        *(migration.created_at for migration in evidence.migrations),
        *(subscription.started_at for subscription in evidence.subscriptions),
        evidence.customer and evidence.customer.created_at,
    ]

    def renews(charge: Charge) -> bool:
        invoice = evidence.invoice_of(charge)
        if not (invoice and first_year and is_annual(invoice)) or evidence.proration_for(charge):
            return False
        begins = (began and -SAME_PURCHASE < charge.created_at - began < A_YEAR / 2 for began in beginnings)
        return invoice.created_at - first_year > A_YEAR / 2 or not any(begins)

    return list(filter(renews, evidence.charges if among is None else among))


def is_annual(invoice: Invoice) -> bool:
    start, end = invoice.period_start, invoice.period_end
    return bool(start and end and end - start >= A_YEAR) and not invoice.is_proration


def _unused_time(invoice: Invoice, evidence: Evidence) -> list[tuple[Invoice, InvoiceLine]]:
    """The lines that credit some of this invoice's period, each with the invoice that it is on."""

    def could_credit(later: Invoice, line: InvoiceLine) -> bool:
        subscriptions = {later.subscription_id, invoice.subscription_id} - {None}
        in_period = invoice.period_end is not None and later.created_at.date() <= invoice.period_end
        return line.proration and invoice.created_at < later.created_at and in_period and len(subscriptions) < 2

    return [
        (later, line)
        for later in evidence.invoices
        for line in later.lines
        if line.amount < 0
        and later.status != "void"
        and (line.credits == invoice.id if line.credits else could_credit(later, line))
    ]


def _unsettled(renewal: Invoice, unused: list[tuple[Invoice, InvoiceLine]], evidence: Evidence) -> str:
    for later, line in unused:
        if later.currency != renewal.currency:
            return f"{later.id} credits {renewal.id} in another currency"
        if renewal.credited and not line.credits:
            return f"the credit on {renewal.id} and the unused time on {later.id} may be the same money"
        if later.is_proration and sum(each.amount for each in later.lines) > 0:
            return f"the unused time on {renewal.id} went towards an upgrade, which {later.id} billed"
    if not unused and not renewal.credited and _has_changed_since(renewal, evidence):
        return f"the subscription has changed since {renewal.id}, and the records do not show what was credited"
    return ""


def _has_changed_since(renewal: Invoice, evidence: Evidence) -> bool:
    """Another plan or fewer seats usually earn credit, which may not have reached an invoice yet."""
    if any(migration.created_at > renewal.created_at for migration in evidence.migrations):
        return True
    subscription = evidence.subscription_of(renewal)
    billed = {line.plan: line.quantity for line in renewal.lines if line.plan and not line.proration}
    if not subscription or not billed:
        return False
    if billed.keys().isdisjoint(subscription.plan.split(" + ")):
        return True
    return subscription.quantity is not None and subscription.quantity < (billed.get(subscription.plan) or 0)


def _with_tax(credit: int, invoice: Invoice) -> int:
    """A credited line takes its tax back with it. Rounded up, so that what is owed is never too much."""
    if invoice.tax_is_included or invoice.tax >= invoice.amount:
        return credit
    return -(-credit * invoice.amount // (invoice.amount - invoice.tax))
