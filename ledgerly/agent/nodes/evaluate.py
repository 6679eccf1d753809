"""The draft is checked, by code and then by a model. After two revisions, a person takes over."""

from langgraph.runtime import Runtime

from ledgerly.agent.context import Context
from ledgerly.agent.state import State, Update
from ledgerly.errors import ModelError
from ledgerly.guards.reply_check.checks import DraftCheck
from ledgerly.support.findings import Finding, found
from ledgerly.support.replies import Replies
from ledgerly.support.review import as_told
from ledgerly.support.turn import TurnContext

REVISIONS = 2


def evaluate(state: State, runtime: Runtime[Context]) -> Update:
    context, failure = runtime.context, state.failure
    turn = context.view(state)
    if not failure:
        try:
            checked = _checked(state, turn, context)
            faults = checked["check"].objections
            if not faults or state.check.drafts <= REVISIONS:
                return checked | Update(usage=turn.usage)
            failure = f"the reply still failed its checks after {REVISIONS} revisions: {' '.join(faults)}"
        except ModelError as error:
            failure = f"the reply could not be checked: {error}"
    reply = _safe_reply(turn, state.findings, context.replies)
    return Update(check=state.check.replace(objections=[]), failure=failure, reply=reply, usage=turn.usage)


def after_evaluate(state: State) -> str:
    return "draft" if state.check.objections else "write_memory"


def _checked(state: State, turn: TurnContext, context: Context) -> Update:
    """The result of checking the draft. The model is asked to review it only if code has found no fault."""
    draft = state.check.draft
    check = DraftCheck(draft, turn, state.findings, context.replies, context.reasoner.own_instructions)
    faults, findings = check.by_code(), state.findings
    if not faults and (review := context.reasoner.review(turn, findings, draft, check.customers_amounts)):
        faults = check.by_meaning(review)
        findings = as_told(findings, review, turn)
    checked = Update(check=state.check.replace(objections=faults))
    return checked if faults else checked | Update(findings=findings, reply=_with_its_sources(draft, findings))


def _with_its_sources(reply: str, findings: list[Finding]) -> str:
    """An answer from the help centre gives each article's link, or its title if it has none."""
    untold = (each for each in findings if each.source and (each.link or each.source) not in reply)
    return "\n\n".join([reply, *(f"({': '.join(filter(None, [each.source, each.link]))})" for each in untold)])


def _safe_reply(turn: TurnContext, findings: list[Finding], replies: Replies) -> str:
    """The findings in the templates' words, so that a paid refund is still reported when the model is down."""
    told = findings if any(f.escalation or f.kind == "handed_over" for f in findings) else [*findings, found("flagged")]
    reply = replies.compose(told, style="")
    refused = DraftCheck(reply, turn, told, replies).by_code()
    return replies.compose([found("handed_over")], style="") if refused else reply
