"""The turn is put on record: its approvals are opened, and its outcome is stored with the ticket."""

from langchain_core.messages import AIMessage
from langgraph.runtime import Runtime

from ledgerly.agent.context import Context
from ledgerly.agent.state import MESSAGE_TOKENS, State, Update
from ledgerly.language.sentences import clip
from ledgerly.support import hand_over
from ledgerly.support.approvals import UNVERIFIED, Approval, Approvals
from ledgerly.support.findings import Finding, Proposal, Question
from ledgerly.support.follow_ups import still_open
from ledgerly.support.registry import CHATTER
from ledgerly.support.requests import RequestOutcome, request_outcomes
from ledgerly.support.tickets import Message, Outcome, Status, Trace, Turn
from ledgerly.support.turn import TurnContext


def record(state: State, runtime: Runtime[Context]) -> Update:
    context, message = runtime.context, state.current.message
    turn = context.view(state)
    approvals = _approvals(message, turn, state.findings, context)
    question = None if state.failure else _open_question(turn, state.findings)
    requests = request_outcomes(turn.requests, state.findings, failed=bool(state.failure))
    escalation = _escalation(state, requests, turn, context)
    outcome = Outcome(
        ticket_id=message.ticket_id,
        customer_id=message.customer_id,
        status=_status(bool(approvals) and not state.failure, escalation, question, turn),
        intent=turn.requests[0].intent,
        lane=turn.registry.lane_for(turn.requests),
        reply=state.reply,
        approvals=approvals,
        recalled=turn.recalled,
        tool_calls=turn.calls,
        escalation=escalation,
        reasoner=context.reasoner.name,
        usage=turn.usage,
        degraded=state.memory.degraded,
        requests=requests,
    )
    _store_turn(state, outcome, context)
    hand_over.update_tickets(outcome, message, context.clock(), context.tickets, context.approvals)
    thread = state.thread.replace(
        question=question,
        waiting=[approval.id for approval in approvals if approval.ticket_id == message.ticket_id],
        under_way=state.thread.under_way or outcome.intent not in CHATTER,
    )
    reply = AIMessage(clip(state.reply, MESSAGE_TOKENS), id=":".join(["reply", message.id, *state.current.decided]))
    return Update(outcome=outcome, thread=thread, messages=[reply])


def _approvals(message: Message, turn: TurnContext, findings: list[Finding], context: Context) -> list[Approval]:
    """Open this turn's requests, withdraw those taken back, and return all that the ticket now waits on."""
    approvals = context.approvals
    proposals = [finding.proposal for finding in findings if finding.proposal]
    for proposal in proposals:
        approvals.open(_request(proposal, message, turn, context), context.clock())
    for id in (id for finding in findings for id in finding.withdraws):
        if (unwanted := approvals.get(id)).status == "pending":
            approvals.change(unwanted, status="withdrawn", result="withdrawn by the customer")
    followed = {finding.waiting_on for finding in findings}
    pending = approvals.pending(message.customer_id)
    return [_shown(message, a, approvals) for a in pending if a.ticket_id == message.ticket_id or a.id in followed]


def _shown(message: Message, approval: Approval, approvals: Approvals) -> Approval:
    """The approval with this message added. The reviewer sees the first and the latest, which may change their mind."""
    if message.unverified:
        approval = approvals.change(approval, unverified=True)
    if message.text in approval.messages:
        return approval
    first, *later = approval.messages
    return approvals.change(approval, messages=[first, *later[-8:], message.text])


def _request(proposal: Proposal, message: Message, turn: TurnContext, context: Context) -> Approval:
    evidence = turn.evidence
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
        requested_at=context.clock(),
        policy_version=turn.policy.version,
        messages=[said.text for said in context.tickets.messages(message.ticket_id)][-5:],
        unverified=any(said.unverified for said in context.tickets.messages(message.ticket_id)),
        evidence=evidence.replace(**relevant),
        checks=turn.look_ups,
        memories=[recalled.memory for recalled in turn.recalled],
    )


def _open_question(turn: TurnContext, findings: list[Finding]) -> Question | None:
    asked = sorted((finding.question for finding in findings if finding.question), key=lambda q: q.optional)
    return asked[0] if asked else still_open(turn.interpretation, turn.question)


def _escalation(state: State, requests: list[RequestOutcome], turn: TurnContext, context: Context) -> str | None:
    if not (causes := [cause for cause in (state.failure, *(f.escalation for f in state.findings)) if cause]):
        return None
    before_this_turn = turn.working.turns[: -1 if state.current.decided else -2]
    said = context.tickets.messages(turn.ticket_id)
    causes += [] if state.current.decided else [call.args["summary"] for call in turn.called("escalate")]
    causes += [UNVERIFIED] * any(each.unverified for each in said)
    return hand_over.summary(causes, requests, said, before_this_turn[-1] if before_this_turn else None, turn)


def _status(waits: bool, escalation: str | None, question: Question | None, turn: TurnContext) -> Status:
    if waits:
        return "awaiting_approval"
    if escalation or (turn.with_a_person and turn.requests[0].intent in CHATTER):
        return "escalated"
    return "needs_info" if question and not question.optional else "answered"


def _store_turn(state: State, outcome: Outcome, context: Context) -> None:
    message, decided = state.current.message, state.current.decided
    trace = Trace(path=[*state.path, "record"], held_back={} if decided else state.memory.held_back)
    context.tickets.answer(message, outcome, trace)
    for approval in map(context.approvals.get, decided):
        text = f"{approval.headline}: {approval.result}. {approval.reason or ''}".strip()
        at = approval.decided_at or message.at
        turn = Turn(speaker="reviewer", by=approval.decided_by, text=text, at=at, outcome=outcome, trace=trace)
        context.tickets.add_turn(message.replace(id=f"decision:{approval.id}"), turn)
        # Another ticket that waits on it has been told that it is pending, so it is told the end too.
        for other in context.tickets.find(customer_id=message.customer_id):
            if approval.id in other.waiting_on and other.id != message.ticket_id:
                place = message.replace(id=f"decision:{approval.id}:{other.id}", ticket_id=other.id)
                context.tickets.add_turn(place, turn.replace(outcome=outcome.replace(ticket_id=other.id)))
