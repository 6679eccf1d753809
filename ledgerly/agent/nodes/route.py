"""The reasoner reads the message, once. Each request then gets its runbook and lessons, and the ticket its lane."""

from langgraph.runtime import Runtime
from langgraph.types import Send

from ledgerly.agent.context import Context
from ledgerly.agent.nodes.gather import LookUpTask
from ledgerly.agent.state import State, Update
from ledgerly.errors import ModelError
from ledgerly.guards.screening import Screening, alarm_in
from ledgerly.memory.observe import only_from
from ledgerly.support.follow_ups import after_an_answer_that_failed, in_conversation
from ledgerly.support.interpretation import Interpretation, Request
from ledgerly.support.look_ups import LOOK_UPS
from ledgerly.support.registry import ONLY_TALK


def route(state: State, runtime: Runtime[Context]) -> Update:
    context, message = runtime.context, state.current.message
    turn, failure = context.view(state), ""
    try:
        read = context.reasoner.interpret(turn, context.recall.facts(message.customer_id))
    except ModelError as error:
        # Rules read the facts now. Left for later, they would have the queue of writes wait on the same model.
        by_rule, failure = context.reasoner.interpret_by_rule(turn), str(error)
        unclear = Request(intent="unclear", quote=message.text)
        read = Interpretation(requests=[unclear], claims=by_rule.claims, retracts=by_rule.retracts, pins=by_rule.pins)
    read = read.replace(
        requests=in_conversation(read, turn.question, under_way=state.thread.under_way),
        alarm=read.alarm or alarm_in(message.text),
    )
    if read.unhelpful and turn.after_an_answer:
        read = read.replace(requests=after_an_answer_that_failed(read.requests))
    if turn.suspected_injection:
        read = _without_suspect_sentences(read, message.text, context.screening)
    memory = context.recall.for_requests(message, read, state.memory)
    shared = (context.recall.knowledge(request, context.registry.intent(request.intent)) for request in read.requests)
    knowledge = {entry.memory.id: entry for entries in shared for entry in entries}
    return Update(
        interpretation=read,
        memory=memory.replace(recalled=[*memory.recalled, *knowledge.values()]),
        failure=failure,
        usage=turn.usage,
    )


def _without_suspect_sentences(read: Interpretation, text: str, screening: Screening) -> Interpretation:
    """The interpretation without facts, pins or questions from sentences that look like prompt injection.

    A request about money is kept, since the records decide it.
    """
    kept = screening.sift(text).kept
    return read.replace(
        requests=[r.replace(quote=screening.sift(r.quote).kept) if r.intent in ONLY_TALK else r for r in read.requests],
        claims=only_from(kept, read.claims),
        pins=[rule for rule in read.pins if rule in kept],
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
