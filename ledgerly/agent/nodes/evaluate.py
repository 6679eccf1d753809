"""A reply is drafted and checked. After two revisions, a person takes over."""

from ledgerly.agent.context import Services, findings_in
from ledgerly.agent.state import State
from ledgerly.errors import ModelError
from ledgerly.guards.reply_check import checks as evaluator
from ledgerly.reasoning.protocol import Briefing
from ledgerly.support.findings import Finding, found
from ledgerly.values import Json

REVISIONS = 2


def draft(state: State, services: Services) -> Json:
    briefing, findings = services.briefing(state), findings_in(state)
    if state["failure"]:
        return {"reply": ""}
    try:
        reply = services.reasoner.draft(briefing, findings, state["objections"])
    except ModelError as error:
        return {"reply": "", "failure": str(error), "usage": briefing.usage.model_dump()}
    for title in (finding.facts["title"] for finding in findings if finding.kind == "article"):
        reply += "" if title in reply or not reply else f"\n\n({title})"
    return {"reply": reply, "drafts": state["drafts"] + 1, "usage": briefing.usage.model_dump()}


def evaluate(state: State, services: Services) -> Json:
    briefing, findings = services.briefing(state), findings_in(state)
    failure = state["failure"]
    if not failure:
        objections = evaluator.objections(state["reply"], briefing, findings, services.replies)
        if not objections or state["drafts"] <= REVISIONS:
            return {"objections": objections}
        failure = f"the reply still failed its checks after {REVISIONS} revisions: {' '.join(objections)}"
    return {"objections": [], "failure": failure, "reply": _safe_reply(briefing, findings, services)}


def after_evaluate(state: State) -> str:
    return "draft" if state["objections"] else "write_memory"


def _safe_reply(briefing: Briefing, findings: list[Finding], services: Services) -> str:
    """The findings in the templates' words, so that a paid refund is still reported when the model is down."""
    handed_over = [found("handed_over")]
    told = findings if any(f.escalation or f.kind == "handed_over" for f in findings) else [*findings, found("flagged")]
    reply = services.replies.compose(told, style="")
    if evaluator.objections(reply, briefing, told, services.replies):
        return services.replies.compose(handed_over, style="")
    return reply
