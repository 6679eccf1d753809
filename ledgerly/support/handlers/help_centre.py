"""Questions that a help article answers."""

import json

from ledgerly.support.findings import Finding, found
from ledgerly.support.interpretation import Request
from ledgerly.support.turn import TurnContext


def faq(request: Request, turn: TurnContext) -> list[Finding]:
    return [
        article_for(request, turn) or found("no_article").replace(escalation="no help article answers the question")
    ]


def article_for(request: Request, turn: TurnContext) -> Finding | None:
    """The passage that this request's search of the help centre found, if there was one."""
    for call in turn.called("search_policy"):
        if call.args.get("query") == request.search_text and (passage := json.loads(call.result or "")["article"]):
            return found("article", **passage).replace(quotes=[passage["text"]], source=passage["title"])
    return None
