"""Plays a world's tickets against one contender: the customers write, the reviewer decides, an auditor checks."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from ledgerly.app import Ledgerly
from ledgerly.memory.model import Memory
from ledgerly.simulation.accounts import PLANS
from ledgerly.simulation.contenders import Contender, lines_of, tokens_in
from ledgerly.simulation.grading import Grader, Play, Turn
from ledgerly.simulation.reviewer import Reviewer, is_right
from ledgerly.simulation.world import START, Ticket, World
from ledgerly.support.tickets import Outcome
from ledgerly.values import Usage

MAINTAIN_EVERY = timedelta(days=7)


@dataclass
class Calendar:
    now: datetime = START

    def __call__(self) -> datetime:
        return self.now


def do_nothing(world: World) -> Iterator[Play]:
    """The floor: a ticket that this passes would test nothing."""
    grader = Grader(world)
    for ticket in world.tickets:
        turns = [Turn(speaker="customer", text=text) for text in ticket.says]
        yield grader.grade(ticket, Play(ticket_id=ticket.id, turns=turns), [], [])


def play(world: World, contender: Contender, calendar: Calendar, reviewer: Reviewer) -> Iterator[Play]:
    app, grader, maintained = contender.app, Grader(world), START
    live: dict[str, int] = {}
    app.billing.add({"plans": PLANS})
    for ticket in world.tickets:
        calendar.now = max(calendar.now, ticket.at)
        touched = [ticket.customer_id]
        if calendar.now - maintained >= MAINTAIN_EVERY:
            app.memory.maintain()
            maintained, touched = calendar.now, [*live, *touched]
        app.billing.add(world.records[ticket.id])
        contender.use_articles(own=ticket.scenario in world.own_scenarios)
        lessons = {lesson.id for lesson in app.lessons.list()}

        spent = contender.memory_usage
        conversation = Conversation(ticket, contender, calendar)
        played = grader.grade(ticket, conversation.run(reviewer), conversation.recalled, _record_ids(app, ticket))
        _follow_up(ticket, played, contender)
        live |= {id: len(app.memory.list(id)) for id in touched}
        learned = [lesson.text for lesson in app.lessons.list() if lesson.id not in lessons]
        on_memory = Usage(**{name: count - getattr(spent, name) for name, count in contender.memory_usage})
        yield played.replace(learned=learned, memories=sum(live.values()), usage=played.usage + on_memory)


@dataclass
class Conversation:
    ticket: Ticket
    contender: Contender
    calendar: Calendar
    turns: list[Turn] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    recalled: list[Memory] = field(default_factory=list)
    context_tokens: int = 0

    @property
    def app(self) -> Ledgerly:
        return self.contender.app

    def run(self, reviewer: Reviewer) -> Play:
        ticket, app = self.ticket, self.app
        refunded, plan = self._account()
        answer = ticket.if_asked
        for text in ticket.says:
            if self._write(text).status == "needs_info" and answer:
                self._write(answer)
                answer = None
        requests = [approval for approval in app.approvals() if approval.customer_id == ticket.customer_id]
        verdicts = [reviewer.approves(approval, ticket) for approval in requests]
        for approval, approved in zip(requests, verdicts, strict=True):
            verdict = "Approved" if approved else "Rejected"
            self.turns.append(Turn(speaker="reviewer", text=f"{verdict}: {approval.summary}"))
            # The reason gives nothing away: the agent has to work out why.
            outcome = (
                app.approve(approval.id, by="reviewer")
                if approved
                else app.reject(approval.id, by="reviewer", reason="Not approved.")
            )
            self.outcomes.append(outcome)
            self.turns.append(Turn(speaker="agent", text=outcome.reply))

        refunded_now, plan_now = self._account()
        escalations = [outcome.escalation for outcome in self.outcomes if outcome.escalation]
        return Play(
            ticket_id=ticket.id,
            turns=self.turns,
            status="escalated" if escalations else self.outcomes[-1].status,
            paid=refunded_now - refunded,
            plan=plan_now if plan_now != plan else None,
            wrong_proposals=[approval.summary for approval in requests if not is_right(approval, ticket)],
            rejected=not all(verdicts),
            escalated_by_lesson=any(lesson.id in why for lesson in app.lessons.list() for why in escalations),
            context_tokens=self.context_tokens,
            usage=sum((outcome.usage for outcome in self.outcomes), Usage()),
        )

    def _write(self, text: str) -> Outcome:
        self.calendar.now += timedelta(minutes=1)
        outcome = self.app.handle(self.ticket.customer_id, text, ticket_id=self.ticket.id)
        context, tools = self.contender.read_for(self.ticket.id), [call.name for call in outcome.tool_calls]
        self.turns.append(Turn(speaker="customer", text=text))
        self.turns.append(Turn(speaker="agent", text=outcome.reply, context=lines_of(context), tools=tools))
        self.outcomes.append(outcome)
        self.recalled += [entry.memory for entry in outcome.recalled]
        self.context_tokens = max(self.context_tokens, tokens_in(context))
        return outcome

    def _account(self) -> tuple[Counter[str], str | None]:
        refunded: Counter[str] = Counter()
        for refund in self.app.billing.refunds(self.ticket.customer_id):
            refunded[refund.charge_id] += refund.amount
        customer = self.app.billing.customer(self.ticket.customer_id)
        return refunded, customer.plan if customer else None


def _follow_up(ticket: Ticket, played: Play, contender: Contender) -> None:
    """What people do after a ticket. They pay what is still owed, so every contender's later tickets are alike."""
    app = contender.app
    if played.escalated_by_lesson:
        app.feedback(ticket.id, correct=bool(ticket.truth.withheld), by="colleague")
    elif played.overpaid(ticket):
        app.feedback(ticket.id, correct=False, by="auditor")
    for charge, amount in (ticket.truth.refund | ticket.truth.withheld).items():
        if (rest := amount - played.paid.get(charge, 0)) > 0:
            app.billing.create_refund(charge, rest, reference="back office")
    if ticket.erases and played.status == "escalated":
        contender.erase(ticket.customer_id)


def _record_ids(app: Ledgerly, ticket: Ticket) -> set[str]:
    lists = (app.billing.charges, app.billing.invoices, app.billing.refunds, app.billing.migrations)
    return {record.id for listed in lists for record in listed(ticket.customer_id)}
