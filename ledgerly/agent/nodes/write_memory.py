"""The turn goes into memory: its episodes and facts are queued, lessons are learned, and working memory moves on."""

from langgraph.runtime import Runtime

from ledgerly.agent.context import Context
from ledgerly.agent.state import State, Update
from ledgerly.memory.working import Line, WorkingMemory
from ledgerly.support import episodes
from ledgerly.support.learning.recording import record_cases
from ledgerly.support.learning.reflection import judge, reflect
from ledgerly.support.registry import CHATTER
from ledgerly.support.turn import TurnContext


def write_memory(state: State, runtime: Runtime[Context]) -> Update:
    context, message = runtime.context, state.current.message
    turn, said, at = context.view(state), [], message.at
    if state.current.decided:
        at = max(context.clock(), at)
        _learn_from_the_verdicts(state, context)
    else:
        circumstances = None if state.failure else episodes.circumstances_of(message, context.backend)
        said = episodes.customers_words(message, turn, state.findings, circumstances)
        if not state.failure or any(finding.proposal for finding in state.findings):
            record_cases(message, turn, state.findings, context.learner, context.screening)
        _learn_answers(state, turn, context)
    job = episodes.job_for(message, turn, state.findings, said, context.replies, at)
    context.memory.submit(message.customer_id, job)
    given = [finding.answer_id for finding in state.findings if finding.answer_id]
    given = given or state.thread.answers_given * (turn.requests[0].intent in CHATTER)
    return Update(thread=state.thread.replace(working=_working_memory(state, turn, context), answers_given=given))


def _learn_answers(state: State, turn: TurnContext, context: Context) -> None:
    message, recorder = state.current.message, context.answer_recorder
    if (given := state.thread.answers_given) and turn.requests[0].intent == "human_request":
        recorder.judge(message.customer_id, message.ticket_id, helped=False, only=given)
    recorder.turn(message, turn.requests, state.findings)


def _learn_from_the_verdicts(state: State, context: Context) -> None:
    for case in context.learner.cases.of_ticket(state.current.message.ticket_id):
        if case.approval_id in state.current.decided and (verdict := context.approvals.get(case.approval_id).verdict):
            judge(case, context.learner, decision=verdict)
    reflect(context.learner)


def _working_memory(state: State, turn: TurnContext, context: Context) -> WorkingMemory:
    working, budget = turn.working, context.memory.policy.working
    lines = [Line(speaker="agent", text=state.reply)]
    if not state.current.decided:
        lines.insert(0, Line(speaker="customer", text=turn.message))
        pins = [*(call.args["quote"] for call in turn.called("pin_memory")), *turn.interpretation.pins]
        working = working.with_pins(pins, budget)
    for line in lines:
        working = working.with_turn(line, budget, context.reasoner.summarise, may_pin=False)
    return working
