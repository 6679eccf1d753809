"""Loads the policy folder's YAML files at the start, so that a bad one is refused before any ticket is touched."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from inspect import cleandoc
from typing import Self

from ledgerly.agent.tools import TOOLS
from ledgerly.billing.policy import RefundPolicy
from ledgerly.errors import PolicyError
from ledgerly.guards.screening import MemoryFile
from ledgerly.memory.kinds.procedural import Runbook, written_out
from ledgerly.memory.kinds.reflective import Lesson
from ledgerly.parts import OUR_ACTIONS, Parts
from ledgerly.policy_files import PolicyFiles
from ledgerly.reasoning.builtin.fact_rules import FactRules
from ledgerly.support.intents import IntentExamples, intent_specs
from ledgerly.support.learning.lessons import check_lesson
from ledgerly.support.look_ups import LOOK_UPS
from ledgerly.support.profile import OWNED_BY_BILLING
from ledgerly.support.registry import Registry
from ledgerly.support.replies import Replies

_IF_YOUR_OWN = " If it is one of your own parts, pass it to Ledgerly, or set LEDGERLY_APP."


class LessonEntry(Lesson):
    before: str = "issue_refund"


@dataclass(frozen=True)
class Policies:
    files: PolicyFiles
    registry: Registry
    refunds: RefundPolicy
    memory: MemoryFile
    facts: FactRules
    statements: dict[str, list[str]]
    intents: dict[str, IntentExamples]
    replies: Replies
    runbooks: dict[str, Runbook]
    lessons: Mapping[str, Lesson]

    @classmethod
    def load(cls, files: PolicyFiles, parts: Parts) -> Self:
        memory, facts = files.load_merged("memory.yaml", MemoryFile), files.load_merged("facts.yaml", FactRules)
        _check(facts.profile, memory.profile, f"{files.path('facts.yaml')}: profile")
        if taken := memory.profile.keys() & OWNED_BY_BILLING.keys():
            raise PolicyError(
                f"{files.path('memory.yaml')}: profile: {min(taken)} comes from billing. Use another key."
            )
        intents = _with_actions(_intents(files), parts)
        specs = intent_specs(intents, parts.actions)
        registry = Registry(specs, {**OUR_ACTIONS, **parts.actions}, list(parts.tools), memory.profile)
        if clash := min(specs.keys() & OUR_ACTIONS.keys(), default=None):
            raise PolicyError(f"{files.path('intents.yaml')}: {clash} is an action's name. Use another key.")
        lessons = files.load("lessons.yaml", dict[str, LessonEntry] | None) or {}  # type: ignore[arg-type]
        for name, lesson in lessons.items():
            if fault := check_lesson(lesson, registry):
                raise PolicyError(f"{files.path('lessons.yaml')}: {name}.{fault}.{_IF_YOUR_OWN}")
        return cls(
            files=files,
            registry=registry,
            refunds=files.load("refunds.yaml", RefundPolicy),
            memory=memory,
            facts=facts,
            statements=files.load_merged("statements.yaml", dict[str, list[str]]),
            intents=intents,
            replies=files.load_merged("replies.yaml", Replies),
            runbooks=_runbooks(files, registry),
            lessons=lessons,
        )

    def bare_runbooks(self) -> dict[str, Runbook]:
        """The runbooks for `novice=True`: the same, without the step that reads the migration log."""
        bare = {name: [s for s in book.steps if s.tool != "read_migration_log"] for name, book in self.runbooks.items()}
        return {name: self.runbooks[name].replace(steps=steps) for name, steps in bare.items() if steps}


def _intents(files: PolicyFiles) -> dict[str, IntentExamples]:
    """The intents. An operator's examples add to ours, or an old copy would leave the classifier unbalanced."""
    intents = files.load_merged("intents.yaml", dict[str, IntentExamples])
    if files.path("intents.yaml") != PolicyFiles().path("intents.yaml"):
        listed = {example for entry in intents.values() for example in entry.examples}
        for name, ours in PolicyFiles().load("intents.yaml", dict[str, IntentExamples]).items():
            missing = [example for example in ours.examples if example not in listed]
            intents[name] = intents[name].replace(examples=[*intents[name].examples, *missing])
    return intents


def _with_actions(intents: dict[str, IntentExamples], parts: Parts) -> dict[str, IntentExamples]:
    """Each of the user's actions is an intent too. `intents.yaml` may add examples and cues to it."""
    for name, action in parts.actions.items():
        description = " ".join(cleandoc(action.__doc__ or "").split())
        entry = intents.get(name) or IntentExamples(description=description, examples=[description])
        intents[name] = entry.replace(examples=[*action.examples, *entry.examples])
    return intents


def _runbooks(files: PolicyFiles, registry: Registry) -> dict[str, Runbook]:
    """The runbooks, checked, and with those that they call written out."""
    found, ready = files.load_each("runbooks", Runbook), {}
    ours = [name for name in TOOLS if not name.endswith("_memory") and name != "calculate"]
    tools = [*LOOK_UPS, *ours, *registry.actions, *registry.own_tools]
    for name, runbook in found.items():
        where = f"{files.path('runbooks')}/{name}.yaml"
        _check(runbook.tools, tools, f"{where}: steps", _IF_YOUR_OWN)
        _check(runbook.intents, registry.intents, f"{where}: intents")
        try:
            ready[name] = runbook.replace(steps=written_out(name, found))
        except ValueError as error:
            raise PolicyError(f"{where}: steps: {error}.") from None
    return ready


def _check(names: Collection[str], known: Collection[str], where: str, way_out: str = "") -> None:
    if unknown := next((name for name in names if name not in known), None):
        raise PolicyError(f"{where}: {unknown!r} is not one of {', '.join(known)}.{way_out}")
