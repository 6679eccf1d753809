"""The tools for the help centre, memory, arithmetic and handing over. `toolbox.py` adds all the others.

A tool is its own argument schema, and its docstring is what the model reads about it. None takes a customer: code
binds them to the ticket's.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, Field

from ledgerly.agent.calculator import calculate
from ledgerly.agent.context import Context
from ledgerly.errors import InvalidInputError
from ledgerly.support.tickets import Message
from ledgerly.support.visibility import for_a_model
from ledgerly.values import Json, Text

PASSAGES = 10


@dataclass(frozen=True)
class Scope:
    services: Context
    message: Message


class Tool(BaseModel):
    concludes: ClassVar[bool] = False
    """After it, the investigation is over."""

    @abstractmethod
    def run(self, scope: Scope) -> Json: ...


class SearchPolicy(Tool):
    """The refund policy in force, and the passages of the help centre that may answer a question, best first."""

    model_config = ConfigDict(title="search_policy")
    query: Text = Field(description="In English, in the words that an article would use.")

    def run(self, scope: Scope) -> Json:
        policy = scope.services.refund_policy.in_force(scope.message.at)
        found = scope.services.search_help(self.query, PASSAGES)
        return {
            "passages": [each.replace(text=policy.filled_in(each.text)).to_json() for each in found],
            "refund_policy": policy.to_json(),
        }


class Escalate(Tool):
    """Hand the ticket to a person."""

    model_config = ConfigDict(title="escalate")
    concludes = True
    summary: Text = Field(description="Why, and what the person needs to know.")

    def run(self, scope: Scope) -> Json:
        return {"status": "a person will take over"}


class SearchMemory(Tool):
    """Search this customer's past tickets and facts, with what each fact replaced, and the runbooks and lessons."""

    model_config = ConfigDict(title="search_memory")
    query: Text

    def run(self, scope: Scope) -> Json:
        memory, customer_id = scope.services.memory, scope.message.customer_id
        found = [each.memory for each in memory.recall(customer_id, self.query)]
        keys = {each.key for each in found if each.customer_id and each.key in memory.policy.profile}
        history = memory.list(customer_id, history=True) if keys else []
        replaced = {
            m.key: m for m in history if m.key in keys and m.status == "superseded" and not m.data.get("denies")
        }
        return {"memories": for_a_model([*found, *replaced.values()])}


class SaveMemory(Tool):
    """Keep a lasting fact about this customer. It is stored as your inference, below their own word."""

    model_config = ConfigDict(title="save_memory")
    fact: Text

    def run(self, scope: Scope) -> Json:
        message = scope.message
        if message.unverified:
            return {"status": "refused: the sender is unverified"}
        saved = scope.services.memory.remember(
            message.customer_id,
            self.fact,
            kind="semantic",
            source="inferred",
            ticket_id=message.ticket_id,
            at=message.at,
        )
        return {"status": "saved" if saved else "refused: it is no fact that memory may hold"}


class PinMemory(Tool):
    """Keep a rule that the customer laid down in view for the rest of this ticket."""

    model_config = ConfigDict(title="pin_memory")
    quote: Text = Field(description="The customer's exact words.")

    def run(self, scope: Scope) -> Json:
        said = [m.text for m in scope.services.tickets.messages(scope.message.ticket_id) if self.quote in m.text]
        if not said:
            raise InvalidInputError("the customer did not write those words on this ticket")
        if self.quote not in scope.services.screening.sift(said[0]).kept:
            raise InvalidInputError("those words are quarantined")
        return {"status": "pinned"}


class Calculate(Tool):
    """Work out an amount or a day. The reply may then use the result."""

    model_config = ConfigDict(title="calculate")
    expression: str = Field(
        max_length=300,
        description='Such as 16 * 5.50 * 12, date("2026-03-08") + days(30), or date("2026-03-08") + months(1).',
    )

    def run(self, scope: Scope) -> Json:
        return {"result": calculate(self.expression)}


_ALL: tuple[type[Tool], ...] = (SearchPolicy, Escalate, SearchMemory, SaveMemory, PinMemory, Calculate)
TOOLS = {str(tool.model_config["title"]): tool for tool in _ALL}
