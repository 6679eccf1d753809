"""After each verdict the agent reflects: on the case itself, and then on all the cases together.

Lessons and runbooks are worked out afresh from the cases every time. So a lesson narrows or retires by
the same reasoning that made it, and reflecting twice on one verdict changes nothing.
"""

from collections import defaultdict
from collections.abc import Sequence

from ledgerly.memory.consolidate.induction import Example, Rule, find_rules
from ledgerly.memory.kinds.reflective import Lesson
from ledgerly.memory.kinds.shared import SharedMemory
from ledgerly.memory.model import Memory
from ledgerly.support.actions.base import Action
from ledgerly.support.learning import runbook_promotion
from ledgerly.support.learning.cases import Case
from ledgerly.support.learning.learner import Learner
from ledgerly.support.learning.replay import changes_diagnosis, diagnosis, missed_checks
from ledgerly.values import digest


def judge(case: Case, learner: Learner, **verdict: object) -> None:
    """Record a person's verdict on a case, and replay the case if the verdict finds fault with it."""
    case = case.replace(**verdict)
    faulted = case.went_right is False or (case.decision == "lowered" and not case.correct)
    learner.cases.change(case, missed=missed_checks(case, learner) if faulted and not case.escalated_by else [])


def reflect(learner: Learner) -> None:
    with learner.memory.edit_shared() as shared:
        _derive(shared, learner)


def unlearn(learner: Learner) -> int:
    """After an erasure: take down every version of what rested on the erased, and learn it again from the rest.

    Returns how many lessons, runbooks and insights that touched.
    """
    with learner.memory.edit_shared() as shared:
        snapshot = shared.writer.snapshot
        learned = [memory for memory in snapshot if "origin" in memory.data and memory.derived_from]
        tainted = {m.key for m in learned if set(learner.cases.tickets_of(m.derived_from)) != set(m.derived_from)}
        old = [memory for memory in learned if memory.key in tainted]
        for memory in old:
            shared.take_down(memory)
        kept = set(snapshot.memories)
        _derive(shared, learner)
        for new in (memory for memory in shared.entries().values() if memory.id not in kept):
            same = [m for m in old if m.status != "superseded" and m.data["origin"] == new.data["origin"]]
            for was in (m for m in same if set(m.derived_from) & set(new.derived_from)):
                snapshot.update(new.id, times_helped=was.times_helped)
    return len(tainted) + learner.memory.maintainer.mend_insights()


def _derive(shared: SharedMemory, learner: Learner) -> None:
    cases = [case for case in learner.cases.judged(learner.memory.policy.learning.cases) if not case.dismissed]
    _missed_checks(shared, cases, learner)
    explained = _house_rules(shared, cases, learner)
    explained |= {case.id for case in cases if case.missed}
    unexplained = [case for case in cases if case.id not in explained]
    runbook_promotion.update_runbooks(shared, unexplained, learner.registry, learner.memory.policy.learning)


def _missed_checks(shared: SharedMemory, cases: Sequence[Case], learner: Learner) -> None:
    """Keep a lesson for each look-up that a case missed, unless it would upset as many cases confirmed as right."""
    supporting: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for case in cases:
        if action := learner.registry.intent(case.intent).action:
            for tool in case.missed:
                supporting[action, tool].append(case)
    known = shared.entries("replay")
    for (action, tool), support in supporting.items():
        key = f"lesson:{tool}-before-{action}"
        confirmed = [case for case in cases if case.correct and learner.registry.intent(case.intent).action == action]
        against = [case.id for case in confirmed if changes_diagnosis(case, tool, learner)]
        if len(against) >= len(support):
            if key in known and known[key].status == "current":
                shared.retire(known[key], "it changes as many cases that went right as cases that went wrong")
            continue
        if (memory := known.get(key)) is None:
            lesson = Lesson(text=_sentence(support[0], action, tool, learner), before=action, read=tool)
            memory = shared.put(key, lesson, "replay")
        shared.writer.snapshot.update(memory.id, derived_from=[case.id for case in support])
        shared.note(memory, supporting=len(support), contradicting=len(against))
    # A lesson whose cases have merely aged out of the window stays. One whose cases were reversed does not.
    reversed_ids = {case.id for case in cases if not case.missed}
    for memory in shared.entries("replay").values():
        if memory.status == "current" and reversed_ids.issuperset(memory.derived_from):
            shared.retire(memory, "the cases behind it turned out to be right")


def _sentence(case: Case, action: str, tool: str, learner: Learner) -> str:
    without, with_it = (
        " and ".join(dict.fromkeys(diagnosis(case, tools, learner))).replace("_", " ")
        for tools in (case.tools, [*case.tools, tool])
    )
    doing = learner.registry.actions[action].in_words()
    return f'Call {tool} before proposing {doing}. On replay, it turned "{without}" into "{with_it}".'


def _house_rules(shared: SharedMemory, cases: Sequence[Case], learner: Learner) -> set[str]:
    """Keep a lesson for each pattern in the refusals that no missed check explains. Returns the cases they explain."""
    policy, explained = learner.memory.policy.learning, set[str]()
    for action, kind in learner.registry.actions.items():
        known = {key: m for key, m in shared.entries("pattern").items() if m.data["lesson"]["before"] == action}
        examples = [
            Example(case.id, case.customer_id, case.attributes, refused=not case.action_was_wanted)
            for case in cases
            if case.action == action and case.action_was_wanted is not None and not case.missed
        ]
        rules: dict[str, Rule] = {}
        for rule in find_rules(examples, policy):
            # A rule that rests on the same cases as an old one is that lesson, narrowed or widened.
            ids = {example.id for example in rule.supporting}
            heirs = [key for key, memory in known.items() if key not in rules and ids.intersection(memory.derived_from)]
            rules[heirs[0] if heirs else f"lesson:house-rule-{digest(action, sorted(ids))[:6]}"] = rule
        # It takes contrary cases to end a lesson. Rejections that it has nothing to do with are not enough.
        for key, memory in ((key, memory) for key, memory in known.items() if key not in rules):
            rule = Rule.over(examples, *Lesson.model_validate(memory.data["lesson"]).escalate_if)
            if rule.holds_up(policy):
                rules[key] = rule
            elif memory.status == "current" and {case.id for case in cases}.issuperset(memory.derived_from):
                shared.retire(memory, "later cases contradict it")
        for key, rule in rules.items():
            explained.update(_put_rule(shared, key, kind, rule).derived_from)
    return explained


def _put_rule(shared: SharedMemory, key: str, action: type[Action], rule: Rule) -> Memory:
    where = " and ".join(map(str, rule.conditions))
    text = f"Escalate instead of proposing {action.in_words()} where {where}: reviewers keep rejecting those."
    lesson = Lesson(text=text, before=action.name, escalate_if=list(rule.conditions))
    memory = shared.put(key, lesson, "pattern", [example.id for example in rule.supporting])
    return shared.note(memory, supporting=len(rule.supporting), contradicting=len(rule.contradicting))
