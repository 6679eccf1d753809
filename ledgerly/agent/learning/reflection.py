"""After each verdict the agent reflects: on the case itself, and then on all the cases together.

Lessons and runbooks are worked out afresh from the cases every time. So a lesson narrows or retires by
the same reasoning that made it, and reflecting twice on one verdict changes nothing.
"""

from collections import defaultdict
from collections.abc import Sequence

from ledgerly.agent.learning import practice
from ledgerly.agent.learning.cases import Case
from ledgerly.agent.learning.replay import changes_diagnosis, diagnosis, missed_checks
from ledgerly.agent.services import Services
from ledgerly.memory.induction import Example, find_rules
from ledgerly.memory.knowledge import Lesson
from ledgerly.memory.library import Library
from ledgerly.reasoning.intents import ACTIONS
from ledgerly.values import digest

_DOING = {"issue_refund": "a refund", "change_plan": "a plan change"}


def judge(case: Case, services: Services, **verdict: object) -> None:
    """Record a person's verdict on a case, and replay the case if the verdict finds fault with it."""
    case = case.model_copy(update=verdict)
    faulted = case.went_right is False or (case.decision == "lowered" and not case.correct)
    services.cases.change(case, missed=missed_checks(case, services) if faulted and not case.escalated_by else [])


def reflect(services: Services) -> None:
    with services.memory.library() as library:
        cases = [case for case in services.cases.judged(services.memory.policy.learning.cases) if not case.dismissed]
        _missed_checks(library, cases, services)
        explained = _house_rules(library, cases, services)
        explained |= {case.id for case in cases if case.missed}
        practice.update_runbooks(library, [c for c in cases if c.id not in explained], services.memory.policy.learning)


def _missed_checks(library: Library, cases: Sequence[Case], services: Services) -> None:
    """One case proves such a lesson, unless it would upset as many cases that people confirmed as right."""
    supporting: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for case in cases:
        for tool in case.missed if case.intent in ACTIONS else ():
            supporting[ACTIONS[case.intent], tool].append(case)
    known = library.entries("replay")
    for (action, tool), support in supporting.items():
        key = f"lesson:{tool}-before-{action}"
        confirmed = [case for case in cases if case.correct and ACTIONS.get(case.intent) == action]
        against = [case.id for case in confirmed if changes_diagnosis(case, tool, services)]
        if len(against) >= len(support):
            if key in known:
                library.retire(known[key], "it changes as many cases that went right as cases that went wrong")
            continue
        if (memory := known.get(key)) is None:
            lesson = Lesson(text=_sentence(support[0], action, tool, services), before=action, read=tool)
            memory = library.put(key, lesson, "replay")
        library.writer.shelf.update(memory.id, derived_from=[case.id for case in support])
        library.note(memory, supporting=len(support), contradicting=len(against), replayed=len(confirmed))
    # A lesson whose cases have merely aged out of the window stays. One whose cases were reversed does not.
    reversed_ids = {case.id for case in cases if not case.missed}
    for memory in library.entries("replay").values():
        if memory.derived_from and reversed_ids.issuperset(memory.derived_from):
            library.retire(memory, "the cases behind it turned out to be right")


def _sentence(case: Case, action: str, tool: str, services: Services) -> str:
    without, with_it = (
        " and ".join(dict.fromkeys(diagnosis(case, tools, services))).replace("_", " ")
        for tools in (case.tools, [*case.tools, tool])
    )
    return f'Call {tool} before proposing {_DOING[action]}. On replay, it turned "{without}" into "{with_it}".'


def _house_rules(library: Library, cases: Sequence[Case], services: Services) -> set[str]:
    """Keep a lesson for each pattern in the refusals that no missed check explains. Returns the cases they explain."""
    known, explained = library.entries("pattern"), set[str]()
    for action, doing in _DOING.items():
        examples = [
            Example(case.id, case.customer_id, case.attributes, refused=not case.action_was_wanted)
            for case in cases
            if case.action == action and case.action_was_wanted is not None and not case.missed
        ]
        for rule in find_rules(examples, services.memory.policy.learning):
            where = " and ".join(map(str, rule.conditions))
            text = f"Escalate instead of proposing {doing} where {where}: reviewers keep rejecting those."
            # A rule that rests on the same cases as an old one is that lesson, narrowed or widened.
            heirs = [key for key, memory in known.items() if set(rule.supporting).intersection(memory.derived_from)]
            key = heirs[0] if heirs else f"lesson:house-rule-{digest(action, where)[:6]}"
            known.pop(key, None)
            memory = library.put(
                key, Lesson(text=text, before=action, escalate_if=rule.conditions), "pattern", rule.supporting
            )
            library.note(
                memory, supporting=len(rule.supporting), contradicting=len(rule.contradicting), replayed=len(examples)
            )
            explained.update(rule.supporting)
    in_window = {case.id for case in cases}
    for memory in known.values():
        if in_window.issuperset(memory.derived_from):
            library.retire(memory, "later cases contradict it")
    return explained
