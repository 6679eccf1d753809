"""Lessons at work on a ticket, whichever reasoner runs it, and the cases that the ticket leaves."""

from collections.abc import Sequence
from dataclasses import replace

from ledgerly.agent.context import Services
from ledgerly.agent.tools import LOOK_UPS, look_ups_in
from ledgerly.billing.records import Evidence
from ledgerly.guards.screening import without_health
from ledgerly.memory.kinds.procedural import lesson_in, runbook_in
from ledgerly.memory.model import Memory
from ledgerly.reasoning.protocol import Briefing
from ledgerly.support.assessment import propose
from ledgerly.support.findings import Finding, Proposal, found
from ledgerly.support.intents import ACTIONS, NEEDS
from ledgerly.support.learning.cases import Case, attributes_of
from ledgerly.support.tickets import Message
from ledgerly.values import digest


def under_house_rules(finding: Finding, briefing: Briefing, shared: Sequence[Memory]) -> Finding:
    """A proposal that a lesson covers goes to a person instead. The customer is not told the rule."""
    if proposal := finding.proposal:
        attributes = attributes_of(proposal, briefing.evidence.customer)
        for memory in shared:
            if (lesson := lesson_in(memory)) and lesson.escalates(proposal.action, attributes):
                cause = f'lesson {memory.id} applies: "{lesson.text}" The diagnosis: {proposal.diagnosis}'
                facts = {
                    name: value for name, value in finding.facts.items() if name in ("charge", "charges", "ground")
                }
                return found("needs_review", withheld=proposal, lesson=memory.key, **facts).replace(escalation=cause)
    return finding


def record_cases(message: Message, briefing: Briefing, findings: Sequence[Finding], services: Services) -> None:
    """One case for each action that the records supported, or one for the turn if they supported none."""
    proposals: list[tuple[Proposal, str | None]] = [(f.proposal, None) for f in findings if f.proposal]
    proposals += [
        (Proposal.model_validate(f.facts["withheld"]), f.facts["lesson"]) for f in findings if "withheld" in f.facts
    ]
    cases = [_case(message, briefing, proposal, lesson) for proposal, lesson in proposals]
    if not cases and briefing.parts[0].intent in NEEDS and not any(finding.waiting_on for finding in findings):
        cases = [_case(message, briefing, None, None)]
    screen = services.memory.policy.screening
    new = [case for case in cases if services.cases.add(case.replace(text=without_health(case.text, screen)))]
    if new and (helped := _checks_that_helped(briefing, services.memory.list(None))):
        with services.memory.library() as library:
            library.helped(helped, message.at)


def _case(message: Message, briefing: Briefing, proposal: Proposal | None, lesson: str | None) -> Case:
    part = next((p for p in briefing.parts if proposal and ACTIONS.get(p.intent) == proposal.action), briefing.parts[0])
    books = [(entry.memory.id, runbook_in(entry.memory)) for entry in briefing.recalled]
    return Case(
        id="case_" + digest(message.customer_id, message.id, proposal and proposal.subject),
        customer_id=message.customer_id,
        ticket_id=message.ticket_id,
        intent=part.intent,
        text=part.text,
        at=message.at,
        tools=look_ups_in(briefing.calls),
        runbook_id=next((id for id, book in books if book and book.serves(part.intent)), None),
        action=proposal.action if proposal else None,
        attributes=attributes_of(proposal, briefing.evidence.customer) if proposal else {},
        approval_id=message.approval_id(proposal.subject) if proposal and not lesson else None,
        escalated_by=lesson,
    )


def _checks_that_helped(briefing: Briefing, shared: Sequence[Memory]) -> list[str]:
    """The lessons without whose look-up something else would have been proposed."""
    actions = {ACTIONS.get(part.intent) for part in briefing.parts}
    checks = {
        m.key or "": lesson.read
        for m in shared
        if (lesson := lesson_in(m)) and lesson.read and lesson.before in actions
    }
    proposed = propose(briefing) if checks else []
    return [
        key
        for key, tool in checks.items()
        if propose(replace(briefing, evidence=_without(briefing.evidence, LOOK_UPS[tool].gives))) != proposed
    ]


def _without(evidence: Evidence, fields: Sequence[str]) -> Evidence:
    return Evidence(**{name: value for name, value in evidence if name not in fields})
