"""Drives the graph. One customer's tickets run one at a time, across threads and processes."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from uuid import uuid4

from langchain_core.runnables import RunnableConfig
from langgraph.types import Command

from ledgerly.agent.context import Services
from ledgerly.agent.graph import build_graph
from ledgerly.agent.interrupts import read_answer
from ledgerly.errors import ApprovalError, BillingError, ModelError, StorageError
from ledgerly.storage.stores import Stores
from ledgerly.support.learning.feedback import take_feedback
from ledgerly.support.threads import Thread, answer_in_person
from ledgerly.support.tickets import Feedback, Message, Outcome, new_message
from ledgerly.values import Json

log = logging.getLogger(__name__)

CHECKPOINTS_KEPT = 32
"""For each thread: enough to step back through a ticket and its approval."""


class TicketRunner:
    def __init__(self, services: Services, stores: Stores, erase_if_due: Callable[[str], object]) -> None:
        self._services = services
        self._checkpoints = stores.checkpoints
        self._locks = stores.locks
        self._erase_if_due = erase_if_due
        self._recovered: dict[str, Outcome] = {}
        self.graph = build_graph(lambda: services).compile(checkpointer=stores.checkpoints)

    def handle(
        self, customer_id: str, text: str, ticket_id: str | None, message_id: str | None, at: datetime
    ) -> Outcome:
        message = new_message(customer_id, text, ticket_id or f"tkt_{uuid4().hex[:12]}", message_id, at)
        with self._serving(message.customer_id), self._locks.hold("ticket", message.ticket_id):
            self._services.admit(message)
            if first := self._services.tickets.first_outcome(message.customer_id, message.id):
                return first
            # Stored before the graph runs, so that there is no checkpoint which erasure could not find.
            self._services.tickets.receive(message)
            return self._answer(message)

    def decide(self, approval_id: str, choice: Json, by: str) -> Outcome:
        approvals = self._services.approvals
        approval = approvals.get(approval_id)
        answer = {"by": by, "decisions": [choice | {"approval_id": approval.id}]}
        [decision] = read_answer(answer, [approval])
        with self._serving(approval.customer_id) as finished:
            approval = approvals.get(approval_id)
            if approval.status == "pending":
                if not self.graph.get_state(_thread(approval.ticket_id)).interrupts:
                    self._run(approval.ticket_id, None)  # it was cut off just short of its interrupt
                [interrupt] = self.graph.get_state(_thread(approval.ticket_id)).interrupts
                return self._run(approval.ticket_id, Command(resume={interrupt.id: answer}))
            # The same decision, given again after a crash, gets the outcome that the crash withheld.
            outcome = finished.get(approval.ticket_id) or self._recovered.pop(approval.id, None)
            same = decision.amount == approval.approved_amount and decision.approved == (approval.status != "rejected")
            if same and outcome:
                return outcome
        who = f" by {approval.decided_by}" if approval.decided_by else ""
        raise ApprovalError(f"{approval.id} was already decided{who}: {approval.result}. Nothing has changed.")

    def feedback(self, ticket_id: str, feedback: Feedback) -> None:
        with self._serving(self._services.tickets.require(ticket_id).customer_id):
            take_feedback(self._services.tickets.require(ticket_id).id, feedback, self._services)

    def answer(self, ticket_id: str, text: str, by: str) -> None:
        with self._serving(self._services.tickets.require(ticket_id).customer_id):
            answer_in_person(self._services.tickets.require(ticket_id), text, by, self._services)

    def thread(self, ticket_id: str) -> Thread:
        ticket = self._services.tickets.require(ticket_id)
        working = self.graph.get_state(_thread(ticket.id)).values.get("working", {})
        return Thread(ticket=ticket, turns=self._services.tickets.turns(ticket.id), working=working)

    def interrupted(self) -> list[tuple[str, str]]:
        """The customer and ticket of each turn that was begun, and that no living process is at."""
        found = []
        for customer_id in self._with_work_begun():
            with self._locks.hold("customer", customer_id, wait=False) as free:
                found += [(customer_id, ticket_id) for ticket_id in self._begun(customer_id) if free]
        return found

    def recover(self, customer_id: str | None = None) -> None:
        """Finish the turns that a crash cut short. One that fails again does not hold up the others."""
        for id in [customer_id] if customer_id else self._with_work_begun():
            try:
                with self._locks.hold("customer", id, wait=bool(customer_id)) as free:
                    decided = self._services.approvals.unfinished(id)
                    finished = self._finish_interrupted(id) if free else {}
                self._recovered |= {a.id: finished[a.ticket_id] for a in decided if a.ticket_id in finished}
            except Exception as error:
                log.warning("An interrupted ticket of %s could not be finished: %s", id, error)

    def follow_up_refunds(self) -> None:
        """Ask billing what became of the refunds left open. One that has failed since goes to a person."""
        for entry in self._services.ledger.settle("pending"):
            with self._locks.hold("customer", entry.customer_id):
                for approval in (a for a in self._services.approvals.history(entry.customer_id) if a.id == entry.id):
                    self._services.approvals.change(approval, result=approval.result and f"refund {entry.status}")
                    if entry.status == "failed":
                        cause = f"Why: the refund for {entry.id} on {entry.charge_id} failed, and can be claimed again"
                        self._services.tickets.change(approval.ticket_id, status="escalated", escalation=cause)

    @contextmanager
    def _serving(self, customer_id: str) -> Iterator[dict[str, Outcome]]:
        """Holds the customer's lock, and gives the outcomes of whatever had to be finished first."""
        with self._locks.hold("customer", customer_id):
            yield self._finish_interrupted(customer_id)

    def _with_work_begun(self) -> list[str]:
        working = {ticket.customer_id for ticket in self._services.tickets.find(status="working")}
        return sorted(working | {approval.customer_id for approval in self._services.approvals.unfinished()})

    def _begun(self, customer_id: str) -> list[str]:
        working = self._services.tickets.find(customer_id=customer_id, status="working")
        decided = self._services.approvals.unfinished(customer_id)
        return list(dict.fromkeys([*(ticket.id for ticket in working), *(approval.ticket_id for approval in decided)]))

    def _finish_interrupted(self, customer_id: str) -> dict[str, Outcome]:
        """Run on from the last checkpoint, and then answer any message that had not reached one."""
        self._erase_if_due(customer_id)
        finished = {}
        for ticket_id in self._begun(customer_id):
            try:
                if self.graph.get_state(_thread(ticket_id)).tasks:
                    finished[ticket_id] = self._run(ticket_id, None)
                for message in self._services.tickets.unanswered(ticket_id):
                    self._answer(message)
            except (StorageError, BillingError, ModelError):
                raise  # they will be back, and the turn with them
            except Exception as error:  # a turn that fails every time must not shut its customer out
                cause = f"Why: the agent failed twice on this ticket, with {type(error).__name__}"
                self._services.tickets.change(ticket_id, status="escalated", escalation=cause)
        return finished

    def _answer(self, message: Message) -> Outcome:
        entry = message.model_dump(mode="json", include={"customer_id", "text", "at"})
        return self._run(message.ticket_id, entry | {"message_id": message.id})

    def _run(self, ticket_id: str, entry: Any) -> Outcome:
        state = self.graph.invoke(entry, _thread(ticket_id), durability="sync")
        self._checkpoints.keep_latest(ticket_id, CHECKPOINTS_KEPT)
        return Outcome.model_validate(state["outcome"])


def _thread(ticket_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": ticket_id}, "recursion_limit": 100}
