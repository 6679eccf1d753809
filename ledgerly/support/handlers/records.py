"""Which of a customer's records a message points to. Text can only choose among records, never add one."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import TypeVar

from ledgerly.billing.money import amounts_in, major
from ledgerly.billing.records import Charge, Evidence, Invoice
from ledgerly.language.dates import period_in
from ledgerly.language.sentences import pattern

Billed = TypeVar("Billed", Charge, Invoice)

_LATEST = pattern(r"latest|most recent|newest|(?:last|this|recent) (?:\w+ )?(?:one|charge|payment|invoice|bill|month)")
_ID = re.compile(r"\b(?:ch|in|inv)[_-](?=\w*\d)\w[\w-]*|\b(?:ch|in)_\w+", re.I)


def by_id(records: Sequence[Billed], text: str) -> list[Billed]:
    written = {word.lower() for word in re.findall(r"\w[\w-]*", text)}
    return [r for r in records if r.id.lower() in written or (getattr(r, "invoice_id", "") or "").lower() in written]


def by_amount(records: Sequence[Billed], text: str) -> list[Billed]:
    amounts = amounts_in(text)
    return [record for record in records if major(record.amount, record.currency) in amounts]


def named(records: Sequence[Billed], text: str, at: datetime) -> list[Billed]:
    """The records that the text picks out by id, amount, date or "the latest". Empty if it picks none."""
    if exact := by_id(records, text):
        return exact
    matching = by_amount(records, text)
    if period := period_in(text, at):
        # The customer's day, or their bank's, can be the one beside ours.
        for slack in (timedelta(), timedelta(days=1)):
            dated = [r for r in matching or records if period.start - slack <= r.created_at < period.end + slack]
            if dated:
                return dated
        return matching
    return list(matching or records)[-1:] if _LATEST.search(text) else matching


def unknown_ids(text: str, evidence: Evidence) -> list[str]:
    """Ids of charges and invoices in the text that are not this customer's."""
    known = {record.id.lower() for record in (*evidence.charges, *evidence.invoices)}
    return [id for id in _ID.findall(text) if id.lower() not in known]


def plan_named(text: str, evidence: Evidence) -> str | None:
    """The plan to move to. Without a catalogue, the customer's word for it goes to the reviewer as it is."""
    current = evidence.customer and evidence.customer.plan
    text = re.sub(r"(?i)\bfrom (?:the |our )?[\w-]+(?: [\w-]+)?(?= to\b)", "", text).lower().replace("yearly", "annual")
    text = re.sub(
        r"\b(?:our|my|small|family|a|this) (?:\w+ )??(?:business|enterprise|team)\b(?! (?:plan|tier))", "", text
    )
    if not evidence.plans:
        wanted = re.findall(
            r"\b(?:to|onto|on|want|like) (?:the |an? |your )?([a-z][\w-]*)(?= (?:plan|tier|billing)\b)", text
        )
        wanted += re.findall(rf"\b({_USUAL_PLANS})\b", text.rpartition(" to ")[2].rpartition("\n")[2])
        return next((plan for plan in wanted if not _NO_PLAN.fullmatch(plan)), None)

    written = set(re.findall(r"[^\W_]+", text))
    scored = {plan.id: set(re.findall(r"[^\W_]+", plan.id.lower())) for plan in evidence.plans}
    whole = [id for id, name in scored.items() if name <= written]
    # "pro annual" names pro_annual and not pro; and "annual" alone means the annual form of the current plan.
    whole = [id for id in whole if not any(scored[id] < scored[other] for other in whole)]
    if not whole:
        held = set(re.findall(r"[^\W_]+", (current or "").lower()))
        partly = [id for id, name in scored.items() if name & written]
        whole = partly if len(partly) == 1 else [id for id in partly if scored[id] <= written | held]
    others = [id for id in whole if id != current] or whole
    return others[0] if len(others) == 1 else None


_USUAL_PLANS = "free|basic|starter|standard|plus|pro|premium|business|enterprise|annual|monthly"
_NO_PLAN = pattern(
    r"\w+er(?<!starter)(?<!silver)|\w+est|another|different|other|new|my|our|this|that|current|next|change|switch|the|an?"
)
