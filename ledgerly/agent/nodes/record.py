"""The turn is put on record: its approvals, its memories, its place in the thread, and its outcome."""

from ledgerly.agent.context import Services, findings_in, message_in
from ledgerly.agent.state import State
from ledgerly.agent.tools import look_ups_in, succeeded
from ledgerly.language.mood import NEGATION
from ledgerly.language.sentences import clip
from ledgerly.memory.working import Line, WorkingMemory
from ledgerly.reasoning.protocol import Briefing
from ledgerly.support import episodes as observing
from ledgerly.support.approvals import Approval
from ledgerly.support.findings import Finding, Proposal, Question
from ledgerly.support.intents import CHATTER
from ledgerly.support.learning.enforcement import record_cases
from ledgerly.support.learning.reflection import judge, reflect
from ledgerly.support.tickets import Message, Outcome, Status, Trace, Turn
from ledgerly.values import Json

_LATEST = "\nThe customer's latest message: "


def write_memory(state: State, services: Services) -> Json:
    message, briefing, findings = message_in(state), services.briefing(state), findings_in(state)
    approvals = _approvals(message, briefing, findings, services)
    question = _open_question(briefing, findings) if not state["failure"] else None
    escalation = _escalation(state["failure"], message, briefing, findings, services)
    outcome = Outcome(
        ticket_id=message.ticket_id,
        customer_id=message.customer_id,
        status=_status(bool(state["failure"]), approvals, escalation, question, briefing),
        intent=briefing.parts[0].intent,
        lane=state["lane"],
        reply=state["reply"],
        approvals=approvals,
        recalled=briefing.recalled,
        tool_calls=briefing.calls,
        escalation=escalation,
        reasoner=services.reasoner.name,
        usage=briefing.usage,
        degraded=state["degraded"],
    )
    services.memory.submit(message.customer_id, observing.job_for(state, briefing, services))
    _learn(state, message, briefing, findings, services)
    working = _working_memory(state, briefing, services)
    _record_turn(state, message, outcome, services)
    _update_tickets(outcome, message, services)
    return {
        "outcome": outcome.to_json(),
        "working": working.to_json(),
        "question": question and question.to_json(),
        "waiting": [approval.id for approval in approvals if approval.ticket_id == message.ticket_id],
    }


def _approvals(message: Message, briefing: Briefing, findings: list[Finding], services: Services) -> list[Approval]:
    """Open this turn's requests, and return all that the ticket now waits on."""
    for proposal in (finding.proposal for finding in findings if finding.proposal):
        services.approvals.open(_request(proposal, message, briefing, services), services.clock())
    for id in (id for finding in findings for id in finding.withdraws):
        if (unwanted := services.approvals.get(id)).status == "pending":
            services.approvals.change(unwanted, status="withdrawn", result="withdrawn by the customer")
    followed = {finding.waiting_on for finding in findings}
    pending = services.approvals.pending(message.customer_id)
    return [_shown(message, a, services) for a in pending if a.ticket_id == message.ticket_id or a.id in followed]


def _shown(message: Message, approval: Approval, services: Services) -> Approval:
    """The reviewer sees the first message and the latest ones, which may change their mind."""
    if message.text in approval.messages:
        return approval
    first, *later = approval.messages
    return services.approvals.change(approval, messages=[first, *later[-8:], message.text])


def _request(proposal: Proposal, message: Message, briefing: Briefing, services: Services) -> Approval:
    evidence = briefing.evidence
    charges = [charge for charge in evidence.charges if charge.id in proposal.charges]
    relevant = {
        "charges": charges,
        "invoices": [invoice for invoice in evidence.invoices if any(c.invoice_id == invoice.id for c in charges)],
        "refunds": [refund for refund in evidence.refunds if refund.charge_id in proposal.charges],
        "plans": [plan for plan in evidence.plans if plan.id == proposal.args.get("plan")],
    }
    return Approval(
        **dict(proposal),
        id=message.approval_id(proposal.subject),
        ticket_id=message.ticket_id,
        customer_id=message.customer_id,
        requested_at=services.clock(),
        policy_version=briefing.policy.version,
        messages=[said.text for said in services.tickets.messages(message.ticket_id)][-5:],
        evidence=evidence.replace(**relevant),
        checks=look_ups_in(briefing.calls),
        memories=[recalled.memory for recalled in briefing.recalled],
    )


