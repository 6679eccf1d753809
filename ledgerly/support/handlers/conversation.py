"""Findings that move the conversation: questions, offers, hand-overs, and answers that need no records."""

import json

from ledgerly.billing.diagnosis import diagnose
from ledgerly.language.sentences import pattern
from ledgerly.reasoning.protocol import Briefing
from ledgerly.support.findings import Finding, Proposal, Question, found
from ledgerly.support.intents import Intent, Part

_REASONS: dict[Intent, str] = {
    "forget_request": "the customer asks to be forgotten; confirm who is asking before erasing anything",
    "human_request": "the customer asks for a person",
    "technical_issue": "this is not a billing matter that the agent can handle",
    "exception_request": "the customer asks for an exception to the refund policy",
}


_ACTION_NAMES = {
    "issue_refund": pattern(r"refund\w*"),
    "change_plan": pattern(r"plan|(?:up|down)grade|switch"),
    "something else": pattern(r"cancel(?! (?:that|the|my) request| that)|delete|erase"),
}
_ALARM = pattern(
    r"stolen|hacked|identity theft|lawyers?|solicitor|attorney|legal action|sue you|(?:file|start|raise) a chargeback"
)


def ask(finding: Finding, part: Part, giving_up: str = "the request is still unclear") -> Finding:
    """A customer is asked once. If that does not settle it, a person takes over."""
    if part.asked:
        return found("handed_over").replace(escalation=giving_up)
    return finding.replace(question=Question(intent=part.intent, text=part.text))


def offer_exception(finding: Finding, part: Part) -> Finding:
    return finding.replace(
        question=Question(intent=part.intent, text=part.text, on_yes="exception_request", optional=True)
    )


def offer_person(finding: Finding, part: Part) -> Finding:
    return finding.replace(question=Question(intent=part.intent, text=part.text, on_yes="human_request", optional=True))


def hand_over(part: Part, briefing: Briefing) -> list[Finding]:
    kind = "handed_over" if part.intent == "technical_issue" else part.intent
    return [found(kind).replace(escalation=_REASONS[part.intent])]


def faq(part: Part, briefing: Briefing) -> list[Finding]:
    for call in briefing.called("search_policy"):
        if call.args.get("query") == part.text and (passage := json.loads(call.result or "{}").get("article")):
            return [found("article", **passage).replace(quotes=[passage["text"]])]
    return [found("no_article").replace(escalation="no help article answers the question")]


def small_talk(part: Part, briefing: Briefing) -> list[Finding]:
    return [found("small_talk", opening=not briefing.working.turns and "thank" not in part.text.lower())]


def ticket_status(part: Part, briefing: Briefing) -> list[Finding]:
    if briefing.pending:
        return [waiting(id, proposal) for id, proposal in briefing.pending.items()]
    if briefing.with_a_person:
        return [found("still_with_a_person")]
    outcomes = [memory for memory in briefing.memories if memory.source == "agent"]
    if latest := max(reversed(outcomes), key=lambda memory: memory.valid_from, default=None):
        return [
            offer_person(found("last_outcome", memory=latest).replace(quotes=[latest.text], memories=[latest.id]), part)
        ]
    return [found("nothing_open").replace(question=Question(intent="unclear", text=part.text))]


def withdrawal(part: Part, briefing: Briefing) -> list[Finding]:
    """Only this ticket's requests, and only of the kind that the customer names, if they name one."""
    named = [action for action, cue in _ACTION_NAMES.items() if cue.search(part.text)]
    pending = {id: briefing.pending[id] for id in briefing.waiting if id in briefing.pending}
    ids = [id for id, proposal in pending.items() if proposal.action in named or not named]
    return [found("withdrawn", withdrew=bool(ids)).replace(withdraws=ids)]


def alarm(briefing: Briefing) -> list[Finding]:
    """Whatever else a message is about, a person must hear of fraud or a legal threat."""
    match = _ALARM.search(briefing.message)
    return [found("alarm").replace(escalation=f'the customer writes of "{match[0]}"')] if match else []


def unclear(part: Part, briefing: Briefing) -> list[Finding]:
    """Money is never proposed on a guess at what was meant, but a duplicate in the records is worth a question."""
    recent = [v for v in diagnose(briefing.evidence) if v.owed and briefing.policy.in_window(v.at, briefing.at)]
    proposed = {proposal.args.get("charge_id") for proposal in briefing.pending.values()}
    if not part.asked and recent and recent[0].charge.id not in proposed:
        question = Question(intent=part.intent, text=part.text, on_yes="duplicate_charge")
        return [found("is_it_this", charges=recent[0].charges).replace(question=question)]
    return [ask(found(part.intent), part)]


def waiting(approval_id: str, proposal: Proposal) -> Finding:
    amount = proposal.currency and {"amount": proposal.args["amount"], "currency": proposal.currency}
    return found("waiting", args=proposal.args, owed=amount).replace(waiting_on=approval_id)


def unless_pending(finding: Finding, briefing: Briefing) -> Finding:
    """What already waits for approval is not proposed a second time."""
    for id, pending in briefing.pending.items():
        if (new := finding.proposal) and new.subject == pending.subject and new.args == pending.args:
            return waiting(id, pending)
    return finding
