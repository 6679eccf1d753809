"""The reasoner writes the reply. A model may first search again, look something up or calculate."""

from langgraph.runtime import Runtime

from ledgerly.agent.context import Context
from ledgerly.agent.nodes.evaluate import REVISIONS
from ledgerly.agent.nodes.tools import next_round
from ledgerly.agent.state import ReplyCheck, State, Update
from ledgerly.errors import ModelError
from ledgerly.reasoning.protocol import Refused


def draft(state: State, runtime: Runtime[Context]) -> Update:
    if state.failure:
        return Update(exchanges=[])
    context, check = runtime.context, state.check
    turn = context.view(state)
    # The last attempt gets no tools, since a small model may be writing its calls into the reply.
    tools = context.toolbox.for_writing if check.drafts < REVISIONS else []
    try:
        step = context.reasoner.draft(turn, state.findings, Refused(check.draft, check.objections), tools)
    except ModelError as error:
        return Update(exchanges=[], failure=str(error), usage=turn.usage)
    written = Update() if step.calls else Update(check=ReplyCheck(draft=step.text, drafts=check.drafts + 1))
    return next_round(step, state) | written | Update(usage=turn.usage)


def after_draft(state: State) -> str:
    return "tools" if state.acting and not state.failure else "evaluate"
