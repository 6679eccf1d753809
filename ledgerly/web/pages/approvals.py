"""The queue of approvals."""

import re
from decimal import Decimal
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from ledgerly import Approval, Outcome
from ledgerly.billing.money import major, money
from ledgerly.errors import ApprovalError
from ledgerly.web.pages.visit import PAGE, Visit, address
from ledgerly.web.waiting import ApprovalsTurn

routes = APIRouter(prefix="/approvals")


async def _typed_arguments(request: Request) -> dict[str, str]:
    """What was typed in the fields of a user's action."""
    form = await request.form()
    return {name.removeprefix("arg."): str(value) for name, value in form.items() if name.startswith("arg.")}


Typed = Annotated[dict[str, str], Depends(_typed_arguments)]


@routes.get("")
def queue(visit: Visit, decided: bool = False) -> Response:
    if decided:
        return visit.page(
            "decided.html", decided=[a for a in visit.app.approvals(history=True) if a.status != "pending"][:-201:-1]
        )
    pending = visit.app.approvals()
    return visit.page("approvals.html", queue=pending[:PAGE], approval=next(iter(pending), None))


@routes.get("/{id}")
def one(visit: Visit, id: str) -> Response:
    return visit.page("approvals.html", queue=visit.app.approvals()[:PAGE], approval=visit.app.approval(id))


@routes.post("/{id}/approve")
def approve(
    visit: Visit, _: ApprovalsTurn, id: str, amount: Annotated[str | None, Form()] = None, *, typed: Typed
) -> Response:
    def pay() -> str:
        approval = visit.app.approval(id)
        outcome = visit.app.approve(
            id, by=visit.name, amount=_minor_units(amount or "", approval), args=approval.read_edits(typed)
        )
        return _result(visit.app.approval(id), outcome)

    return visit.act(pay, "/approvals", otherwise=address("approvals", id))


@routes.post("/{id}/reject")
def reject(visit: Visit, _: ApprovalsTurn, id: str, reason: Annotated[str, Form()] = "") -> Response:
    def refuse() -> str:
        known = {lesson.id for lesson in visit.app.lessons.list()}
        visit.app.reject(id, by=visit.name, reason=reason)
        learned = [f" Learned: {lesson.text}" for lesson in visit.app.lessons.list() if lesson.id not in known]
        return f"Rejected: {visit.app.approval(id).summary}.{''.join(learned)}"

    return visit.act(refuse, "/approvals", otherwise=address("approvals", id))


def _minor_units(typed: str, approval: Approval) -> int | None:
    if not approval.currency:
        return None
    most, unit = approval.args["amount"], major(1, approval.currency)
    amount = Decimal(typed) / unit if re.fullmatch(r"\d{1,15}(\.\d{1,6})?", typed := typed.strip()) else Decimal()
    if amount != int(amount) or not 0 < amount <= most:
        raise ApprovalError(f"Give an amount from {unit} to {major(most, approval.currency)}. Nothing was paid.")
    return int(amount)


def _result(approval: Approval, outcome: Outcome) -> str:
    if outcome.escalation and (
        approval.status == "escalated" or approval.result in ("refund failed", "refund unknown")
    ):
        raise ApprovalError(f"Approved, but {approval.result}. The ticket has been escalated.")
    if approval.action not in ("issue_refund", "change_plan"):
        return f"{approval.summary.partition(' (')[0]}, {approval.result}"
    if not approval.currency:
        return f"Moved {approval.customer_id} to the {approval.args['plan']} plan."
    paid = f"{money(approval.approved_amount or 0, approval.currency)} on {approval.args['charge_id']}"
    return f"Refunded {paid}." if approval.result == "refund succeeded" else f"The refund of {paid} is pending."
