"""Requests about the account: a failed payment, a change of plan or seats, and cancelling."""

from ledgerly.billing.pricing import seats_of
from ledgerly.support.actions.plan_change import PlanChange
from ledgerly.support.findings import Finding, Question, found
from ledgerly.support.handlers import records, subscriptions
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


def plan_change(request: Request, turn: TurnContext) -> list[Finding]:
    if request.wants == "information" and (not request.asked or request.plan or request.names_seats):
        return subscriptions.what_it_would_cost(request, turn)
    evidence = turn.evidence
    seats = [seats_of(each, evidence) for each in subscriptions.running(turn)] or [None]
    if not request.names_seats or any(now and now == request.seats_wanted(now) for now in seats):
        return _new_plan(request, turn)
    passed_on = found("seats_passed_on").replace(escalation="the customer asks for another number of seats")
    same = records.plan_named(request.plan, evidence) in (None, evidence.customer and evidence.customer.plan)
    return [passed_on] if same else [*_new_plan(request, turn), passed_on]


def _new_plan(request: Request, turn: TurnContext) -> list[Finding]:
    evidence = turn.evidence
    current, plan = evidence.customer and evidence.customer.plan, records.plan_named(request.plan, evidence)
    if request.starts and request.starts.start > turn.at:
        cause = f"the customer wants a plan change from {request.starts.phrase}"
        return [found("scheduled_change").replace(escalation=cause)]
    if plan is None or request.wants == "information":
        # "What are the options?" does not use up the one question that we may ask.
        again = request.replace(asked=request.asked and request.wants == "action", wants="action", plan=None)
        which = found("which_plan", current=current, plans=subscriptions.price_list(turn))
        return [ask(which, again, "no plan could be agreed on")]
    if plan.lower() == (current or "").lower():
        return [found("same_plan", plan=current)]
    if any(each.in_arrears for each in evidence.subscriptions):
        cause = f"the customer asks for {plan} while a payment is overdue, and a change would credit unpaid time"
        return [found("in_arrears").replace(escalation=cause)]
    if turn.profile.get("ask_first") == "yes" and not request.confirmed:
        question = Question(request=request.replace(plan=plan), on_yes="plan_change")
        return [found("confirm_plan", plan=plan).replace(question=question)]
    return [found("plan_change", plan=plan).replace(proposal=PlanChange.proposal(plan, evidence))]


def cancellation(request: Request, turn: TurnContext) -> list[Finding]:
    if turn.evidence.subscriptions and not any(each.wanted for each in turn.evidence.subscriptions):
        return [offer_person(found("already_cancelled"), request)]
    return [found("cancellation").replace(escalation="the customer asks to cancel")]
