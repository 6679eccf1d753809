"""The reasoner puts the findings into words."""

from langgraph.runtime import Runtime

from ledgerly.agent.context import Context
from ledgerly.agent.state import ReplyCheck, State, Update
from ledgerly.errors import ModelError


def draft(state: State, runtime: Runtime[Context]) -> Update:
    if state.failure:
        return Update(reply="")
    turn = runtime.context.view(state)
    try:
        reply = runtime.context.reasoner.draft(turn, state.findings, state.check.objections)
    except ModelError as error:
        return Update(reply="", failure=str(error), usage=turn.usage)
    for title in (finding.source for finding in state.findings if finding.source):
        reply += "" if title in reply or not reply else f"\n\n({title})"
    return Update(reply=reply, check=ReplyCheck(drafts=state.check.drafts + 1), usage=turn.usage)
