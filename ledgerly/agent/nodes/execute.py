"""A decision is carried out. What each action does is in its own file, under `support/actions/`."""

import logging

from langgraph.runtime import Runtime
from langgraph.types import Overwrite

from ledgerly.agent.context import Context
from ledgerly.agent.nodes.human_approval import DECIDED
from ledgerly.agent.nodes.validate import named
from ledgerly.agent.state import State, Update, new_reply
from ledgerly.billing.backend import RefusedError
from ledgerly.billing.guards import GuardError
from ledgerly.billing.records import Evidence, Refund
from ledgerly.errors import ApprovalError, StorageError
from ledgerly.memory.model import Decision
from ledgerly.support.actions.base import Done, Execution
from ledgerly.support.approvals import Approval
from ledgerly.support.assessment import with_one_offer
from ledgerly.support.findings import Finding, found
from ledgerly.support.handlers.conversation import waiting
from ledgerly.support.handlers.questions import offer_person
from ledgerly.support.interpretation import RecordRef, Request
from ledgerly.support.learning.enforcement import required_before
from ledgerly.support.long_histories import in_view
from ledgerly.support.look_ups import LOOK_UPS, read_afresh

log = logging.getLogger(__name__)


def execute(state: State, runtime: Runtime[Context]) -> Update:
    context, message = runtime.context, state.current.message
    decided = [context.approvals.get(id) for id in state.current.decided]
    # A checkpoint can be edited, so only the approval's own row says that a person has decided.
    if undecided := [approval.id for approval in decided if approval.status not in DECIDED]:
        raise ApprovalError(f"Nobody has decided {undecided[0]}, so it is not carried out. Answer its interrupt.")
    context.tickets.change(message.ticket_id, status="working")
    findings = [finding for approval in decided for finding in _carry_out(approval, context)]
    findings += [waiting(id, context.approvals.get(id), context.registry) for id in state.thread.waiting]
    try:
        concerned = [RecordRef(ids=approval.charges) for approval in decided]
        evidence = in_view(read_afresh(LOOK_UPS, context.backend, message.customer_id), concerned)
    except Exception:  # money may have moved, so the turn must go on to say so
        log.warning("The records could not be read again", exc_info=True)
        evidence = _as_last_seen(decided, context)

    read, ticket = state.interpretation, context.tickets.get(message.ticket_id)
    # This turn is about what was decided, whatever else the last message asked. That may have been a mere nudge.
    actions = {approval.action for approval in decided}
    requests = [request for request in read.requests if context.registry.intent(request.intent).action in actions]
    intent = context.registry.action(decided[0].action).intent_behind(decided[0])
    read = read.replace(requests=requests or [Request(intent=intent, quote=decided[0].messages[0])])
    findings = [named(finding, evidence, context) for finding in findings]
    turn = state.current.replace(
        approvals=context.approvals.in_brief(message.customer_id),
        with_a_person=bool(ticket and ticket.escalation),
        refused_answer=None,
    )
    # The wait may have taken days, so the reply draws on no memory or result that could have gone since.
    lasting = (*LOOK_UPS, *context.registry.actions, "search_policy")
    return new_reply() | Update(
        findings=with_one_offer(findings),
        evidence=evidence,
        interpretation=read,
        turn=turn,
        memory=context.recall.still_current(message.customer_id, state.memory),
        calls=Overwrite([call for call in state.calls if call.name in lasting]),
    )


def _carry_out(approval: Approval, context: Context) -> list[Finding]:
    if approval.status == "rejected":
        turned_down = context.registry.action(approval.action).turned_down(approval)
        done = Done(offer_person(turned_down, Request(intent="human_request", quote=approval.summary)), "rejected")
    else:
        done = _blocked(approval.result or "") if approval.status == "escalated" else _run(approval, context)
    # Read again, since a user's action notes on it that it has begun.
    finding, latest = done.finding, context.approvals.get(approval.id)
    status = "escalated" if finding.kind == "blocked" else latest.status
    context.approvals.change(latest, result=done.result, status=status)
    finding = finding.replace(
        facts=finding.facts | {"policy_version": approval.policy_version},
        decision=Decision(reason=approval.reason or approval.diagnosis, policy_version=approval.policy_version),
        charges=list(dict.fromkeys([*finding.charges, *approval.charges])),
        memories=[memory.id for memory in approval.memories] if finding.refunded else [],
    )
    return [finding, done.left_to_do] if done.left_to_do else [finding]


def _run(approval: Approval, context: Context) -> Done:
    action = context.registry.require_action(approval)
    # A check learned while the approval waited applies too.
    required = [tool for tool in required_before(approval.action, context.memory.list(None)) if tool in LOOK_UPS]
    checks = list(dict.fromkeys([*approval.checks, *required]))
    execution = Execution(context.backend, context.ledger, context.approvals, context.clock, checks, context.sandbox)
    try:
        return action.carry_out(approval, execution)
    except (GuardError, RefusedError) as error:
        return _blocked(f"nothing was paid or changed, because {error}")
    except StorageError:
        raise  # the turn cannot be recorded either, so it stays unfinished and is resumed later
    except Exception as error:
        log.warning("%s could not be carried out", approval.id, exc_info=True)
        what = approval.action if approval.action in context.registry.intents else "the billing system"
        return _blocked(f"{what} failed ({error}), so check its records")


def _blocked(cause: str) -> Done:
    return Done(found("blocked").replace(escalation=cause), cause)


def _as_last_seen(decided: list[Approval], context: Context) -> Evidence:
    """The records for when billing cannot be read: what the reviewer saw, with the refunds made since."""
    made = [
        Refund(
            id=entry.refund_id,
            created_at=entry.reserved_at,
            **entry.model_dump(include={"charge_id", "amount", "currency", "status"}),
        )
        for entry in context.ledger.entries(decided[0].customer_id)
        if entry.refund_id and any(entry.id == approval.id for approval in decided)
    ]
    charges = {charge.id: charge for approval in decided for charge in approval.evidence.charges}
    return decided[0].evidence.replace(charges=list(charges.values()), refunds=[*decided[0].evidence.refunds, *made])
