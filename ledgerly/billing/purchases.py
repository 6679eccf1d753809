"""Whether two invoices of one amount bill the same purchase, by their lines and their subscriptions at the time."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from datetime import timedelta
from typing import Literal, NamedTuple

from ledgerly.billing.owed import SAME_PURCHASE
from ledgerly.billing.records import Charge, Evidence, Invoice, Migration

BY_ACCIDENT = timedelta(minutes=30)
"""Two identical one-off purchases, such as top-ups, that are further apart than this may both be intended."""


class Difference(NamedTuple):
    kind: Literal["separate_subscriptions", "separate_purchases", "conflict"]
    conflict: str = ""


def purchases(payments: list[Charge], evidence: Evidence) -> tuple[list[list[Charge]], Difference | None]:
    """The payments of one amount and period, split by what each bought, and what keeps them apart."""
    found: list[list[Charge]] = []
    differences: list[Difference] = []
    for group in _by_invoice(payments, evidence):
        invoice, met = evidence.invoice_of(group[0]), list[Difference]()
        for earlier in found if invoice and not evidence.proration_for(group[0]) else ():
            if invoice and (other := evidence.invoice_of(earlier[0])) and not evidence.proration_for(earlier[0]):
                if (apart := difference(other, invoice, evidence)) is None:
                    earlier += group
                    break
                met.append(apart)
        else:
            found.append(group)
            differences += met
    in_order = [sorted(group, key=lambda charge: charge.created_at) for group in found]
    return in_order, max(differences, key=lambda each: bool(each.conflict), default=None)


def difference(earlier: Invoice, later: Invoice, evidence: Evidence) -> Difference | None:
    """What tells the two apart, or a conflict if the records leave it open. None means that they bill the same."""
    if not (earlier.subscription_id and later.subscription_id) or earlier.subscription_id == later.subscription_id:
        return _by_content(earlier, later, evidence)
    both = [each for invoice in (earlier, later) if (each := evidence.subscription_of(invoice))]
    plans = {each.plan for each in both}
    for move in (m for m in evidence.migrations if m.from_plan != m.to_plan and {m.from_plan, m.to_plan} <= plans):
        old, by_then = next(each for each in both if each.plan == move.from_plan), later.created_at + SAME_PURCHASE
        if move.created_at > by_then:
            continue
        if old.is_over(by_then):
            return _by_content(earlier, later, evidence, move)
        return _conflict(f"{move.id} replaced {move.from_plan} with {move.to_plan}, yet both were live and were billed")
    undated = [each.id for each in both if not each.wanted and not each.ends_at]
    if undated and _by_content(earlier, later, evidence) != Difference("separate_purchases"):
        return _conflict(f"{undated[0]} has ended, and nothing shows whether it was still wanted when it was billed")
    return Difference("separate_subscriptions")


def _by_content(
    earlier: Invoice, later: Invoice, evidence: Evidence, move: Migration | None = None
) -> Difference | None:
    both = f"{earlier.id} and {later.id}"
    if earlier.lines and later.lines and _lines(earlier) != _lines(later):
        replaced = move and f"{move.id} replaced the subscription, and {both} bill different things for one period"
        return _conflict(replaced) if replaced else Difference("separate_purchases")
    if earlier.is_proration or later.is_proration:
        return _conflict(f"{both} may bill one change twice, or two changes that were alike")
    one_off = all(each.period_start and each.period_start == each.period_end for each in (earlier, later))
    if one_off and abs(later.created_at - earlier.created_at) > BY_ACCIDENT:
        return _conflict(f"{both} are for no period, and may be one purchase billed twice, or two that were alike")
    one, other = _words(earlier.description), _words(later.description)
    near = (earlier.created_at - SAME_PURCHASE, later.created_at + SAME_PURCHASE)
    # A migration that bills the period again often words its invoice differently.
    if not (one and other) or one == other or any(near[0] < m.created_at < near[1] for m in evidence.migrations):
        return None
    return _conflict(f"{both} are described differently") if one & other else Difference("separate_purchases")


def _by_invoice(payments: list[Charge], evidence: Evidence) -> list[list[Charge]]:
    """Each invoice's payments. A logged proration stands alone, unless its whole invoice was then paid again."""
    groups: dict[Hashable, list[Charge]] = defaultdict(list)
    firsts: dict[str | None, Charge] = {}
    for charge in payments:
        invoice, first = evidence.invoice_of(charge), firsts.setdefault(charge.invoice_id, charge)
        if evidence.proration_for(charge):
            groups["proration", charge.id].append(charge)
        elif evidence.proration_for(first) and invoice and first.amount == invoice.payable:
            groups["proration", first.id].append(charge)
        else:
            groups[charge.invoice_id].append(charge)
    return list(groups.values())


def _lines(invoice: Invoice) -> Counter[Hashable]:
    return Counter((line.plan, _words(line.description), line.quantity, line.amount) for line in invoice.lines)


def _words(text: str | None) -> frozenset[str]:
    return frozenset(filter(None, (word.strip("(),.:;-–—") for word in (text or "").casefold().split())))


def _conflict(why: str) -> Difference:
    return Difference("conflict", why)
