"""The graph stops for a person, and records their decision."""

from langgraph.graph import END
from langgraph.runtime import Runtime
from langgraph.types import interrupt

from ledgerly.agent import interrupts
from ledgerly.agent.context import Context
from ledgerly.agent.state import State, Update
from ledgerly.errors import ApprovalError

DECIDED = ("approved", "rejected", "escalated")


def human_approval(state: State, runtime: Runtime[Context]) -> Update:
    """Nothing is written before `interrupt()`, because this node runs again from its top on resume."""
    context, refused = runtime.context, None
    approvals = [context.approvals.get(id) for id in state.thread.waiting]
    statuses = {approval.status for approval in approvals}
    # If one is decided already, the process died after recording it, and there is nothing to ask.
    if "pending" in statuses and statuses.isdisjoint(DECIDED):
        answer = interrupt(interrupts.request(approvals, context.registry, state.current.refused_answer))
        try:
            for review in interrupts.read_answer(answer, approvals, context.registry):
                _record(review, context)
        except ApprovalError as error:
            refused = str(error)
    status = {id: context.approvals.get(id).status for id in state.thread.waiting}
    return Update(
        turn=state.current.replace(decided=[id for id in status if status[id] in DECIDED], refused_answer=refused),
        thread=state.thread.replace(waiting=[id for id in status if status[id] == "pending"]),
    )


def if_waiting(state: State) -> str:
    return "human_approval" if state.thread.waiting else END


def if_decided(state: State) -> str:
    return "execute" if state.current.decided else if_waiting(state)


def _record(review: interrupts.Review, context: Context) -> None:
    if review.approval.status == "pending":  # one that another ticket has replaced since it was shown stays replaced
        context.approvals.change(
            review.approval,
            status="approved" if review.approved else "rejected",
            decided_by=review.by,
            decided_at=context.clock(),
            approved_amount=review.amount,
            approved_args=review.edited_args,
            reason=review.reason,
        )
