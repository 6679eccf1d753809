"""Finds the questions that staff have answered in past tickets, so that answers can be drafted from them."""

from collections.abc import Sequence

from ledgerly.agent.context import Context
from ledgerly.agent.state import State, TurnState
from ledgerly.intake.messages import Said
from ledgerly.support.tickets import new_message

TICKETS_HELD, MESSAGES_HELD = 2000, 8
"""How many tickets, and messages of each, are buffered: a ticket's messages can be far apart and in any order."""


class Conversations:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._held: dict[tuple[str, str], list[Said]] = {}

    def read(self, customer_id: str, messages: Sequence[Said]) -> None:
        touched: dict[str, list[Said]] = {}
        for said in messages:
            if said.ticket_id and said.text.strip():
                touched.setdefault(said.ticket_id, self._held.pop((customer_id, said.ticket_id), [])).append(said)
        for ticket_id, said_there in touched.items():
            if all(said.at for said in said_there):
                said_there.sort(key=lambda said: said.at or 0)
            self._learn_from(customer_id, ticket_id, said_there)
            self._held[customer_id, ticket_id] = said_there[:MESSAGES_HELD]
        for old in list(self._held)[:-TICKETS_HELD]:
            del self._held[old]

    def _learn_from(self, customer_id: str, ticket_id: str, said: list[Said]) -> None:
        """The ticket's first message is its question. Rules read it, so that an import costs no call to a model."""
        context = self._context
        first = next((number for number, each in enumerate(said) if each.by == "customer"), len(said))
        last = max((number for number, each in enumerate(said) if each.by == "agent"), default=-1)
        intents: list[str] = []
        for number, each in enumerate(said[first : last + 1]):
            if each.by == "agent":
                context.answer_recorder.reply(customer_id, ticket_id, each.text, None, intents)
            elif each.by == "customer":
                message = new_message(customer_id, each.text, ticket_id, each.id, context.clock())
                read = context.reasoner.interpret_by_rule(context.view(State(turn=TurnState(message=message))))
                intents += [request.intent for request in read.requests]
                if number == 0:
                    context.answer_recorder.handed_over(message.replace(at=each.at or message.at), read.requests)
            if not context.answer_recorder.questions.of_ticket(customer_id, ticket_id):
                return
