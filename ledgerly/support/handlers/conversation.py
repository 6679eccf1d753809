"""Requests about the conversation itself: news of an earlier request, withdrawals, hand-overs and small talk."""

from ledgerly.billing.diagnosis import diagnose
from ledgerly.billing.ids import without_ids
from ledgerly.billing.records import Evidence
from ledgerly.support.approvals import ApprovalBrief
from ledgerly.support.findings import Finding, FindingKind, Proposal, Question, found
from ledgerly.support.handlers import help_centre, records
from ledgerly.support.handlers.questions import ask, offer_person
from ledgerly.support.interpretation import RecordRef, Request
from ledgerly.support.registry import Registry
from ledgerly.support.turn import TurnContext

_REFUND_IS: dict[str, FindingKind] = {
    "succeeded": "refund_succeeded",
    "pending": "refund_pending",
    "failed": "refund_failed",
}


def forget_request(request: Request, turn: TurnContext) -> list[Finding]:
    cause = "the customer asks to be forgotten; confirm who is asking before erasing anything"
    return [found("forget_request").replace(escalation=cause)]


def human_request(request: Request, turn: TurnContext) -> list[Finding]:
    if turn.question and turn.question.colleague:
        return [found("back_to_colleague").replace(escalation=f"the customer replies to {turn.question.colleague}")]
    if turn.after_an_answer and turn.interpretation.unhelpful:
        return [found("did_not_help").replace(escalation="the team's published answer did not help")]
    return [found("human_request").replace(escalation="the customer asks for a person")]


def exception_request(request: Request, turn: TurnContext) -> list[Finding]:
    return [found("exception_request").replace(escalation="the customer asks for an exception to the refund policy")]


def small_talk(request: Request, turn: TurnContext) -> list[Finding]:
    return [found("small_talk", opening=not turn.working.turns and request.aspect == "greeting")]


def ticket_status(request: Request, turn: TurnContext) -> list[Finding]:
    rejected = _last_rejected([a for a in turn.approvals if a.ticket_id == turn.ticket_id] or turn.approvals)
    if rejected and request.aspect == "cause":
        return [_was_rejected(rejected, request)]
    if turn.pending:
        return [waiting(id, proposal, turn.registry) for id, proposal in turn.pending.items()]
    if turn.with_a_person:
        return [found("still_with_a_person").replace(escalation="the customer writes again, and is still waiting")]
    outcomes = [memory for memory in turn.memories if memory.source == "agent"]
    if latest := max(reversed(outcomes), key=lambda memory: memory.valid_from, default=None):
        text = without_ids(latest.text)
        finding = found("last_outcome", memory=latest.model_dump(exclude={"data"}) | {"text": text})
        return [offer_person(finding.replace(quotes=[text], memories=[latest.id]), request)]
    return [found("nothing_open").replace(question=Question(request=request.replace(intent="unclear")))]


def refund_status(request: Request, turn: TurnContext) -> list[Finding]:
    evidence = turn.evidence
    with_a_refund = {refund.charge_id for refund in evidence.refunds}
    refunded = [charge for charge in evidence.charges if charge.id in with_a_refund]
    chosen = {charge.id for charge in records.named(refunded, request.about, evidence)}
    refunds = [refund for refund in evidence.refunds if refund.charge_id in chosen or not chosen]
    asked_for = [approval for approval in turn.approvals if approval.action == "issue_refund"]
    findings = [waiting(a.id, a, turn.registry) for a in asked_for if a.status == "pending"]
    if not chosen and (rejected := _last_rejected(asked_for)):
        findings.append(_was_rejected(rejected, request))
    for entry in turn.unconfirmed:
        unknown = found("refund_unknown", refund=entry, charge_id=entry.charge_id).replace(charges=[entry.charge_id])
        findings.append(unknown.replace(escalation=f"the result of refund {entry.id} is still unknown"))
    if refunds and (chosen or not findings):
        latest = refunds[-1]
        related = _paid_for_the_same(latest.charge_id, evidence)
        for refund in [r for r in refunds if r == latest or (r.charge_id in related and r.status != "failed")]:
            charge_id, failed = refund.charge_id, refund.status == "failed"
            findings.append(
                found(_REFUND_IS[refund.status], refund=refund, charge_id=charge_id).replace(
                    charges=[charge_id],
                    refunded=[charge_id] * (refund.status == "succeeded"),
                    escalation=f"refund {refund.id} on {charge_id} failed" if failed else None,
                )
            )
    would_ask = Question(request=request.replace(intent="refund_request", wants="action"))
    return findings or [found("no_refund").replace(question=would_ask)]


def withdrawal(request: Request, turn: TurnContext) -> list[Finding]:
    """Withdraws this ticket's requests, and only those of the kind that the customer names, if they name one."""
    ids = [id for id in turn.waiting if request.action in (None, turn.pending[id].action)]
    return [found("withdrawn", withdrew=bool(ids)).replace(withdraws=ids)]


def unclear(request: Request, turn: TurnContext) -> list[Finding]:
    """Money is never proposed on a guess, but a duplicate in the records is worth a question.

    Only someone who has said next to nothing is asked what they mean. Anything else is for an article or a person.
    """
    recent = [v for v in diagnose(turn.evidence) if v.owed and turn.policy.in_window(v.at, turn.at)]
    dealt_with = {charge_id for approval in turn.approvals for charge_id in approval.charges}
    duplicate = next((verdict for verdict in recent[:1] if verdict.charge.id not in dealt_with), None)
    if request.unreadable:
        cause = "the message is in a language that the built-in reasoner cannot read"
        cause += f", and the records show that {duplicate.charge.id} is a duplicate" if duplicate else ""
        return [found("unreadable").replace(escalation=cause)]
    if duplicate and not request.asked:
        about_it = request.replace(about=RecordRef(ids=[duplicate.charge.id]))
        question = Question(request=about_it, on_yes="duplicate_charge")
        return [found("is_it_this", charges=duplicate.charges).replace(question=question)]
    if request.unsure:
        return help_centre.faq(request, turn)
    asking = found("out_of_scope" if request.intent == "out_of_scope" else "unclear")
    return help_centre.answer_to(request, turn) or [ask(asking, request)]


def waiting(approval_id: str, proposal: Proposal, registry: Registry) -> Finding:
    return registry.action(proposal.action).still_waiting(proposal).replace(waiting_on=approval_id)


def _paid_for_the_same(charge_id: str, evidence: Evidence) -> set[str]:
    repeated = (v for v in diagnose(evidence) if v.kind in ("duplicate", "already_refunded", "already_credited"))
    return {charge_id, *(each.id for verdict in repeated if verdict.touches({charge_id}) for each in verdict.charges)}


def _last_rejected(approvals: list[ApprovalBrief]) -> ApprovalBrief | None:
    """The latest of them, if it was rejected."""
    return approvals[-1] if approvals and approvals[-1].status == "rejected" else None


def _was_rejected(approval: ApprovalBrief, request: Request) -> Finding:
    summary = without_ids(approval.summary).replace("_", " ")
    return offer_person(found("was_rejected", summary=summary).replace(quotes=[summary]), request)
