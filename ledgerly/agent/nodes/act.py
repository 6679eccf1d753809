"""The reasoner chooses its next tool calls, or says that it is done."""

from langgraph.runtime import Runtime

from ledgerly.agent.context import Context
from ledgerly.agent.nodes.tools import last_round, next_round
from ledgerly.agent.state import State, Update
from ledgerly.errors import ModelError

STEP_BUDGET = 10
"""Rounds of tool calls in one turn."""


def act(state: State, runtime: Runtime[Context]) -> Update:
    context = runtime.context
    if last_round(state) >= STEP_BUDGET:
        return Update(failure=f"{context.reasoner.name} used up its budget of {STEP_BUDGET} steps")
    turn = context.view(state)
    try:
        step = context.reasoner.act(turn, context.toolbox.schemas)
    except ModelError as error:
        return Update(failure=str(error), usage=turn.usage)
    # Even a malformed call goes through `tools`, so that the model gets another step to mend it.
    return next_round(step, state) | Update(usage=turn.usage)


def after_act(state: State) -> str:
    return "tools" if state.acting and not state.failure else "validate"
