"""Evidence is gathered, the reasoner proposes, and code decides what the evidence supports."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypedDict

from langgraph.types import Send

from ledgerly.agent import tools as toolbox
from ledgerly.agent.context import Services, message_in
from ledgerly.agent.state import State
from ledgerly.billing.records import Evidence
from ledgerly.errors import BillingError, ModelError, StorageError
from ledgerly.memory.kinds.procedural import required_before, runbook_in
from ledgerly.memory.model import Memory
from ledgerly.reasoning.protocol import Briefing, ToolCall
from ledgerly.support.assessment import assess
from ledgerly.support.findings import Finding, found
from ledgerly.support.handlers.conversation import waiting
from ledgerly.support.intents import ACTIONS, NEEDS
from ledgerly.support.learning.enforcement import under_house_rules
from ledgerly.support.tickets import Message
from ledgerly.values import Json

log = logging.getLogger(__name__)

STEP_BUDGET = 10
"""Rounds of tool calls in one turn."""
CALLS_AT_ONCE = 16


class Errand(TypedDict):
    """One look-up of the complex lane's parallel round."""

    message: Json
    tool: str


def by_lane(state: State) -> str | list[Send]:
    if state["failure"]:
        return "validate"
    if state["lane"] != "complex":
        return "answer" if state["lane"] == "faq" else "act"
    runbooks = [runbook_in(Memory.model_validate(entry["memory"])) for entry in state["recalled"]]
    wanted = [tool for runbook in runbooks if runbook for tool in runbook.tools if tool in toolbox.LOOK_UPS]
    wanted += [tool for part in state["parts"] for tool in NEEDS.get(part["intent"], ("get_subscription",))]
    return [Send("gather", Errand(message=state["message"], tool=tool)) for tool in dict.fromkeys(wanted)]


def answer(state: State, services: Services) -> Json:
    """The FAQ lane needs no investigation: at most a search of the help articles."""
    return _make(_numbered(_searches(services.briefing(state)), state), message_in(state), services)


def gather(errand: Errand, services: Services) -> Json:
    call = ToolCall(name=errand["tool"], args={}, id=f"call_0_{errand['tool']}")
    return _make([call], Message.model_validate(errand["message"]), services)


def act(state: State, services: Services) -> Json:
    briefing = services.briefing(state)
    if _round(state) > STEP_BUDGET:
        return {"failure": f"{services.reasoner.name} used up its budget of {STEP_BUDGET} steps"}
    try:
        calls = services.reasoner.act(briefing, list(toolbox.TOOLS.values()))[:CALLS_AT_ONCE]
    except ModelError as error:
        return {"failure": str(error), "usage": briefing.usage.model_dump()}
    # Even a malformed call goes through `tools`, so that the model gets another step to mend it.
    return {
        "calls": [call.to_json() for call in _numbered(calls, state)],
        "acting": bool(calls),
        "usage": briefing.usage.model_dump(),
    }


def after_act(state: State) -> str:
    return "tools" if not state["failure"] and state["acting"] else "validate"


def tools(state: State, services: Services) -> Json:
    return _make(_last_round(state), message_in(state), services)


def after_tools(state: State) -> str:
    """A proposal that went through ends a simple ticket's loop, which saves a call to the model."""
    calls = _last_round(state)
    concluded = all(map(toolbox.succeeded, calls)) and any(toolbox.TOOLS[call.name].concludes for call in calls)
    return "validate" if state["failure"] or (concluded and len(state["parts"]) == 1) else "act"


