"""The queue of approvals."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial

from fastapi import APIRouter, Response
from starlette.datastructures import URL

from ledgerly import Approval, Outcome
from ledgerly.billing.exports.cells import readings
from ledgerly.billing.money import currency_in, major, may_mean, minor, money
from ledgerly.errors import ApprovalError
from ledgerly.web.directory import holds
from ledgerly.web.pages.news import news_of
from ledgerly.web.pages.visit import Typed, Visit, Visitor, address, with_its_query
from ledgerly.web.paging import PAGE, page_of
from ledgerly.web.waiting import ApprovalsTurn

routes = APIRouter(prefix="/approvals")


@routes.get("")
def queue(visit: Visit, decided: bool = False) -> Response:
    if decided:
        done = [approval for approval in visit.app.approvals(history=True) if approval.status != "pending"]
        done.sort(key=lambda approval: approval.decided_at or approval.requested_at)
        page = page_of(_searched(visit, done[::-1]), visit.here)
        return visit.page("decided.html", (each.customer_id for each in page.items), decided=page)
    pending = _searched(visit, visit.app.approvals())
    return _show(visit, pending, next(iter(page_of(pending, visit.here).items), None))


@routes.get("/{id}")
def one(visit: Visit, id: str) -> Response:
    return _show(visit, _searched(visit, visit.app.approvals()), visit.app.approval(id))


@routes.post("/{id}/approve")
def approve(visit: Visit, _: ApprovalsTurn, id: str, amount: Typed = "") -> Response:
    def pay() -> str:
        approval = visit.app.approval(id)
        typed = {name.removeprefix("arg."): value for name, value in visit.form.items() if name.startswith("arg.")}
        outcome = visit.app.approve(
            id, by=visit.name, amount=_minor_units(amount, approval), args=approval.read_edits(typed)
        )
        return _result(visit.app.approval(id), outcome)

    return _decide(visit, id, pay)


@routes.post("/{id}/reject")
def reject(visit: Visit, _: ApprovalsTurn, id: str, reason: Typed = "") -> Response:
    def refuse() -> str:
        news = news_of(visit.app, partial(visit.app.reject, id, by=visit.name, reason=reason))
        return f"Rejected: {visit.app.approval(id).summary}. {news}".strip()

    return _decide(visit, id, refuse)


def _decide(visit: Visitor, id: str, decision: Callable[[], str]) -> Response:
    """Make the decision, and redirect to the next request in the queue, or else to the one before."""
    before = [approval.id for approval in _searched(visit, visit.app.approvals())]
    place = before.index(id) if id in before else 0

    def onwards() -> str:
        pending = {approval.id for approval in visit.app.approvals()}
        left = (address("approvals", each) for each in (*before[place:], *before[:place][::-1]) if each in pending)
        return with_its_query(next(left, "/approvals"), visit.request)

    return visit.act(decision, onwards, with_its_query(address("approvals", id), visit.request), partial(one, id=id))


def _searched(visit: Visitor, approvals: list[Approval]) -> list[Approval]:
    if not (words := visit.search):
        return approvals
    theirs = set(visit.directory.matching(words, [approval.customer_id for approval in approvals]))
    return [
        each
        for each in approvals
        if each.customer_id in theirs
        or holds(words, each.id, each.ticket_id, each.headline, each.decided_by, each.reason, *each.messages)
    ]


def _show(visit: Visitor, pending: list[Approval], approval: Approval | None) -> Response:
    """The queue is open at the page that holds the request."""
    place = next((number for number, each in enumerate(pending) if approval and each.id == approval.id), 0)
    here = URL("/approvals").include_query_params(**{"q": visit.search} if visit.search else {})
    page = page_of(pending, here.include_query_params(offset=place // PAGE * PAGE))
    earlier = _on_the_same(approval, visit) if approval else []
    tickets = (visit.app._context.tickets.get(id) for id in dict.fromkeys(each.ticket_id for each in earlier))
    return visit.page(
        "approvals.html",
        (each.customer_id for each in (*page.items, approval) if each),
        queue=page,
        query=f"?{here.query}" * bool(here.query),
        approval=approval,
        earlier=[each for each in earlier if each.decided_by and approval and each.id != approval.id],
        marked_wrong=[ticket for ticket in tickets if ticket and ticket.feedback and not ticket.feedback.correct],
    )


def _on_the_same(approval: Approval, visit: Visitor) -> list[Approval]:
    """The request itself, and the customer's others for its subject or for one of its charges."""
    theirs = visit.app._context.approvals.history(approval.customer_id)
    return [each for each in theirs if each.subject == approval.subject or set(each.charges) & set(approval.charges)]


def _minor_units(typed: str, approval: Approval) -> int | None:
    """The amount that a reviewer typed, such as 1,000.00, 1.000,00 or $300. None if the approval is not a refund."""
    if not (currency := approval.currency):
        return None
    most, named = approval.args["amount"], currency_in(typed)
    sums = readings(typed) if not named or may_mean(named, currency) else {}
    # The field shows a decimal point, so where both marks would fit, as in "1,000", it is read with that one.
    amount = sums.get(".", sums.get(",", Decimal()))
    if not 0 < minor(amount, currency) <= most or major(minor(amount, currency), currency) != amount:
        raise ApprovalError(f"Give an amount from {major(1, currency)} to {major(most, currency)}. Nothing was paid.")
    return minor(amount, currency)


def _result(approval: Approval, outcome: Outcome) -> str:
    if outcome.escalation and approval.went_wrong:
        raise ApprovalError(f"Approved, but {approval.result}. The ticket has been escalated.")
    if approval.action not in ("issue_refund", "change_plan"):
        return f"{approval.summary.partition(' (')[0]}, {approval.result}"
    if not approval.currency:
        return f"Moved {approval.customer_id} to the {approval.args['plan']} plan."
    paid = f"{money(approval.approved_amount or 0, approval.currency)} on {approval.args['charge_id']}"
    return f"Refunded {paid}." if approval.result == "refund succeeded" else f"The refund of {paid} is pending."
