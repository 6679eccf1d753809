"""Runs a past case again, read-only, to see what another look-up would have changed."""

from collections.abc import Iterable

from ledgerly.support.assessment import assess
from ledgerly.support.interpretation import Interpretation
from ledgerly.support.learning.cases import Case
from ledgerly.support.learning.learner import Learner
from ledgerly.support.look_ups import CLOCK_SKEW, LOOK_UPS, read_afresh
from ledgerly.support.turn import TurnContext


def missed_checks(case: Case, learner: Learner) -> list[str]:
    return [tool for tool in LOOK_UPS if changes_diagnosis(case, tool, learner)]


def changes_diagnosis(case: Case, tool: str, learner: Learner) -> bool:
    if tool in case.tools:
        return False
    return diagnosis(case, case.tools, learner) != diagnosis(case, [*case.tools, tool], learner)


def diagnosis(case: Case, tools: Iterable[str], learner: Learner) -> list[str]:
    """The kinds of finding that these look-ups lead to, on the records as they stood at the time."""
    records = read_afresh(tools, learner.backend, case.customer_id)
    at_the_time = {
        "charges": [charge for charge in records.charges if charge.created_at < case.at + CLOCK_SKEW],
        "refunds": [r for r in records.refunds if r.created_at <= case.at and r.reference != (case.approval_id or "")],
    }
    request = case.request or learner.reread(case.intent, case.text, case.at)
    turn = TurnContext(
        message=case.text,
        at=case.at,
        ticket_id=case.ticket_id,
        policy=learner.refund_policy.in_force(case.at),
        registry=learner.registry,
        interpretation=Interpretation(requests=[request.replace(confirmed=case.action is not None)]),
        evidence=records.replace(**at_the_time),
    )
    return [finding.kind for finding in assess(turn)]
