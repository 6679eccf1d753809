"""How a handler asks the customer something, or offers them something to say yes to."""

from ledgerly.support.findings import Finding, Question, handed_over
from ledgerly.support.interpretation import Request


def ask(finding: Finding, request: Request, cause: str = "the request is still unclear") -> Finding:
    """The finding as a question. A customer is asked once, and if that does not settle it, a person takes over."""
    return handed_over(cause) if request.asked else finding.replace(question=Question(request=request))


def offer_exception(finding: Finding, request: Request) -> Finding:
    return finding.replace(question=Question(request=request, on_yes="exception_request", optional=True))


def offer_person(finding: Finding, request: Request) -> Finding:
    return finding.replace(question=Question(request=request, on_yes="human_request", optional=True))
