"""Requests about the account: its invoices, payments and plan."""

from ledgerly.support.actions.plan_change import PlanChange
from ledgerly.support.findings import Finding, Question, found, handed_over
from ledgerly.support.handlers import records
from ledgerly.support.handlers.questions import ask, offer_person
from ledgerly.support.handlers.refunds import ids_of
from ledgerly.support.interpretation import Request
from ledgerly.support.turn import TurnContext


def failed_payment(request: Request, turn: TurnContext) -> list[Finding]:
    charges = turn.evidence.charges
    failed = [charge for charge in charges if charge.status == "failed"]
    if not failed:
        return [offer_person(found("no_failed_payment", charges=charges[-1:]), request)]
    charge = (records.named(failed, request.about, turn.evidence) or failed)[-1]
    retries = [c for c in charges if c.invoice_id and c.invoice_id == charge.invoice_id and c.status != "failed"][-1:]
    finding = found("failed_payment", charge=charge, retry=retries[0] if retries else None)
    return [finding.replace(charges=ids_of(charge, *retries))]


def invoice_question(request: Request, turn: TurnContext) -> list[Finding]:
    evidence = turn.evidence
    chosen = records.named(evidence.invoices, request.about, evidence)
    if not evidence.invoices or (not chosen and records.names_a_stranger(request.about, evidence)):
        finding = found("no_such_invoice", invoices=evidence.invoices[-3:])
        return [ask(finding, request, "the customer asks about an invoice that the records do not show")]
    listed = [invoice.to_json() | {"paid": evidence.is_paid(invoice)} for invoice in (chosen or evidence.invoices)[-3:]]
    return [offer_person(found("invoices", invoices=listed), request)]


def subscription_question(request: Request, turn: TurnContext) -> list[Finding]:
    evidence = turn.evidence
    if request.aspect == "price":
        return [_prices(turn)]
    finding = found(
        "subscription",
        plan=evidence.customer and evidence.customer.plan,
        ended=evidence.subscriptions and not any(subscription.wanted for subscription in evidence.subscriptions),
        latest=evidence.invoices[-1] if evidence.invoices else None,
        unpaid=[invoice for invoice in evidence.invoices if not evidence.is_paid(invoice)][-3:],
    )
    return [finding]


def plan_change(request: Request, turn: TurnContext) -> list[Finding]:
    evidence = turn.evidence
    current, plan = evidence.customer and evidence.customer.plan, records.plan_named(request.plan, evidence)
    if request.wants == "information" and not request.asked:
        return [_prices(turn)]
    if request.starts and request.starts.start > turn.at:
        cause = f"the customer wants a plan change from {request.starts.phrase}"
        return [found("scheduled_change").replace(escalation=cause)]
    if plan is None or request.wants == "information":
        # "What are the options?" does not use up the one question that we may ask.
        again = request.replace(asked=request.asked and request.wants == "action", wants="action", plan=None)
        return [ask(found("which_plan", current=current, plans=evidence.plans), again, "no plan could be agreed on")]
    if plan.lower() == (current or "").lower():
        return [found("same_plan", plan=current)]
    if turn.profile.get("ask_first") == "yes" and not request.confirmed:
        question = Question(request=request.replace(plan=plan), on_yes="plan_change")
        return [found("confirm_plan", plan=plan).replace(question=question)]
    return [found("plan_change", plan=plan).replace(proposal=PlanChange.proposal(plan, evidence))]


def cancellation(request: Request, turn: TurnContext) -> list[Finding]:
    subscriptions = turn.evidence.subscriptions
    if subscriptions and not any(subscription.wanted for subscription in subscriptions):
        return [offer_person(found("already_cancelled"), request)]
    return [found("cancellation").replace(escalation="the customer asks to cancel")]


def _prices(turn: TurnContext) -> Finding:
    evidence = turn.evidence
    if not evidence.plans:
        return handed_over("the customer asks for prices, and billing lists no plans")
    return found("prices", plans=evidence.plans, current=evidence.customer and evidence.customer.plan)
