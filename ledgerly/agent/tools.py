"""The tools. None takes a customer: code binds them to the ticket's. None moves money: two can ask to.

A tool is its own argument schema, and its docstring is what the model reads about it.
"""

import json
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ledgerly.agent.context import Services
from ledgerly.billing.backend import Backend
from ledgerly.billing.records import Evidence
from ledgerly.errors import InvalidInputError
from ledgerly.guards.screening import suspicion
from ledgerly.language.sentences import clip
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.reasoning.protocol import ToolCall
from ledgerly.support.tickets import Message
from ledgerly.values import Json, Text, explain

CLOCK_SKEW = timedelta(days=1)
"""A message is handled as of its time, with this much room for dates that carry no hour or zone."""


@dataclass(frozen=True)
class Scope:
    services: Services
    message: Message


class Tool(BaseModel):
    concludes: ClassVar[bool] = False
    """After it, the investigation is over."""

    @abstractmethod
    def run(self, scope: Scope) -> Json: ...


class LookUp(Tool):
    gives: ClassVar[tuple[str, ...]]
    """Fields of the evidence, each read by the backend's method of that name."""

    def read(self, backend: Backend, customer_id: str) -> Evidence:
        args = {field: () if field == "plans" else (customer_id,) for field in self.gives}
        return Evidence(**{field: getattr(backend, field)(*args[field]) for field in self.gives})

    def run(self, scope: Scope) -> Json:
        records = scope.services.look_up(str(self.model_config["title"]), scope.message.customer_id)
        # Refunds and migrations are never hidden, whatever their date: they can only lessen what is owed.
        limit = scope.message.at + CLOCK_SKEW
        if records.charges:
            records = Evidence(charges=[charge for charge in records.charges if charge.created_at < limit])
        return records.model_dump(mode="json", exclude_unset=True, exclude_none=True)


class GetSubscription(LookUp):
    """The customer's account, their subscriptions, and the plans on offer."""

    model_config = ConfigDict(title="get_subscription")
    gives = ("customer", "subscriptions", "plans")


class ListInvoices(LookUp):
    """The customer's invoices, with the service period of each."""

    model_config = ConfigDict(title="list_invoices")
    gives = ("invoices",)


class ListCharges(LookUp):
    """The customer's charges, with their status and whether they are disputed."""

    model_config = ConfigDict(title="list_charges")
    gives = ("charges",)


class ListRefunds(LookUp):
    """The refunds on the customer's charges."""

    model_config = ConfigDict(title="list_refunds")
    gives = ("refunds",)


class ReadMigrationLog(LookUp):
    """The customer's plan changes, and which charge was the proration for each."""

    model_config = ConfigDict(title="read_migration_log")
    gives = ("migrations",)


class SearchPolicy(Tool):
    """The refund policy in force, and the help article that best answers a question."""

    model_config = ConfigDict(title="search_policy")
    query: Text

    def run(self, scope: Scope) -> Json:
        policy = scope.services.refund_policy.in_force(scope.message.at)
        passage = scope.services.articles.search(self.query, policy)
        return {
            "article": passage and {"title": passage.title, "text": passage.text},
            "refund_policy": policy.to_json(),
        }


class Escalate(Tool):
    """Hand the ticket to a person."""

    model_config = ConfigDict(title="escalate")
    concludes = True
    summary: Text = Field(description="Why, and what the person needs to know.")

    def run(self, scope: Scope) -> Json:
        return {"status": "a person will take over"}


class IssueRefund(Tool):
    """Propose refunding a charge. Code works out the amount, and a person must approve it."""

    model_config = ConfigDict(title="issue_refund")
    concludes = True
    charge_id: Text

    def run(self, scope: Scope) -> Json:
        charges = scope.services.look_up("list_charges", scope.message.customer_id).charges
        if all(charge.id != self.charge_id for charge in charges):
            raise InvalidInputError("this customer has no such charge")
        return {"status": "proposed; nothing has been paid"}


class ChangePlan(Tool):
    """Propose moving the customer to another plan. A person must approve it."""

    model_config = ConfigDict(title="change_plan")
    concludes = True
    plan: Text

    def run(self, scope: Scope) -> Json:
        plans = [plan.id for plan in scope.services.backend.plans()]
        if plans and self.plan not in plans:
            raise InvalidInputError(f"there is no such plan; the plans are {', '.join(plans)}")
        return {"status": "proposed; nothing has changed"}


class SearchMemory(Tool):
    """Search this customer's past tickets and facts, and the shared runbooks and lessons."""

    model_config = ConfigDict(title="search_memory")
    query: Text

    def run(self, scope: Scope) -> Json:
        return search_memory(scope.services.memory, scope.message.customer_id, self.query)


def search_memory(memory: LongTermMemory, customer_id: str, query: str) -> Json:
    """House rules are left out: code enforces them, and a model that read one might tell the customer."""
    found = [r.memory for r in memory.recall(customer_id, query)]
    found = [each for each in found if not each.data.get("lesson", {}).get("escalate_if")]
    return {"memories": [each.model_dump(mode="json", include={"text", "source", "valid_from"}) for each in found]}


class SaveMemory(Tool):
    """Keep a lasting fact about this customer. It is stored as your inference, below their own word."""

    model_config = ConfigDict(title="save_memory")
    fact: Text

    def run(self, scope: Scope) -> Json:
        message = scope.message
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
        if reason := suspicion(said[0], scope.services.memory.policy.screening):
            raise InvalidInputError(f"that message is quarantined: {reason}")
        return {"status": "pinned"}


_ALL: tuple[type[Tool], ...] = (
    *(GetSubscription, ListInvoices, ListCharges, ListRefunds, ReadMigrationLog, SearchPolicy),
    *(Escalate, IssueRefund, ChangePlan, SearchMemory, SaveMemory, PinMemory),
)
TOOLS = {str(tool.model_config["title"]): tool for tool in _ALL}
LOOK_UPS = {name: tool for name, tool in TOOLS.items() if issubclass(tool, LookUp)}


def run(call: ToolCall, scope: Scope) -> tuple[ToolCall, Json]:
    """The call with its result, and the evidence that it adds. A mistake goes back to the model as the result."""
    if call.result is not None:
        return call, {}
    try:
        if call.name not in TOOLS:
            raise InvalidInputError(f"there is no such tool; the tools are {', '.join(TOOLS)}")
        output = TOOLS[call.name].model_validate(call.args).run(scope)
    except (ValidationError, InvalidInputError) as error:
        cause = explain(error) if isinstance(error, ValidationError) else error
        return call.replace(result=f"Error: {cause}"), {}
    if call.name not in LOOK_UPS:
        return call.replace(result=json.dumps(output, ensure_ascii=False)), {}
    # Newest first, so that a result cut to the budget loses the oldest records.
    shown = {name: value[::-1] if isinstance(value, list) else value for name, value in output.items()}
    result = clip(json.dumps(shown, ensure_ascii=False), scope.services.memory.policy.working.tool_tokens)
    return call.replace(result=result), output


def succeeded(call: ToolCall) -> bool:
    return call.result is not None and not call.result.startswith("Error:")


def look_ups_in(calls: Iterable[ToolCall]) -> list[str]:
    return list(dict.fromkeys(call.name for call in calls if call.name in LOOK_UPS and succeeded(call)))


def read_afresh(names: Iterable[str], backend: Backend, customer_id: str) -> Evidence:
    found = [LOOK_UPS[name]().read(backend, customer_id) for name in names]
    return Evidence(**{field: getattr(records, field) for records in found for field in records.model_fields_set})
