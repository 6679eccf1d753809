"""Where lessons are enforced. Code does it in the `validate` node, so it holds whichever reasoner runs the ticket."""

from collections.abc import Iterable, Sequence

from ledgerly.memory.kinds.procedural import runbook_in
from ledgerly.memory.kinds.reflective import lesson_in
from ledgerly.memory.model import Memory
from ledgerly.support.findings import Finding, found
from ledgerly.support.learning.cases import attributes_of
from ledgerly.support.turn import TurnContext


def required_before(action: str, shared: Iterable[Memory]) -> list[str]:
    """Every tool that a runbook or lesson puts before `action`, whichever was recalled, and even if demoted."""
    tools: list[str] = []
    for memory in shared:
        if runbook := runbook_in(memory):
            tools += runbook.before(action)
        if (lesson := lesson_in(memory)) and lesson.read and lesson.before == action:
            tools.append(lesson.read)
    return list(dict.fromkeys(tools))


def under_house_rules(finding: Finding, turn: TurnContext, shared: Sequence[Memory]) -> Finding:
    """The finding, or a hand-over in its place if a lesson covers its proposal. The customer is not told the rule."""
    if proposal := finding.proposal:
        attributes = attributes_of(proposal, turn.evidence.customer, turn.registry)
        for memory in shared:
            if (lesson := lesson_in(memory)) and lesson.escalates(proposal.action, attributes):
                return found("needs_review").replace(
                    escalation=f'lesson {memory.id} applies: "{lesson.text}" The diagnosis: {proposal.diagnosis}',
                    withheld=proposal,
                    lesson=memory.key,
                    charges=finding.charges,
                    ground=finding.ground,
                )
    return finding
