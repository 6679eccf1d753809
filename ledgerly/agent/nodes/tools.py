"""The reasoner's calls are made, each bound to the ticket's customer."""

import logging
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from langgraph.runtime import Runtime

from ledgerly.agent.context import Context
from ledgerly.agent.state import State, Update
from ledgerly.agent.tools import Scope
from ledgerly.billing.records import Evidence
from ledgerly.errors import BillingError, StorageError
from ledgerly.support.findings import found
from ledgerly.support.interpretation import RecordRef
from ledgerly.support.long_histories import in_view, is_long
from ledgerly.support.look_ups import LOOK_UPS, read_afresh
from ledgerly.support.tickets import Message
from ledgerly.support.turn import Exchange, Step, ToolCall

log = logging.getLogger(__name__)


class Made(NamedTuple):
    calls: list[ToolCall]
    """With their results."""
    evidence: Evidence
    failure: str

    def as_update(self) -> Update:
        update = Update(calls=self.calls, evidence=self.evidence, failure=self.failure)
        return update if self.calls else Update()


def tools(state: State, runtime: Runtime[Context]) -> Update:
    made = make_calls(_latest_calls(state), state.current.message, runtime.context, state.interpretation.records_named)
    asked = [call.args["summary"] for call in made.calls if call.name == "escalate" and call.succeeded]
    if state.is_writing and asked:
        return made.as_update() | Update(findings=[*state.findings, found("flagged").replace(escalation=asked[-1])])
    return made.as_update()


def after_tools(state: State, runtime: Runtime[Context]) -> str:
    """A proposal that went through ends a simple ticket's loop, which saves a call to the model."""
    if state.is_writing:
        return "draft"
    calls, toolbox = _latest_calls(state), runtime.context.toolbox
    concluded = all(call.succeeded for call in calls) and any(toolbox.concludes(call.name) for call in calls)
    return "validate" if state.failure or (concluded and len(state.interpretation.requests) == 1) else "act"


def make_calls(calls: Iterable[ToolCall], message: Message, context: Context, named: Sequence[RecordRef] = ()) -> Made:
    """Make the calls, and keep the records that they read. A tool that breaks is the turn's failure."""
    made, evidence, failure = [], Evidence(), ""
    for call in calls:
        try:
            call, read = context.toolbox.run(call, Scope(context, message))
            evidence = evidence.with_records(read)
        except StorageError:
            raise  # the turn cannot be recorded either, so it stays unfinished and is resumed later
        except Exception as error:
            log.warning("The tool %s failed", call.name, exc_info=True)
            failure = f"the tool {call.name} failed: {error}"
            call = call.replace(result=f"Error: {failure}")
        made.append(call)
    if is_long(evidence) and not failure:
        try:
            evidence = _narrowed(evidence, _the_rest(made, message, context), named)
        except BillingError as error:
            failure = f"the rest of a long history could not be read: {error}"
    return Made(made, evidence, failure)


def _the_rest(calls: list[ToolCall], message: Message, context: Context) -> Evidence:
    return read_afresh(LOOK_UPS.keys() - {call.name for call in calls}, context.backend, message.customer_id)


def _narrowed(read: Evidence, rest: Evidence, named: Sequence[RecordRef]) -> Evidence:
    """A long history cut to the records that matter. They are chosen from all of it, so that every round agrees."""
    return Evidence(**{name: some for name, some in in_view(rest.with_records(read), named) if getattr(read, name)})


def next_round(step: Step, state: State) -> Update:
    """The step's calls, for `tools` to make. The model's messages are kept until it has finished its task."""
    exchanges = state.exchanges if step.calls else []
    if step.messages:
        exchanges = [*exchanges, Exchange(round=last_round(state) + 1, messages=list(step.messages))]
    return Update(calls=numbered(step.calls, state), exchanges=exchanges, acting=bool(step.calls))


def numbered(calls: Sequence[ToolCall], state: State) -> list[ToolCall]:
    """The calls as the next round. These ids are for the state alone, since servers repeat theirs."""
    step = last_round(state) + 1
    return [call.replace(id=f"call_{step}_{n}", round=step) for n, call in enumerate(calls)]


def last_round(state: State) -> int:
    return max((call.round for call in state.calls), default=0)


def _latest_calls(state: State) -> list[ToolCall]:
    latest = last_round(state)
    return [call for call in state.calls if call.round == latest]
