"""Drives the graph. One customer's tickets run one at a time, across threads and processes."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph.types import Command, Interrupt, StateSnapshot, StreamMode

from ledgerly.agent import upgrade
from ledgerly.agent.context import Context
from ledgerly.agent.graph import build_graph
from ledgerly.agent.interrupts import read_answer
from ledgerly.agent.progress import Progress
from ledgerly.agent.rebuild import rebuilt
from ledgerly.agent.state import ThreadState
from ledgerly.agent.streaming import Listener
from ledgerly.errors import ApprovalError, BillingError, InvalidInputError, ModelError, StorageError
from ledgerly.memory.working import Line
from ledgerly.storage.stores import Stores
from ledgerly.support.approvals import Approval
from ledgerly.support.learning.feedback import take_feedback
from ledgerly.support.threads import Thread, answer_in_person
from ledgerly.support.tickets import Feedback, Message, Outcome
from ledgerly.values import Json

log = logging.getLogger(__name__)

CHECKPOINTS_KEPT = 32
"""For each thread: enough to step back through a ticket and its approval."""


class TicketRunner:
    def __init__(self, context: Context, stores: Stores, erase_if_due: Callable[[str], object]) -> None:
        self._context = context
        self._checkpoints = stores.checkpoints
        self._locks = stores.locks
        self._erase_if_due = erase_if_due
        self._recovered: dict[str, Outcome] = {}
        self.graph = build_graph(context).compile(checkpointer=stores.checkpoints)

    def handle(self, message: Message, listener: Listener | None = None) -> Outcome:
        with self._serving(message.customer_id), self._locks.hold("ticket", message.ticket_id):
            self._context.admit(message)
            if first := self._context.tickets.first_outcome(message.customer_id, message.id):
                return first
            # Stored before the graph runs, so that there is no checkpoint which erasure could not find.
            self._context.tickets.receive(message)
            return self._answer(message, listener)

    def decide(self, approval_id: str, choice: Json, by: str) -> Outcome:
        approvals = self._context.approvals
        approval = approvals.get(approval_id)
        answer = {"by": by, "decisions": [choice | {"approval_id": approval.id}]}
        if edited := choice.get("edited_action"):  # a program's edits must have the right types, unlike a form's
            self._context.registry.require_action(approval).with_edits(approval, edited["args"])
        [review] = read_answer(answer, [approval], self._context.registry)
        with self._serving(approval.customer_id) as finished:
            approval = approvals.get(approval_id)
            if approval.status == "pending":
                return self._run(approval.ticket_id, Command(resume={self._interrupt_for(approval).id: answer}))
            # The same decision, given again after a crash, gets the outcome that the crash withheld.
            outcome = finished.get(approval.ticket_id) or self._recovered.pop(approval.id, None)
            same = review.amount == approval.approved_amount and review.approved == (approval.status != "rejected")
            same = same and (approval.currency is not None or review.edited_args == approval.approved_args)
            if same and outcome:
                return outcome
        who = f" by {approval.decided_by}" if approval.decided_by else ""
        raise ApprovalError(f"{approval.id} was already decided{who}: {approval.result}. Nothing has changed.")

    def feedback(self, ticket_id: str, feedback: Feedback) -> None:
        with self._serving(self._context.tickets.require(ticket_id).customer_id):
            tickets = self._context.tickets
            ticket = tickets.require(ticket_id)
            take_feedback(ticket.id, feedback, tickets, self._context.learner)
            self._context.answer_recorder.judge(ticket.customer_id, ticket.id, helped=feedback.correct)

    def answer(self, ticket_id: str, text: str, by: str) -> None:
        with self._serving(self._context.tickets.require(ticket_id).customer_id):
            context, ticket = self._context, self._context.tickets.require(ticket_id)
            answer_in_person(ticket, text, by, context.clock(), context.tickets, context.approvals, context.memory)
            outcomes = (turn.outcome for turn in context.tickets.turns(ticket.id) if turn.outcome)
            intents = [each.intent for outcome in outcomes for each in outcome.requests if each.status != "answered"]
            context.answer_recorder.reply(ticket.customer_id, ticket.id, text, by, intents)

    def thread(self, ticket_id: str) -> Thread:
        ticket = self._context.tickets.require(ticket_id)
        working = upgrade.working_memory(self._checkpoints.latest_values(ticket.id))
        answers = [Line(speaker="staff", text=t.text) for t in self._context.tickets.answers_before(ticket.id, None)]
        working = working.replace(turns=[*working.turns, *answers])  # the next turn folds these in
        return Thread(ticket=ticket, turns=self._context.tickets.turns(ticket.id), working=working)

    def interrupted(self) -> list[tuple[str, str]]:
        """The customer and ticket of each unfinished turn that no running process is working on."""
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
                    decided = self._context.approvals.unfinished(id)
                    finished = self._finish_interrupted(id) if free else {}
                self._recovered |= {a.id: finished[a.ticket_id] for a in decided if a.ticket_id in finished}
            except Exception as error:
                log.warning("An interrupted ticket of %s could not be finished: %s", id, error)

    def without_a_thread(self) -> list[Approval]:
        """The pending approvals whose checkpoints have been lost."""
        return [each for each in self._context.approvals.pending() if not self._checkpoints.ids(each.ticket_id)]

    def rebuild_threads(self) -> None:
        for approval in self.without_a_thread():
            with self._serving(approval.customer_id):
                if self._context.approvals.get(approval.id).status == "pending":
                    self._interrupt_for(approval)

    def follow_up_refunds(self) -> None:
        """Ask billing what became of the refunds left open. One that has failed since goes to a person."""
        for entry in self._context.ledger.settle("pending"):
            with self._locks.hold("customer", entry.customer_id):
                for approval in (a for a in self._context.approvals.history(entry.customer_id) if a.id == entry.id):
                    self._context.approvals.change(approval, result=approval.result and f"refund {entry.status}")
                    if entry.status == "failed":
                        cause = f"Why: the refund for {entry.id} on {entry.charge_id} failed, and can be claimed again"
                        self._context.tickets.change(approval.ticket_id, status="escalated", escalation=cause)

    @contextmanager
    def _serving(self, customer_id: str) -> Iterator[dict[str, Outcome]]:
        """Holds the customer's lock, and gives the outcomes of whatever had to be finished first."""
        with self._locks.hold("customer", customer_id):
            yield self._finish_interrupted(customer_id)

    def _with_work_begun(self) -> list[str]:
        working = {ticket.customer_id for ticket in self._context.tickets.find(status="working")}
        return sorted(working | {approval.customer_id for approval in self._context.approvals.unfinished()})

    def _begun(self, customer_id: str) -> list[str]:
        working = self._context.tickets.find(customer_id=customer_id, status="working")
        decided = self._context.approvals.unfinished(customer_id)
        return list(dict.fromkeys([*(ticket.id for ticket in working), *(approval.ticket_id for approval in decided)]))

    def _finish_interrupted(self, customer_id: str) -> dict[str, Outcome]:
        """Run on from the last checkpoint, and then answer any message that had not reached one."""
        self._erase_if_due(customer_id)
        finished = {}
        for ticket_id in self._begun(customer_id):
            try:
                if self._state(ticket_id).tasks:
                    finished[ticket_id] = self._run(ticket_id, None)
                for message in self._context.tickets.unanswered(ticket_id):
                    self._answer(message)
            except (StorageError, BillingError, ModelError, ApprovalError):
                raise  # the store, the service or the user's action will be back, and the turn with it
            except Exception as error:  # a turn that fails every time must not shut its customer out
                cause = f"Why: the agent failed twice on this ticket, with {type(error).__name__}"
                self._context.tickets.change(ticket_id, status="escalated", escalation=cause)
        return finished

    def _answer(self, message: Message, listener: Listener | None = None) -> Outcome:
        self._make_current(message.ticket_id)
        entry = message.model_dump(mode="json", include={"customer_id", "text", "at", "unverified"})
        return self._run(message.ticket_id, entry | {"message_id": message.id}, listener)

    def _state(self, ticket_id: str) -> StateSnapshot:
        self._make_current(ticket_id)
        return self.graph.get_state(_thread(ticket_id))

    def _interrupt_for(self, approval: Approval) -> Interrupt:
        """The interrupt at which its thread waits. The approval's row is enough to bring the thread there."""
        state = self._state(approval.ticket_id)
        if approval.id not in ThreadState.model_validate(state.values.get("thread", {})).waiting:
            self._rebuild(approval.ticket_id)  # its checkpoints are older than the records
        elif state.interrupts:
            return state.interrupts[0]
        self._run(approval.ticket_id, None)
        return self.graph.get_state(_thread(approval.ticket_id)).interrupts[0]

    def _rebuild(self, ticket_id: str) -> None:
        if state := rebuilt(ticket_id, self._context):
            self._checkpoints.delete_thread(ticket_id)
            self.graph.update_state(_thread(ticket_id), state, as_node="record")

    def _make_current(self, ticket_id: str) -> None:
        """Rebuild the thread's checkpoint if it is lost, or upgrade it if it has the old format."""
        if not (old := self._checkpoints.latest_values(ticket_id)):
            self._rebuild(ticket_id)
        elif upgrade.is_old(old):
            next_nodes = [task.name for task in self.graph.get_state(_thread(ticket_id)).tasks]
            state, after = upgrade.upgrade(old, next_nodes, self._context)
            self.graph.update_state(_thread(ticket_id), state, as_node=after)

    def _run(self, ticket_id: str, entry: Any, listener: Listener | None = None) -> Outcome:
        state: Json = {}
        modes: list[StreamMode] = ["values", "updates"]
        run = self.graph.stream(entry, _thread(ticket_id), context=self._context, durability="sync", stream_mode=modes)
        for mode, chunk in cast(Iterator[tuple[str, Json]], run):
            if mode == "values":
                state = chunk
            elif listener:
                for node in chunk.keys() & self.graph.nodes.keys():
                    listener(Progress(node=node, notes=chunk[node]["progress"]))
        self._checkpoints.keep_latest(ticket_id, CHECKPOINTS_KEPT)
        if state["outcome"] is None:
            raise InvalidInputError(state["reply"])
        outcome = Outcome.model_validate(state["outcome"])
        self._context.memory.start_writes(outcome.customer_id)
        return outcome


def _thread(ticket_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": ticket_id}, "recursion_limit": 100}
