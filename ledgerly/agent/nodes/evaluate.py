"""The draft is checked against the findings and the records. After two revisions, a person takes over."""

from langgraph.runtime import Runtime

from ledgerly.agent.context import Context
from ledgerly.agent.state import State, Update
from ledgerly.guards.reply_check.checks import objections
from ledgerly.support.findings import Finding, found
from ledgerly.support.replies import Replies
from ledgerly.support.turn import TurnContext

REVISIONS = 2


def evaluate(state: State, runtime: Runtime[Context]) -> Update:
    turn, replies, failure = runtime.context.view(state), runtime.context.replies, state.failure
    if not failure:
        faults = objections(state.reply, turn, state.findings, replies)
        if not faults or state.check.drafts <= REVISIONS:
            return Update(check=state.check.replace(objections=faults))
        failure = f"the reply still failed its checks after {REVISIONS} revisions: {' '.join(faults)}"
    passed = state.check.replace(objections=[])
    return Update(check=passed, failure=failure, reply=_safe_reply(turn, state.findings, replies))


def after_evaluate(state: State) -> str:
    return "draft" if state.check.objections else "write_memory"


def _safe_reply(turn: TurnContext, findings: list[Finding], replies: Replies) -> str:
    """The findings in the templates' words, so that a paid refund is still reported when the model is down."""
    told = findings if any(f.escalation or f.kind == "handed_over" for f in findings) else [*findings, found("flagged")]
    reply = replies.compose(told, style="")
    return replies.compose([found("handed_over")], style="") if objections(reply, turn, told, replies) else reply
