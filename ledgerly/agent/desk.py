"""Drives the graph. One customer's tickets run one at a time, across threads and processes."""

from datetime import datetime
from typing import Any
from uuid import uuid4

from langchain_core.runnables import RunnableConfig
from langgraph.types import Command

from ledgerly.agent.decisions import read_answer
from ledgerly.agent.graph import build_graph
from ledgerly.agent.learning.feedback import take_feedback
from ledgerly.agent.services import Services
from ledgerly.agent.tickets import Feedback, Message, Outcome
from ledgerly.errors import ApprovalError, NotFoundError
from ledgerly.storage.checkpoints import Checkpoints
from ledgerly.storage.locks import Locks
from ledgerly.values import Json, checked

CHECKPOINTS_KEPT = 60
"""For each thread: enough to step back through its last few turns."""


class Desk:
    def __init__(self, services: Services, checkpoints: Checkpoints, locks: Locks) -> None:
        self._services = services
        self._checkpoints = checkpoints
        self._locks = locks
        self.graph = build_graph(lambda: services).compile(checkpointer=checkpoints)

    def handle(
        self, customer_id: str, text: str, ticket_id: str | None, message_id: str | None, at: datetime
    ) -> Outcome:
        given = {"customer_id": customer_id, "text": text, "at": at}
        ids = {"id": message_id or f"msg_{uuid4().hex}", "ticket_id": ticket_id or f"tkt_{uuid4().hex[:12]}"}
        message = checked(Message, given | ids, "The message")
        with self._locks.hold("customer", message.customer_id), self._locks.hold("ticket", message.ticket_id):
            self._services.admit(message)
            self._finish_interrupted(message.customer_id)
            if first := self._services.tickets.first_outcome(message.customer_id, message.id):
                return first
            entry = message.model_dump(mode="json", include={"customer_id", "text", "at"})
            return self._run(message.ticket_id, entry | {"message_id": message.id})

    def decide(self, approval_id: str, choice: Json, by: str) -> Outcome:
        approvals = self._services.approvals
        approval = approvals.get(approval_id)
        answer = {"by": by, "decisions": [choice | {"approval_id": approval.id}]}
        [decision] = read_answer(answer, [approval])
        with self._locks.hold("customer", approval.customer_id):
            finished = self._finish_interrupted(approval.customer_id)
            approval = approvals.get(approval_id)
            if approval.status == "pending":
                if not self.graph.get_state(_thread(approval.ticket_id)).interrupts:
                    self._run(approval.ticket_id, None)  # it was cut off just short of its interrupt
                [interrupt] = self.graph.get_state(_thread(approval.ticket_id)).interrupts
                return self._run(approval.ticket_id, Command(resume={interrupt.id: answer}))
            # The same decision, given again after a crash, gets the outcome that the crash withheld.
            same = decision.amount == approval.approved_amount and decision.approved == (approval.status != "rejected")
            if same and approval.ticket_id in finished:
                return finished[approval.ticket_id]
        who = f" by {approval.decided_by}" if approval.decided_by else ""
        raise ApprovalError(f"{approval.id} was already decided{who}: {approval.result}. Nothing has changed.")

    def feedback(self, ticket_id: str, feedback: Feedback) -> None:
        if (ticket := self._services.tickets.get(ticket_id)) is None:
            raise NotFoundError(f"No ticket has the id {ticket_id}. `ledgerly tickets` lists them.")
        with self._locks.hold("customer", ticket.customer_id):
            take_feedback(ticket.id, feedback, self._services)

    def _finish_interrupted(self, customer_id: str) -> dict[str, Outcome]:
        """Run on from the last checkpoint of any turn that a crash cut short."""
        working = self._services.tickets.find(customer_id=customer_id, status="working")
        decided = self._services.approvals.unfinished(customer_id)
        ticket_ids = dict.fromkeys([*(t.id for t in working), *(approval.ticket_id for approval in decided)])
        return {id: self._run(id, None) for id in ticket_ids if self.graph.get_state(_thread(id)).tasks}

    def _run(self, ticket_id: str, entry: Any) -> Outcome:
        state = self.graph.invoke(entry, _thread(ticket_id), durability="sync")
        self._checkpoints.keep_latest(ticket_id, CHECKPOINTS_KEPT)
        return Outcome.model_validate(state["outcome"])


def _thread(ticket_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": ticket_id}, "recursion_limit": 100}
