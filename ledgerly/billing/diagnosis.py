"""What the records show about charges that look repeated. A pure function of the evidence.

Only a `duplicate` verdict is owed anything. The other kinds name a look-alike, or say that the
records do not settle it and a person must look. Evidence that was not gathered explains
nothing: without the migration log, a proration can pass for a duplicate.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Literal

from ledgerly.billing.owed import A_YEAR, SAME_PURCHASE, Owed, overpaid
from ledgerly.billing.purchases import difference, purchases
from ledgerly.billing.records import Charge, Evidence, Invoice

Kind = Literal[
    "duplicate",
    "conflict",
    "overlap",
    "after_the_end",
    "proration",
    "already_refunded",
    "already_credited",
    "disputed",
    "pending",
    "failed_retry",
    "instalments",
    "separate_subscriptions",
    "separate_purchases",
    "renewal",
]

PLAINLY_REPEATED = timedelta(days=1)
"""With no invoice on record, two equal payments of it must be this close to count as a duplicate."""


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    charge: Charge
    """The charge that it is about: for a duplicate, the one to refund."""
    charges: list[Charge]
    """That charge and those that it was compared with, oldest first."""
    owed: int = 0
    conflict: str = ""
    """Why a person must look, if one must."""
    account: Owed = Owed(0)  # noqa: RUF009  # it is frozen
    """What is owed on all of the charges together."""

    @property
    def at(self) -> datetime:
        return self.charges[-1].created_at

    def touches(self, charge_ids: set[str]) -> bool:
        return any(charge.id in charge_ids for charge in self.charges)

    def puts_in_doubt(self, other: "Verdict") -> bool:
        """Whether this conflict casts doubt on `other`. An overlap casts none on one invoice that was paid twice."""
        if self.kind == "overlap" and len({charge.invoice_id for charge in other.charges}) == 1:
            return False
        return bool(self.conflict) and self.touches({charge.id for charge in other.charges})


def diagnose(evidence: Evidence) -> list[Verdict]:
    """Every verdict that the records support, newest first."""
    bills: dict[Hashable, list[Charge]] = defaultdict(list)
    for charge in sorted(evidence.charges, key=lambda charge: charge.created_at):
        bills[_bill(charge, evidence)].append(charge)
    verdicts = [verdict for charges in bills.values() for verdict in _judge(charges, evidence)]
    verdicts += _across_bills(list(bills.values()), evidence)
    verdicts += _unknown_prorations(evidence)
    verdicts += _after_the_end(evidence)
    return sorted(verdicts, key=lambda verdict: verdict.at, reverse=True)


def _bill(charge: Charge, evidence: Evidence) -> Hashable:
    """The key that groups charges which may pay for the same thing: one invoice, or one total for one period."""
    invoice = evidence.invoice_of(charge)
    if invoice and invoice.period_start:
        return invoice.amount, invoice.currency, invoice.period_start, invoice.period_end
    return charge.invoice_id or charge.id


def _judge(charges: list[Charge], evidence: Evidence) -> Iterator[Verdict]:
    for charge in charges:
        if conflict := _contradiction(charge, evidence) or _doubt_without_invoice(charge, charges, evidence):
            yield Verdict("conflict", charge, charges, conflict=conflict)
            return

    paid = [charge for charge in charges if charge.status == "succeeded"]
    for charge in charges:
        if charge.status == "succeeded" and evidence.proration_for(charge):
            yield Verdict("proration", charge, charges)
        elif charge.status == "pending" and len(charges) > 1:
            yield Verdict("pending", charge, charges)
        elif charge.status == "failed" and len(paid) == 1:
            yield Verdict("failed_retry", charge, charges)

    bought, apart = purchases(paid, evidence) if len(paid) > 1 else ([], None)
    for payments in bought:
        if len(payments) > 1:
            yield from _overpayment(payments, evidence)
    if apart:
        yield Verdict(apart.kind, paid[-1], charges, conflict=apart.conflict)


def _contradiction(charge: Charge, evidence: Evidence) -> str:
    invoice = evidence.invoice_of(charge)
    if charge.status != "succeeded":
        return f"{charge.id} has a refund but never succeeded" if evidence.refunds_of(charge) else ""
    if evidence.kept(charge) < 0:
        return f"more has been refunded on {charge.id} than was charged"
    if not invoice:
        missing = charge.invoice_id and charge.source != "export"
        return f"{charge.id} pays {charge.invoice_id}, which is not on this account" if missing else ""
    if charge.currency != invoice.currency:
        return f"{charge.id} is in {charge.currency} but its invoice {invoice.id} is in {invoice.currency}"
    if invoice.status == "void" and evidence.kept(charge):
        return f"{charge.id} pays {invoice.id}, which is void"
    paid = [each for each in evidence.charges_of(invoice) if each.status == "succeeded"]
    if invoice.credited and invoice.credited > invoice.amount - invoice.payable + sum(map(evidence.kept, paid)):
        return f"more of {invoice.id} has gone back, as credit and in other ways, than was paid"
    payments = [each.amount for each in paid if not evidence.proration_for(each)]
    if sum(payments) > invoice.payable and set(payments) != {invoice.payable}:
        return f"the payments on {invoice.id} exceed it and do not match its amount"
    return ""


def _doubt_without_invoice(charge: Charge, bill: list[Charge], evidence: Evidence) -> str:
    """Why payments of an invoice that is not on record need a person, or "" for two equal ones close together."""
    if evidence.invoice_of(charge) or len(paid := [each for each in bill if each.status != "failed"]) < 2:
        return ""
    first, last = paid[0], paid[-1]
    alike = (first.amount, first.currency) == (last.amount, last.currency)
    close = len(paid) == 2 and last.created_at - first.created_at <= PLAINLY_REPEATED
    whole = all(each.status == "pending" or evidence.kept(each) in (0, each.amount) for each in paid)
    unknown = f"{charge.invoice_id} has {len(paid)} payments, and its total is unknown, so they may be instalments"
    return "" if alike and close and whole else unknown


def _overpayment(paid: list[Charge], evidence: Evidence) -> Iterator[Verdict]:
    """What is owed is the net overpayment. It is refunded on the latest charges that still hold money."""
    account, invoices = overpaid(paid, evidence), filter(None, map(evidence.invoice_of, paid))
    disputed = [charge for charge in paid if charge.disputed]
    refunded = [charge for charge in paid if evidence.refunds_of(charge)]
    if account.doubt:
        yield Verdict("conflict", paid[-1], paid, conflict=account.doubt)
    elif sum(charge.amount for charge in paid) <= max((each.payable for each in invoices), default=0):
        yield Verdict("instalments", paid[-1], paid)
    elif not account.amount and disputed:
        yield Verdict("disputed", disputed[-1], paid)
    elif not account.amount and (account.credited or refunded):
        kind: Kind = "already_credited" if account.credited else "already_refunded"
        yield Verdict(kind, (refunded or paid)[-1], paid, account=account)
    excess = account.amount
    for charge in reversed(paid):
        if (owed := min(excess, evidence.kept(charge))) > 0:
            yield Verdict("duplicate", charge, paid, owed, account=account)
            excess -= owed


def _across_bills(bills: list[list[Charge]], evidence: Evidence) -> Iterator[Verdict]:
    """Compares each bill with the previous one of the same total, both overall and on its own subscription."""
    series: dict[Hashable, list[Charge]] = defaultdict(list)
    for charges in bills:
        firsts: dict[str | None, Charge] = {}
        for charge in (c for c in charges if c.status == "succeeded" and not evidence.proration_for(c)):
            invoice = evidence.invoice_of(charge)
            subscription = invoice.subscription_id if invoice else None
            total = (invoice or charge).amount, charge.currency
            if not firsts:
                series[total].append(charge)
            if subscription and subscription not in firsts:
                series[total, subscription].append(charge)
            firsts.setdefault(subscription, charge)
    pairs = {(one.id, other.id): (one, other) for charges in series.values() for one, other in pairwise(charges)}
    return filter(None, (_two_bills(earlier, later, evidence) for earlier, later in pairs.values()))


def _two_bills(earlier: Charge, later: Charge, evidence: Evidence) -> Verdict | None:
    one, other, both = evidence.invoice_of(earlier), evidence.invoice_of(later), [earlier, later]
    overlap = _overlap(one, other) if one and other else None
    if overlap is False:
        return Verdict("renewal", later, both)
    if not overlap and later.created_at - earlier.created_at >= SAME_PURCHASE:
        return None
    if one and other and (apart := difference(one, other, evidence)):
        return Verdict(apart.kind, later, both, conflict=apart.conflict)
    if overlap and not (evidence.kept(earlier) and evidence.kept(later)):
        return None  # one of the two has been put right
    if overlap:
        return Verdict("overlap", later, both, conflict=f"the periods of {earlier.id} and {later.id} overlap")
    return Verdict("conflict", later, both, conflict=f"no service period tells {earlier.id} and {later.id} apart")


def _overlap(one: Invoice, other: Invoice) -> bool | None:
    """Whether they bill the same days, beyond the few that months of unequal length share. None if it is unknown."""
    if not (one.period_start and other.period_start):
        return None
    first, second = sorted((one.period_start, other.period_start))
    first_end = one.period_end if one.period_start == first else other.period_end
    return second - first < SAME_PURCHASE or bool(first_end and first_end - second > SAME_PURCHASE)


def _unknown_prorations(evidence: Evidence) -> Iterator[Verdict]:
    """A conflict for each migration whose proration charge is missing: any charge near it may be the one meant."""
    known = {None, *(charge.id for charge in evidence.charges)}
    for m in (m for m in evidence.migrations if m.proration_charge_id not in known):
        if near := [c for c in evidence.charges if -SAME_PURCHASE < c.created_at - m.created_at < A_YEAR / 12]:
            conflict = f"{m.id} records {m.proration_charge_id} as its proration, which is not on this account"
            yield Verdict("conflict", near[-1], near, conflict=conflict)


def _after_the_end(evidence: Evidence) -> Iterator[Verdict]:
    """Charges for a period after the subscription ended. A late payment for an earlier period does not count."""
    for charge in evidence.charges if any(each.ends_at for each in evidence.subscriptions) else ():
        invoice = evidence.invoice_of(charge)
        own = evidence.subscription_of(invoice) if invoice else None
        ends = [each.ends_at for each in ([own] if own else evidence.subscriptions)]
        if not all(ends) or evidence.kept(charge) <= 0:
            continue
        ended, start = max(filter(None, ends)), invoice and invoice.period_start
        if ended <= (invoice or charge).created_at and (not start or ended.date() <= start):
            conflict = f"{charge.id} was taken on {charge.created_at:%Y-%m-%d}, after the end on {ended:%Y-%m-%d}"
            yield Verdict("after_the_end", charge, [charge], conflict=conflict)
