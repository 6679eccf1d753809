"""Code decides: it makes every required check that was skipped, and turns the evidence into findings."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from langgraph.runtime import Runtime

from ledgerly.agent.context import Context
from ledgerly.agent.nodes.answer import searches
from ledgerly.agent.nodes.tools import make_calls, numbered
from ledgerly.agent.state import State, Update
from ledgerly.billing.ledger import Entry
from ledgerly.billing.records import Evidence
from ledgerly.errors import BillingError
from ledgerly.memory.model import Memory
from ledgerly.support.assessment import conclude
from ledgerly.support.episodes import as_observation
from ledgerly.support.findings import Finding, found
from ledgerly.support.handlers.own_parts import own_actions
from ledgerly.support.learning.enforcement import required_before
from ledgerly.support.look_ups import LOOK_UPS
from ledgerly.support.naming import with_names
from ledgerly.support.tickets import Message
from ledgerly.support.turn import ToolCall, TurnContext


def validate(state: State, runtime: Runtime[Context]) -> Update:
    context, message = runtime.context, state.current.message
    if state.failure:
        return Update(findings=[found("handed_over")])
    turn, shared = context.view(state), context.memory.list(None)
    skipped = [ToolCall(name=tool, args={}) for tool in _required(turn, shared) if not turn.called(tool)]
    made = make_calls(numbered([*skipped, *searches(turn)], state), message, context, turn.interpretation.records_named)
    if made.failure:
        return made.as_update() | Update(findings=[found("handed_over")])

    evidence, unconfirmed = turn.evidence.with_records(made.evidence), _unconfirmed(message, context)
    turn = replace(turn, calls=turn.calls + made.calls, evidence=evidence, unconfirmed=unconfirmed)
    if turn.interpretation.claims or turn.interpretation.retracts:
        said = as_observation(message, turn.interpretation)
        turn = replace(turn, effect=context.memory.preview(message.customer_id, said))
    findings = [named(each, evidence, context) for each in conclude(turn, shared)]
    return made.as_update() | Update(findings=findings, exchanges=[])


def named(finding: Finding, evidence: Evidence, context: Context) -> Finding:
    """The finding with its records named as a customer knows them. A pending approval supplies its own records."""
    if finding.waiting_on:
        finding = with_names(finding, context.approvals.get(finding.waiting_on).evidence)
    return with_names(finding, evidence)


def _required(turn: TurnContext, shared: Sequence[Memory]) -> list[str]:
    """The tools that the intents need, and those that runbooks and lessons put before their actions."""
    registry = turn.registry
    specs = [registry.intent(request.intent) for request in turn.requests]
    specs += [registry.intent(name) for name in own_actions(turn) if turn.called(name)]
    tools = [tool for spec in specs for tool in spec.look_ups]
    tools += [tool for spec in specs if spec.action for tool in required_before(spec.action, shared)]
    return [tool for tool in dict.fromkeys(tools) if tool in LOOK_UPS or tool in registry.own_tools]


def _unconfirmed(message: Message, context: Context) -> list[Entry]:
    """The customer's refunds that were sent, and that billing still does not show."""
    if entries := context.ledger.entries(message.customer_id):
        with suppress(BillingError):  # the entries then stand as they were last seen
            entries = context.ledger.reconcile(message.customer_id)
    return [entry for entry in entries if entry.status == "unknown"]
