"""The cases that a turn leaves behind, for people's verdicts to judge later."""

from collections.abc import Sequence
from dataclasses import replace

from ledgerly.billing.records import Evidence
from ledgerly.memory.kinds.procedural import runbook_in
from ledgerly.memory.kinds.reflective import lesson_in
from ledgerly.memory.model import Memory
from ledgerly.memory.observe import Screen
from ledgerly.support.assessment import propose
from ledgerly.support.findings import Finding, Proposal
from ledgerly.support.learning.cases import Case, attributes_of
from ledgerly.support.learning.learner import Learner
from ledgerly.support.look_ups import LOOK_UPS
from ledgerly.support.tickets import Message
from ledgerly.support.turn import TurnContext
from ledgerly.values import digest


def record_cases(
    message: Message, turn: TurnContext, findings: Sequence[Finding], learner: Learner, screen: Screen
) -> None:
    """Store a case for each action that the records supported, or one for the turn if they supported none."""
    cases = [_case(message, turn, proposal, f.lesson) for f in findings if (proposal := f.proposal or f.withheld)]
    investigated = turn.registry.intent(turn.requests[0].intent).look_ups
    if not cases and investigated and not any(finding.waiting_on for finding in findings):
        cases = [_case(message, turn, None, None)]
    new = [case for case in cases if learner.cases.add(case.replace(text=screen.clean(case.text)))]
    if new and (helped := _checks_that_helped(turn, [entry.memory for entry in turn.recalled])):
        with learner.memory.edit_shared() as shared:
            shared.helped(helped, message.at)


def _case(message: Message, turn: TurnContext, proposal: Proposal | None, lesson: str | None) -> Case:
    leading = (r for r in turn.requests if proposal and turn.registry.intent(r.intent).action == proposal.action)
    request = next(leading, turn.requests[0])
    books = [(entry.memory.id, runbook_in(entry.memory)) for entry in turn.recalled]
    return Case(
        id="case_" + digest(message.customer_id, message.id, proposal and proposal.subject),
        customer_id=message.customer_id,
        ticket_id=message.ticket_id,
        intent=request.intent,
        text=request.quote,
        request=request.replace(quote="", query=""),
        at=message.at,
        tools=turn.look_ups,
        runbook_id=next((id for id, book in books if book and book.serves(request.intent)), None),
        action=proposal.action if proposal else None,
        attributes=attributes_of(proposal, turn.evidence.customer, turn.registry) if proposal else {},
        approval_id=message.approval_id(proposal.subject) if proposal and not lesson else None,
        escalated_by=lesson,
    )


def _checks_that_helped(turn: TurnContext, recalled: Sequence[Memory]) -> list[str]:
    """The lessons without whose look-up something else would have been proposed."""
    checks = {m.key or "": lesson.read for m in recalled if (lesson := lesson_in(m)) and lesson.read in LOOK_UPS}
    proposed = propose(turn) if checks else []
    return [
        key
        for key, tool in checks.items()
        if (less := _without(turn.evidence, LOOK_UPS[tool or ""].gives)) != turn.evidence
        and propose(replace(turn, evidence=less)) != proposed
    ]


def _without(evidence: Evidence, fields: Sequence[str]) -> Evidence:
    return Evidence(**{name: value for name, value in evidence if name not in fields})
