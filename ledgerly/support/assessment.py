"""From what a customer asks and what the records show, to findings. Pure functions: no model, no I/O."""

from collections.abc import Callable

from ledgerly.reasoning.protocol import Briefing
from ledgerly.support.findings import Finding, Proposal, found
from ledgerly.support.handlers import account, charges, conversation
from ledgerly.support.handlers import memory_questions as recollection
from ledgerly.support.intents import Intent, Part

_ASSESSORS: dict[Intent, Callable[[Part, Briefing], list[Finding]]] = {
    "duplicate_charge": charges.duplicate_charge,
    "refund_request": charges.refund_request,
    "unexpected_charge": charges.unexpected_charge,
    "refund_status": charges.refund_status,
    "failed_payment": account.failed_payment,
    "invoice_question": account.invoice_question,
    "subscription_question": account.subscription_question,
    "withdrawal": conversation.withdrawal,
    "plan_change": account.plan_change,
    "cancellation": account.cancellation,
    "account_update": account.account_update,
    "memory_question": recollection.memory_question,
    "faq": conversation.faq,
    "small_talk": conversation.small_talk,
    "ticket_status": conversation.ticket_status,
    "unclear": conversation.unclear,
    "out_of_scope": conversation.unclear,
    "forget_request": conversation.hand_over,
    "human_request": conversation.hand_over,
    "technical_issue": conversation.hand_over,
    "exception_request": conversation.hand_over,
}
_ONLY_TALK = ("account_update", "memory_question", "small_talk", "unclear", "out_of_scope", "faq")
"""In a quarantined message, these are the planted claim itself."""


def assess(briefing: Briefing) -> list[Finding]:
    parts = [part for part in briefing.parts if not (briefing.planted and part.intent in _ONLY_TALK)]
    findings = [finding for part in parts for finding in _ASSESSORS[part.intent](part, briefing)]
    if briefing.planted:
        findings = [found("not_by_message"), *(finding for finding in findings if finding.kind != "which_charge")]
    findings = [*recollection.history(briefing), *findings, *account.noted(briefing)]
    if not any(finding.escalation for finding in findings):
        findings += conversation.alarm(briefing)
    # Two parts can lead to one finding, and two grounds to one charge. Each is told and proposed once.
    distinct: dict[str, Finding] = {}
    for finding in findings:
        distinct.setdefault(finding.proposal.subject if finding.proposal else finding.model_dump_json(), finding)
    return [conversation.unless_pending(finding, briefing) for finding in distinct.values()]


def propose(briefing: Briefing) -> list[Proposal]:
    return [finding.proposal for finding in assess(briefing) if finding.proposal]
