"""Runs a past case again, read-only, to see what another look-up would have changed."""

from collections.abc import Iterable

from ledgerly.agent.context import Services
from ledgerly.agent.tools import CLOCK_SKEW, LOOK_UPS, read_afresh
from ledgerly.reasoning.protocol import Briefing
from ledgerly.support.assessment import assess
from ledgerly.support.intents import Part
from ledgerly.support.learning.cases import Case


def missed_checks(case: Case, services: Services) -> list[str]:
    return [tool for tool in LOOK_UPS if changes_diagnosis(case, tool, services)]


def changes_diagnosis(case: Case, tool: str, services: Services) -> bool:
    if tool in case.tools:
        return False
    return diagnosis(case, case.tools, services) != diagnosis(case, [*case.tools, tool], services)


def diagnosis(case: Case, tools: Iterable[str], services: Services) -> list[str]:
    """The kinds of finding that these look-ups lead to, on the records as they stood at the time."""
    records = read_afresh(tools, services.backend, case.customer_id)
    then = {
        "charges": [charge for charge in records.charges if charge.created_at < case.at + CLOCK_SKEW],
        "refunds": [r for r in records.refunds if r.created_at <= case.at and r.reference != (case.approval_id or "")],
    }
    briefing = Briefing(
        message=case.text,
        at=case.at,
        ticket_id=case.ticket_id,
        policy=services.refund_policy.in_force(case.at),
        parts=[Part(intent=case.intent, text=case.text, confirmed=case.action is not None)],
        evidence=records.replace(**then),
    )
    return [finding.kind for finding in assess(briefing)]
