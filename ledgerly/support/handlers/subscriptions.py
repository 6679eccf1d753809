"""Questions about the subscription: when it renews or ends, for how much, and what a change would cost."""

from ledgerly.billing.comparison import regular_bills
from ledgerly.billing.money import may_mean
from ledgerly.billing.pricing import currency_of, estimate, seats_of
from ledgerly.billing.records import Evidence, Plan, Subscription
from ledgerly.support.findings import Finding, Question, found, unanswered
from ledgerly.support.handlers import bills, help_centre, records
from ledgerly.support.interpretation import Request
from ledgerly.support.turn import TurnContext

MOST_TOLD = 4


def subscription_question(request: Request, turn: TurnContext) -> list[Finding]:
    if request.aspect == "difference" and turn.evidence.invoices:
        return bills.with_an_offer(bills.why_it_differs(request, turn.evidence), request)
    if request.aspect == "price" and not (request.plan or request.names_seats or turn.evidence.plans):
        return help_centre.faq(request, turn)  # billing lists no prices, and an article may
    if request.aspect == "price" or request.plan or request.names_seats:
        return what_it_would_cost(request, turn)
    return _as_it_stands(turn)


def what_it_would_cost(request: Request, turn: TurnContext) -> list[Finding]:
    """An estimate for each subscription if a plan or a number of seats is named, and else the price list."""
    evidence = turn.evidence
    plan, held = records.plan_named(request.plan, evidence), running(turn)
    currency = _currency_asked(request, evidence)
    if request.currency and not currency:
        return [unanswered(f"the customer asks for a price in {request.currency}, and billing lists none")]
    if plan or request.names_seats:
        # Someone with no subscription is quoted as if they had a new one.
        new = Subscription(id="new", customer_id="new", plan=plan or _their_plan(evidence) or "")
        estimates = [_estimate(each, plan or each.plan, currency, request, turn) for each in held or [new]]
        return (
            estimates
            if len(estimates) == 1
            else [each.replace(question=None, offer_dropped=True) for each in estimates]
        )
    if not evidence.plans:
        return [unanswered("the customer asks for prices, and billing lists no plans")]
    last = evidence.invoices[-1] if evidence.invoices else None
    prices = found(
        "prices",
        plans=price_list(turn, currency),
        current=_their_plan(evidence),
        tax_is_included=bool(last and last.tax_is_included),
    )
    return [*(_details(each, turn) for each in held), prices]


def running(turn: TurnContext) -> list[Subscription]:
    return [each for each in turn.evidence.subscriptions if not each.is_over(turn.at)][:MOST_TOLD]


def price_list(turn: TurnContext, currency: str | None = None) -> list[Plan]:
    """The plans, each in the customer's currency if it has a price in that."""
    currency = currency or next((currency_of(each, turn.evidence) for each in running(turn)), None) or ""
    return [
        plan if (amount := plan.price_in(currency)) is None else plan.replace(amount=amount, currency=currency)
        for plan in turn.evidence.plans
    ]


def _as_it_stands(turn: TurnContext) -> list[Finding]:
    evidence = turn.evidence
    told = running(turn) or sorted(evidence.subscriptions, key=lambda each: each.ends_at or turn.at)[-1:]
    unpaid = [each for each in evidence.invoices if each.status != "void" and not evidence.is_paid(each)]
    account = found(
        "subscription",
        plan=None if told else _their_plan(evidence),
        ended=False,
        latest=None if told or not evidence.invoices else evidence.invoices[-1],
        unpaid=unpaid[-3:],
        paid=next((each for each in reversed(evidence.charges) if each.status == "succeeded"), None),
    )
    return [*(_details(each, turn) for each in told), account]


def _details(subscription: Subscription, turn: TurnContext) -> Finding:
    evidence, over = turn.evidence, subscription.is_over(turn.at)
    seats, last = seats_of(subscription, evidence), regular_bills(evidence, subscription.id)[-1:]
    renews = not over and not (
        subscription.ends_at and subscription.ends_at <= (subscription.renews_at or subscription.ends_at)
    )
    cost = None if over else estimate(subscription, evidence, subscription.plan, seats)
    finding = found(
        "subscription_details",
        subscription=subscription.replace(metadata={}),
        plan=evidence.plan_names.get(subscription.plan, subscription.plan),
        seats=seats if (cost.per_seat if cost else (seats or 0) > 1) else None,
        over=over,
        renews=renews,
        overdue=subscription.in_arrears,
        renewal_is_past=bool(subscription.renews_at and subscription.renews_at.date() < turn.at.date()),
        on_trial=bool(subscription.trial_ends_at and subscription.trial_ends_at > turn.at),
        last=last[0].replace(lines=[], metadata={}) if last else None,
        cost=cost,
    )
    return finding.replace(quotes=[line.description for line in cost.extras if line.description] if cost else [])


def _estimate(held: Subscription, plan: str, currency: str | None, request: Request, turn: TurnContext) -> Finding:
    evidence = turn.evidence
    seats_now = seats_of(held, evidence)
    seats = request.seats_wanted(seats_now)
    now = estimate(held, evidence, held.plan, seats_now) if held in evidence.subscriptions else None
    if request.names_seats and seats is None:
        return unanswered("the customer asks what a change of seats would cost, and it leaves no known number of them")
    if now and (plan, seats, currency or now.currency) == (held.plan, seats_now, now.currency):
        return _details(held, turn)
    if (cost := estimate(held, evidence, plan, seats, currency)) is None:
        return unanswered(f"the customer asks what {plan or 'a plan'} would cost, and billing has no price for them")
    comparable = now and now.currency == cost.currency and not any(e.per_seat and not e.seats for e in (now, cost))
    finding = found(
        "estimate",
        plan=evidence.plan_names.get(plan, plan),
        cost=cost,
        now=now if comparable else None,
        yearly={"then": cost.yearly, "now": now and now.yearly},
    )
    order = request.replace(plan=plan, aspect=None, starts=None)
    question = Question(request=order, on_yes="plan_change", optional=True)
    return finding.replace(question=question, quotes=[line.description for line in cost.extras if line.description])


def _currency_asked(request: Request, evidence: Evidence) -> str | None:
    """The currency that the customer's word stands for. Of several dollars, their own comes first."""
    theirs = [currency_of(each, evidence) for each in evidence.subscriptions]
    listed = [currency for plan in evidence.plans for currency in (plan.currency, *plan.prices)]
    return next((c for c in (*theirs, *listed) if c and request.currency and may_mean(request.currency, c)), None)


def _their_plan(evidence: Evidence) -> str | None:
    return evidence.customer.plan if evidence.customer else None
