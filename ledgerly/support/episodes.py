"""What a turn leaves for long-term memory: the customer's words, the outcome, and edges between the records."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from ledgerly.agent.context import Services, findings_in, message_in
from ledgerly.agent.state import State
from ledgerly.billing.records import Charge, Evidence
from ledgerly.errors import BillingError
from ledgerly.language.mood import assertions, is_pleasantry, mood
from ledgerly.language.sentences import body_of, pattern
from ledgerly.memory.model import Decision, Job, Link, Observation
from ledgerly.reasoning.builtin.lookback import asks_back
from ledgerly.reasoning.protocol import Briefing
from ledgerly.support.findings import Finding
from ledgerly.support.handlers.memory_questions import is_overview
from ledgerly.support.intents import TOPICS
from ledgerly.support.tickets import Message

_TELL_ME = pattern(r"(?:please )?(?:remind|tell|show|list)")

AFTERMATH = timedelta(days=35)
"""How long after a migration or a failed payment something counts as following it: one billing cycle."""


def job_for(state: State, briefing: Briefing, services: Services) -> Job:
    message, findings = message_in(state), findings_in(state)
    at = max(services.clock(), message.at) if state["decided"] else message.at
    charges = [charge for charge in briefing.evidence.charges if any(_concerns(f, charge) for f in findings)]
    about = [_node(charge) for charge in charges]
    observations = []
    if not state["decided"] and (briefing.planted or not _only_asks_what_we_know(briefing)):
        observations.append(
            Observation(
                text=message.text,
                at=at,
                speaker="customer",
                ticket_id=message.ticket_id,
                reading=state["reading"],
                about=about,
                topic=_topic(briefing, findings),
                circumstances=None if state["failure"] else _circumstances(message, services),
            )
        )
    if notes := " ".join(dict.fromkeys(filter(None, map(services.replies.note, findings)))):
        decided = next((f.facts for f in findings if "policy_version" in f.facts), None)
        observations.append(
            Observation(
                text=notes,
                at=at,
                source="agent",
                speaker="agent",
                ticket_id=message.ticket_id,
                about=about,
                decision=decided and Decision(reason=decided["reason"], policy_version=decided["policy_version"]),
            )
        )
    links = list(_links(message, charges, findings, briefing)) if charges else []
    return Job(at=at, observations=observations, links=links, helped=[id for f in findings for id in f.memories])


def _only_asks_what_we_know(briefing: Briefing) -> bool:
    """Stored, such a question would be the best match for itself the next time that it is asked."""
    if [part.intent for part in briefing.parts] != ["memory_question"] or briefing.claims:
        return False
    said = [part for part in assertions(body_of(briefing.message)) if not is_pleasantry(part)]
    asks = [mood(part) == "question" or _TELL_ME.match(part) or asks_back(part) for part in said]
    return is_overview(briefing.message) or all(asks)


def _topic(briefing: Briefing, findings: Sequence[Finding]) -> str | None:
    """What it turned out to be, so that look-alikes are never counted as duplicates."""
    intent = briefing.parts[0].intent
    if any(finding.facts.get("ground") == "duplicate" for finding in findings):
        return TOPICS["duplicate_charge"]
    if any(finding.waiting_on or finding.kind == "already_refunded" for finding in findings):
        return None  # more about a matter that was counted on its first ticket
    return TOPICS.get("unexpected_charge" if intent == "duplicate_charge" else intent)


def _circumstances(message: Message, services: Services) -> list[str] | None:
    """Read for every ticket, whatever it is about, because insights need the base rate."""
    backend, customer_id = services.backend, message.customer_id
    try:
        events = {
            "after a plan migration": [migration.created_at for migration in backend.migrations(customer_id)],
            "after a failed payment": [c.created_at for c in backend.charges(customer_id) if c.status == "failed"],
        }
    except BillingError:
        return None
    return [name for name, times in events.items() if any(timedelta() <= message.at - at <= AFTERMATH for at in times)]


def _concerns(finding: Finding, charge: Charge) -> bool:
    if finding.question and not finding.question.optional:
        return False  # the charges were only listed to choose from
    facts = finding.facts
    records = [
        facts.get("charge"),
        facts.get("retry"),
        *(facts.get("charges", []) if "charge" in facts else []),
    ]
    return charge.id in (
        *(record["id"] for record in records if record),
        *facts.get("involved", []),
        facts.get("charge_id"),
    )


def _links(message: Message, charges: list[Charge], findings: Sequence[Finding], briefing: Briefing) -> Iterator[Link]:
    customer, ticket = f"customer:{message.customer_id}", f"ticket:{message.ticket_id}"
    yield Link(customer, "opened", ticket)
    yield Link(ticket, "decided_under", f"policy:{briefing.policy.version}")
    for charge in charges:
        yield from _record_links(customer, charge, briefing.evidence)
    for finding in (f for f in findings if f.facts.get("ground") == "duplicate" and "charge" in f.facts):
        duplicate = Charge.model_validate(finding.facts["charge"])
        yield Link(_node(duplicate), "duplicates", f"charge:{finding.facts['charges'][0]['id']}")
        for migration in briefing.evidence.migrations:
            if timedelta(days=-1) <= duplicate.created_at - migration.created_at <= AFTERMATH:
                yield Link(f"migration:{migration.id}", "followed_by", _node(duplicate))


def _record_links(customer: str, charge: Charge, evidence: Evidence) -> Iterator[Link]:
    if invoice := evidence.invoice_of(charge):
        yield Link(_node(charge), "pays" if charge.status != "failed" else "failed_on", f"invoice:{invoice.id}")
        yield Link(customer, "was_billed", f"invoice:{invoice.id}")
        if invoice.subscription_id:
            yield Link(f"invoice:{invoice.id}", "bills", f"subscription:{invoice.subscription_id}")
            yield Link(customer, "holds", f"subscription:{invoice.subscription_id}")
    if migration := evidence.proration_for(charge):
        yield Link(f"migration:{migration.id}", "prorated_by", _node(charge))
    for refund in evidence.refunds_of(charge):
        if refund.status == "succeeded":
            yield Link(f"refund:{refund.id}", "refunds", _node(charge))


def _node(charge: Charge) -> str:
    return f"{'failed_payment' if charge.status == 'failed' else 'charge'}:{charge.id}"
