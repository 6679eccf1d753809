"""Loads the whole policy folder at once, so that a bad file is refused before any ticket is touched."""

from dataclasses import dataclass
from typing import Self, get_args

from ledgerly.agent.tools import TOOLS
from ledgerly.billing.policy import RefundPolicy
from ledgerly.errors import PolicyError
from ledgerly.memory.kinds.procedural import Lesson, Runbook, written_out
from ledgerly.memory.policy import MemoryPolicy
from ledgerly.policy_files import PolicyFiles
from ledgerly.reasoning.builtin.extraction import FactRules
from ledgerly.support.intents import Examples, Intent
from ledgerly.support.learning.lessons import check_lesson
from ledgerly.support.replies import Replies

_RUNBOOK_TOOLS = [name for name in TOOLS if not name.endswith("_memory")]


@dataclass(frozen=True)
class Policies:
    refunds: RefundPolicy
    memory: MemoryPolicy
    facts: FactRules
    statements: dict[str, list[str]]
    intents: dict[Intent, Examples]
    replies: Replies
    runbooks: dict[str, Runbook]
    lessons: dict[str, Lesson]

    @classmethod
    def load(cls, files: PolicyFiles) -> Self:
        policies = cls(
            refunds=files.load("refunds.yaml", RefundPolicy),
            memory=files.load_merged("memory.yaml", MemoryPolicy),
            facts=files.load_merged("facts.yaml", FactRules),
            statements=files.load_merged("statements.yaml", dict[str, list[str]]),
            intents=files.load_merged("intents.yaml", dict[Intent, Examples]),
            replies=files.load_merged("replies.yaml", Replies),
            runbooks=_runbooks(files),
            lessons=files.load("lessons.yaml", dict[str, Lesson] | None) or {},  # type: ignore[arg-type]
        )
        for name, lesson in policies.lessons.items():
            if fault := check_lesson(lesson):
                raise PolicyError(f"{files.path('lessons.yaml')}: {name}.{fault}.")
        return policies

    def bare_runbooks(self) -> dict[str, Runbook]:
        """What a novice starts with: nobody has told it about the migration log."""
        bare = {name: [s for s in book.steps if s.tool != "read_migration_log"] for name, book in self.runbooks.items()}
        return {name: self.runbooks[name].replace(steps=steps) for name, steps in bare.items() if steps}


def _runbooks(files: PolicyFiles) -> dict[str, Runbook]:
    """Checked, and with the runbooks that they call written out."""
    found, ready = files.load_each("runbooks", Runbook), {}
    for name, runbook in found.items():
        where = f"{files.path('runbooks')}/{name}.yaml"
        _check(runbook.tools, _RUNBOOK_TOOLS, f"{where}: steps")
        _check(runbook.intents, get_args(Intent), f"{where}: intents")
        try:
            ready[name] = runbook.replace(steps=written_out(name, found))
        except ValueError as error:
            raise PolicyError(f"{where}: steps: {error}.") from None
    return ready


def _check(names: list[str], known: list[str] | tuple[str, ...], where: str) -> None:
    if unknown := next((name for name in names if name not in known), None):
        raise PolicyError(f"{where}: {unknown!r} is not one of {', '.join(known)}.")
