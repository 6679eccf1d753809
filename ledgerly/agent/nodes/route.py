"""The reasoner reads the message, once. Each request then gets its runbook and lessons, and the ticket its lane."""

from langgraph.runtime import Runtime
from langgraph.types import Send

from ledgerly.agent.context import Context
from ledgerly.agent.nodes.gather import LookUpTask
from ledgerly.agent.state import State, Update
from ledgerly.errors import ModelError
from ledgerly.guards.screening import alarm_in
from ledgerly.support.follow_ups import in_conversation
from ledgerly.support.interpretation import Interpretation, Request
from ledgerly.support.look_ups import LOOK_UPS


def route(state: State, runtime: Runtime[Context]) -> Update:
    context, message = runtime.context, state.current.message
    turn, failure = context.view(state), ""
    try:
        read = context.reasoner.interpret(turn, context.recall.facts(message.customer_id))
    except ModelError as error:
        read, failure = (
            Interpretation(requests=[Request(intent="unclear", quote=message.text)], claims=None),
            str(error),
        )
    read = read.replace(
        requests=in_conversation(read, turn.question, under_way=state.thread.under_way),
        alarm=read.alarm or alarm_in(message.text),
    )
    if turn.suspected_injection:
        read = read.replace(claims=None, retracts=None, pins=[])  # they are read if a reviewer releases the message
    memory = context.recall.for_requests(message, read, state.memory)
    shared = (context.recall.knowledge(request, context.registry.intent(request.intent)) for request in read.requests)
    knowledge = {entry.memory.id: entry for entries in shared for entry in entries}
    return Update(
        interpretation=read,
        memory=memory.replace(recalled=[*memory.recalled, *knowledge.values()]),
        failure=failure,
        usage=turn.usage,
    )


def by_lane(state: State, runtime: Runtime[Context]) -> str | list[Send]:
    if state.failure:
        return "validate"
    turn = runtime.context.view(state)
    lane = turn.registry.lane_for(turn.requests)
    if lane != "complex":
        return "answer" if lane == "faq" and not turn.runbooks else "act"
    wanted = [tool for runbook in turn.runbooks for tool in runbook.tools if tool in LOOK_UPS]
    wanted += [tool for r in turn.requests for tool in turn.registry.intent(r.intent).look_ups or ["get_subscription"]]
    message, named = state.current.message.to_json(), [each.to_json() for each in turn.interpretation.records_named]
    return [Send("gather", LookUpTask(message=message, tool=tool, named=named)) for tool in dict.fromkeys(wanted)]