def _learn(state: State, message: Message, briefing: Briefing, findings: list[Finding], services: Services) -> None:
    """A message leaves cases behind, and a decision is a verdict on one of them."""
    if not state["decided"]:
        if not state["failure"] or any(finding.proposal for finding in findings):
            record_cases(message, briefing, findings, services)
        return
    for case in services.cases.of_ticket(message.ticket_id):
        if case.approval_id in state["decided"] and (verdict := services.approvals.get(case.approval_id).verdict):
            judge(case, services, decision=verdict)
    reflect(services)


def _open_question(briefing: Briefing, findings: list[Finding]) -> Question | None:
    """A question outlasts "one sec", but not "no"."""
    asked = sorted((finding.question for finding in findings if finding.question), key=lambda q: q.optional)
    if asked:
        return asked[0]
    stalling = briefing.parts[0].intent in (*CHATTER, "faq") and not NEGATION.search(briefing.message)
    return briefing.question if stalling else None


def _escalation(
    failure: str, message: Message, briefing: Briefing, findings: list[Finding], services: Services
) -> str | None:
    causes = [cause for cause in (failure, *(finding.escalation for finding in findings)) if cause]
    if not causes:
        return None
    said = services.tickets.messages(message.ticket_id)
    return "\n".join(
        [
            f"Why: {'; '.join(dict.fromkeys(causes))}",
            *(f"Customer: {clip(each.text, 150)}" for each in [*said[:1], *said[1:][-3:]]),
            *(f"Agent: {clip(turn.text, 150)}" for turn in briefing.working.turns[-1:]),
            *(f"Rule: {rule}" for rule in briefing.working.pinned),
            *(f"Memory: {clip(memory.text, 60)}" for memory in briefing.memories[:3]),
            *(f"{key.replace('_', ' ').capitalize()}: {value}" for key, value in briefing.profile.items()),
        ]
    )


def _status(
    failed: bool,
    approvals: list[Approval],
    escalation: str | None,
    question: Question | None,
    briefing: Briefing,
) -> Status:
    if approvals and not failed:
        return "awaiting_approval"
    if escalation or (briefing.with_a_person and briefing.parts[0].intent in CHATTER):
        return "escalated"
    return "needs_info" if question and not question.optional else "answered"


def _working_memory(state: State, briefing: Briefing, services: Services) -> WorkingMemory:
    budget = services.memory.policy.working
    turns = [] if state["decided"] else [Line(speaker="customer", text=briefing.message)]
    pins = [call.args["quote"] for call in briefing.called("pin_memory") if succeeded(call)]
    working = briefing.working.with_pins(pins, budget)
    for turn in (*turns, Line(speaker="agent", text=state["reply"])):
        working = working.with_turn(turn, budget, services.reasoner.summarise, may_pin=not briefing.planted)
    return working


def _record_turn(state: State, message: Message, outcome: Outcome, services: Services) -> None:
    trace = Trace(path=[*state["path"], "write_memory"], held_back={} if state["decided"] else state["held_back"])
    services.tickets.answer(message, outcome, trace)
    for approval in map(services.approvals.get, state["decided"]):
        text = f"{approval.summary}: {approval.result}. {approval.reason or ''}".strip()
        at = approval.decided_at or message.at
        turn = Turn(speaker="reviewer", by=approval.decided_by, text=text, at=at, outcome=outcome, trace=trace)
        services.tickets.add_turn(message.replace(id=f"decision:{approval.id}"), turn)


def _update_tickets(outcome: Outcome, message: Message, services: Services) -> None:
    """A ticket that has gone to a person stays with them. Tickets that followed a decided approval are done."""
    tickets = services.tickets
    pending = {approval.id for approval in services.approvals.pending(outcome.customer_id)}
    for other in tickets.find(customer_id=outcome.customer_id, status="awaiting_approval"):
        if pending.isdisjoint(other.waiting_on):
            tickets.change(other.id, status="escalated" if other.escalation else "answered", waiting_on=[])
    before = tickets.get(outcome.ticket_id)
    escalation = outcome.escalation or (before and before.escalation)
    if escalation and (said := clip(message.text, 150)) not in escalation:
        escalation = f"{escalation.partition(_LATEST)[0]}{_LATEST}{said}"  # it may be "actually, don't cancel"
    tickets.change(
        outcome.ticket_id,
        status="escalated" if escalation else outcome.status,
        active_at=max(services.clock(), message.at),
        escalation=escalation,
        waiting_on=[approval.id for approval in outcome.approvals],
    )