def validate(state: State, services: Services) -> Json:
    """Run every check that is required and was skipped, then keep the proposals that the evidence supports."""
    briefing = services.briefing(state)
    shared = services.memory.list(None)
    update: Json = {"failure": state["failure"]}
    if not update["failure"]:
        done = {call.name for call in briefing.calls if toolbox.succeeded(call)}
        skipped = [ToolCall(name=tool, args={}) for tool in _required(briefing, shared) if tool not in done]
        update = _make(_numbered([*skipped, *_searches(briefing)], state), message_in(state), services)
    if update.get("failure"):
        return update | {"findings": [found("handed_over").to_json()]}

    with suppress(BillingError):  # the entries then stand as they were last seen
        services.ledger.reconcile(message_in(state).customer_id)
    entries = services.ledger.entries(message_in(state).customer_id)
    calls = [*briefing.calls, *map(ToolCall.model_validate, update["calls"])]
    briefing = replace(
        briefing,
        calls=[call for call in calls if toolbox.succeeded(call)],
        unconfirmed=[entry for entry in entries if entry.status == "unknown"],
        evidence=Evidence.model_validate(state["evidence"] | update["evidence"]),
    )
    findings = [_if_proposed(under_house_rules(finding, briefing, shared), briefing) for finding in assess(briefing)]
    if (handed := briefing.called("escalate")) and not any(finding.escalation for finding in findings):
        findings = [finding for finding in findings if not finding.question or finding.question.optional]
        findings.append(found("handed_over").replace(escalation=handed[-1].args["summary"]))
    return update | {"findings": [finding.to_json() for finding in _with_reminders(findings, briefing)]}


def _required(briefing: Briefing, shared: Sequence[Memory]) -> list[str]:
    intents = [part.intent for part in briefing.parts]
    actions = [ACTIONS[intent] for intent in intents if intent in ACTIONS]
    tools = [tool for intent in intents for tool in NEEDS.get(intent, ())]
    tools += [tool for action in actions for tool in required_before(action, shared)]
    return [tool for tool in dict.fromkeys(tools) if tool in toolbox.LOOK_UPS]


def _searches(briefing: Briefing) -> list[ToolCall]:
    searched = [call.args.get("query") for call in briefing.called("search_policy")]
    questions = [part.text for part in briefing.parts if part.intent == "faq" and part.text not in searched]
    return [ToolCall(name="search_policy", args={"query": question}) for question in questions]


def _if_proposed(finding: Finding, briefing: Briefing) -> Finding:
    """Both must agree. Where code finds something due and the reasoner did not, a person looks."""
    if (proposal := finding.proposal) is None:
        return finding
    for call in briefing.called(proposal.action):
        if call.args.get("charge_id") in proposal.charges or proposal.action == "change_plan":
            return finding
    return found("handed_over").replace(
        escalation=f"the reasoner did not propose what the records support: {proposal.diagnosis}"
    )


def _with_reminders(findings: list[Finding], briefing: Briefing) -> list[Finding]:
    """Whatever a message is about, its sender is told that this ticket's approvals are still pending."""
    told = {id for finding in findings for id in (finding.waiting_on, *finding.withdraws)}
    replaced = {finding.proposal.subject for finding in findings if finding.proposal}
    untold = [id for id in briefing.waiting if id in briefing.pending and id not in told]
    return findings + [
        waiting(id, briefing.pending[id]) for id in untold if briefing.pending[id].subject not in replaced
    ]


def _make(calls: Iterable[ToolCall], message: Message, services: Services) -> Json:
    scope = toolbox.Scope(services, message)
    made: list[Json] = []
    evidence: Json = {}
    failure = ""
    for call in calls:
        try:
            call, records = toolbox.run(call, scope)
        except StorageError:
            raise  # the turn cannot be recorded either, so it stays unfinished and is resumed later
        except Exception as error:
            log.warning("The tool %s failed", call.name, exc_info=True)
            failure = f"the tool {call.name} failed: {error}"
            call, records = call.replace(result=f"Error: {failure}"), {}
        made.append(call.to_json())
        evidence |= records
    return {"calls": made, "evidence": evidence, "failure": failure}


def _round(state: State) -> int:
    return 1 + max((int(call["round"]) for call in state["calls"]), default=0)


def _last_round(state: State) -> list[ToolCall]:
    last = _round(state) - 1
    return [ToolCall.model_validate(call) for call in state["calls"] if call["round"] == last]


def _numbered(calls: Sequence[ToolCall], state: State) -> list[ToolCall]:
    """Ids are ours, since servers repeat or omit theirs."""
    step = _round(state)
    return [call.replace(id=f"call_{step}_{n}", round=step) for n, call in enumerate(calls)]
