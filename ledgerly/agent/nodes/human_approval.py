"""The graph stops for a person, records their decision, and carries it out."""

import logging

from langgraph.graph import END
from langgraph.types import interrupt

from ledgerly.agent import interrupts as decisions
from ledgerly.agent.context import Services, message_in
from ledgerly.agent.nodes.receive import NEW_REPLY
from ledgerly.agent.state import State
from ledgerly.agent.tools import LOOK_UPS, read_afresh
from ledgerly.billing.backend import RefusedError
from ledgerly.billing.guards import GuardError
from ledgerly.billing.records import Evidence, Refund
from ledgerly.errors import ApprovalError, StorageError
from ledgerly.memory.kinds.procedural import required_before
from ledgerly.support.approvals import Approval
from ledgerly.support.findings import Finding, Question, found
from ledgerly.support.handlers.conversation import waiting
from ledgerly.support.intents import ACTIONS, Intent, Part
from ledgerly.values import Json

log = logging.getLogger(__name__)

_DECIDED = ("approved", "rejected", "escalated")
_INTENTS: dict[str | None, Intent] = {
    "duplicate": "duplicate_charge",
    "annual_renewal": "refund_request",
    None: "plan_change",
}


def if_waiting(state: State) -> str:
    return "human_approval" if state["waiting"] else END


def human_approval(state: State, services: Services) -> Json:
    """Nothing is written before `interrupt()`, because this node runs again from its top on resume."""
    approvals = [services.approvals.get(id) for id in state["waiting"]]
    refused = None
    statuses = {approval.status for approval in approvals}
    # If one is decided already, the process died after recording it, and there is nothing to ask.
    if "pending" in statuses and statuses.isdisjoint(_DECIDED):
        answer = interrupt(decisions.request(approvals, state["refused_answer"]))
        try:
            # A request that another ticket has replaced since it was shown stays replaced.
            for decision in (d for d in decisions.read_answer(answer, approvals) if d.approval.status == "pending"):
                services.approvals.change(
                    decision.approval,
                    status="approved" if decision.approved else "rejected",
                    decided_by=decision.by,
                    decided_at=services.clock(),
                    approved_amount=decision.amount,
                    reason=decision.reason,
                )
        except ApprovalError as error:
            refused = str(error)
    status = {id: services.approvals.get(id).status for id in state["waiting"]}
    return {
        "decided": [id for id in status if status[id] in _DECIDED],
        "waiting": [id for id in status if status[id] == "pending"],
        "refused_answer": refused,
    }


def if_decided(state: State) -> str:
    return "execute" if state["decided"] else if_waiting(state)


def execute(state: State, services: Services) -> Json:
    services.tickets.change(state["ticket_id"], status="working")
    decided = [services.approvals.get(id) for id in state["decided"]]
    findings = [_carry_out(approval, services) for approval in decided]
    findings += [waiting(id, services.approvals.get(id)) for id in state["waiting"]]
    try:
        evidence = read_afresh(LOOK_UPS, services.backend, decided[0].customer_id)
    except Exception:  # money may have moved, so the turn must go on to say so
        log.warning("The records could not be read again", exc_info=True)
        evidence = _as_last_seen(decided, services)
    update = {
        "findings": [finding.to_json() for finding in findings],
        "evidence": evidence.to_json(),
        **services.standing(message_in(state)),
        **NEW_REPLY,
    }
    if not any(part["intent"] in ACTIONS for part in state["parts"]):
        # The last message was about something else, such as a nudge. This turn is about the request again.
        intent = _INTENTS[decided[0].ground]
        update |= {"parts": [Part(intent=intent, text=decided[0].messages[0]).to_json()], "lane": "refund"}
    return update


def _as_last_seen(decided: list[Approval], services: Services) -> Evidence:
    """What the reviewer saw, with the refunds that the ledger has made since."""
    made = [
        Refund(
            id=e.refund_id,
            created_at=e.reserved_at,
            **e.model_dump(include={"charge_id", "amount", "currency", "status"}),
        )
        for e in services.ledger.entries(decided[0].customer_id)
        if e.refund_id and any(e.id == approval.id for approval in decided)
    ]
    charges = {charge.id: charge for approval in decided for charge in approval.evidence.charges}
    return decided[0].evidence.replace(charges=list(charges.values()), refunds=[*decided[0].evidence.refunds, *made])


def _carry_out(approval: Approval, services: Services) -> Finding:
    if approval.status == "rejected":
        offer = Question(intent="refund_request", text=approval.messages[0], on_yes="human_request", optional=True)
        finding, result = found("rejected", args=approval.args).replace(question=offer), "rejected"
    elif approval.status == "escalated":
        finding, result = _blocked(approval.result or ""), approval.result or ""
    else:
        try:
            finding, result = (_refund if approval.action == "issue_refund" else _change_plan)(approval, services)
        except (GuardError, RefusedError) as error:
            result = f"nothing was paid or changed, because {error}"
            finding = _blocked(result)
        except StorageError:
            raise  # the turn cannot be recorded either, so it stays unfinished and is resumed later
        except Exception as error:
            log.warning("%s could not be carried out", approval.id, exc_info=True)
            result = f"the billing system failed ({error}), so check its records"
            finding = _blocked(result)
    services.approvals.change(
        approval, result=result, status="escalated" if finding.kind == "blocked" else approval.status
    )
    decision = {"policy_version": approval.policy_version, "reason": approval.reason or approval.diagnosis}
    return finding.replace(
        facts=finding.facts | decision | {"involved": approval.charges},
        memories=[m.id for m in approval.memories] if finding.refunded else [],
    )


def _refund(approval: Approval, services: Services) -> tuple[Finding, str]:
    charge_id, amount = approval.args["charge_id"], approval.approved_amount or 0
    # A check learned while the approval waited applies too.
    required = [tool for tool in required_before("issue_refund", services.memory.list(None)) if tool in LOOK_UPS]
    checks = dict.fromkeys([*approval.checks, *required])
    entry = services.ledger.pay(
        approval.id,
        approval.customer_id,
        charge_id,
        amount,
        approval.ground or "duplicate",
        read=lambda: read_afresh(checks, services.backend, approval.customer_id),
    )
    finding = found(
        "refund_paid" if entry.status == "succeeded" else f"refund_{entry.status}",
        refund={"id": entry.refund_id, "amount": entry.amount, "currency": entry.currency},
        charge_id=charge_id,
        ground=approval.ground,
        lowered=amount < approval.args["amount"],
    )
    if entry.status in ("failed", "unknown"):
        finding = finding.replace(
            escalation=f"the refund for {approval.id} on {charge_id} has the status {entry.status}"
        )
    return finding.replace(refunded=[charge_id] * (entry.status == "succeeded")), f"refund {entry.status}"


def _change_plan(approval: Approval, services: Services) -> tuple[Finding, str]:
    plan, seen = approval.args["plan"], approval.evidence.customer
    customer, plans = services.backend.customer(approval.customer_id), services.backend.plans()
    if not customer or customer.plan not in (plan, seen and seen.plan):
        raise GuardError("the customer's plan changed while the approval waited")
    if plans and all(offered.id != plan for offered in plans):
        raise GuardError(f"the plan {plan} is no longer offered")
    services.backend.change_plan(approval.customer_id, plan, reference=approval.id)
    return found("plan_changed", plan=plan), "plan changed"


def _blocked(cause: str) -> Finding:
    return found("blocked").replace(escalation=cause)
