"""Where each of a message's requests ended. None can be left out, since one that has no finding goes to a person."""

from collections.abc import Sequence
from typing import Literal

from ledgerly.support.findings import Finding
from ledgerly.support.interpretation import Request
from ledgerly.values import Frozen

Status = Literal["answered", "needs_info", "awaiting_approval", "escalated"]


class RequestOutcome(Frozen):
    """One of the things that a message asked for."""

    intent: str
    quote: str
    """The customer's words for it."""
    status: Status


def request_outcomes(requests: Sequence[Request], findings: Sequence[Finding], *, failed: bool) -> list[RequestOutcome]:
    """The status of each request. If the turn `failed`, every request that awaits no approval is escalated."""
    outcomes = []
    for number, request in enumerate(requests):
        # The findings of a decision, or of a failure, name no request and bear on all.
        own = [finding for finding in findings if number in finding.requests] or findings
        status = status_of(own, failed=failed)
        outcomes.append(RequestOutcome(intent=request.intent, quote=request.quote, status=status))
    return outcomes


def status_of(findings: Sequence[Finding], *, failed: bool = False) -> Status:
    if any(finding.proposal or finding.waiting_on for finding in findings):
        return "awaiting_approval"
    if failed or any(finding.escalation for finding in findings):
        return "escalated"
    return "needs_info" if any(f.question and not f.question.optional for f in findings) else "answered"
