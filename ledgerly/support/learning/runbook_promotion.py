"""Runbooks learn from practice: what keeps succeeding becomes one, and one that keeps failing is demoted."""

from collections import defaultdict
from collections.abc import Sequence

from ledgerly.memory.kinds.procedural import Runbook, Step, runbook_in
from ledgerly.memory.kinds.shared import SharedMemory
from ledgerly.memory.policy import Learning
from ledgerly.support.learning.cases import Case
from ledgerly.support.registry import IntentSpec, Registry


def update_runbooks(shared: SharedMemory, cases: Sequence[Case], registry: Registry, policy: Learning) -> None:
    """Promote and demote runbooks. `cases` leaves out the failures that a lesson explains."""
    cases = [case for case in cases if case.went_right is not None and not case.escalated_by]
    _promote(shared, cases, registry, policy)
    for memory in shared.entries().values():
        if runbook_in(memory):
            results = [bool(c.went_right) for c in cases if c.runbook_id == memory.id or c.id in memory.derived_from]
            failing = results[-policy.runbook_window :].count(False) >= policy.runbook_failures
            shared.note(memory, successes=sum(results), failures=results.count(False), demoted=failing)


def _promote(shared: SharedMemory, cases: Sequence[Case], registry: Registry, policy: Learning) -> None:
    traces: dict[str, dict[tuple[str, ...], list[Case]]] = defaultdict(lambda: defaultdict(list))
    for case in cases:
        if registry.intent(case.intent).topic and case.tools:
            traces[case.intent][tuple(case.tools)].append(case)
    for intent, by_tools in traces.items():
        key = f"runbook:learned-{intent}"
        others = [
            runbook
            for other, memory in shared.entries().items()
            if other != key and not memory.data.get("demoted") and (runbook := runbook_in(memory))
        ]
        proven = {
            tools: [case for case in tried if case.went_right]
            for tools, tried in by_tools.items()
            if _keeps_succeeding(tried, policy)
            and not any(intent in book.intents and set(tools) <= set(book.tools) for book in others)
        }
        if proven:
            tools = max(proven, key=lambda tools: len(proven[tools]))
            shared.put(
                key, _runbook(intent, registry.intent(intent), tools), "practice", [case.id for case in proven[tools]]
            )


def _keeps_succeeding(tried: list[Case], policy: Learning) -> bool:
    right = [case.customer_id for case in tried if case.went_right]
    return len(set(right)) >= policy.runbook_successes and len(right) >= policy.runbook_success_rate * len(tried)


def _runbook(intent: str, spec: IntentSpec, tools: tuple[str, ...]) -> Runbook:
    steps = [Step(tool=tool, why="It was part of tickets that ended well.") for tool in tools]
    steps += [Step(tool=spec.action, why="Propose it if the records support it.")] if spec.action else []
    return Runbook(
        title=f"What has worked for {spec.topic}",
        when=f"The customer writes about {spec.topic}.",
        intents=[intent],
        steps=steps,
    )
