"""The reasoner that needs no key. It is a classifier, runbooks and templates, and it is not an LLM."""

from collections.abc import Iterator, Sequence
from functools import reduce

from pydantic import BaseModel

from ledgerly.memory.kinds.procedural import lesson_in, runbook_in
from ledgerly.memory.model import Claim, Memory, restyle
from ledgerly.memory.working import Line, gist
from ledgerly.reasoning.builtin.extraction import BuiltInExtractor
from ledgerly.reasoning.builtin.router import Router
from ledgerly.reasoning.protocol import Briefing, ToolCall
from ledgerly.support.assessment import propose
from ledgerly.support.findings import Finding
from ledgerly.support.intents import NEEDS, Part
from ledgerly.support.replies import Replies

_ACTIONS = ("issue_refund", "change_plan")


class BuiltInReasoner:
    name = "built-in (not an LLM)"

    def __init__(self, router: Router, facts: BuiltInExtractor, replies: Replies) -> None:
        self._router = router
        self._facts = facts
        self._replies = replies

    def probe(self) -> str:
        return "LEDGERLY_MODEL is not set, so the built-in reasoner runs. It is not an LLM."

    def route(self, briefing: Briefing) -> list[Part]:
        return self._router.route(briefing)

    def act(self, briefing: Briefing, tools: Sequence[type[BaseModel]]) -> list[ToolCall]:
        """The next step of the recalled runbooks that has not been taken, then whatever the evidence supports."""
        for call in _steps(briefing):
            if not briefing.called(call.name):
                return [call]
        if any(briefing.called(action) for action in _ACTIONS):
            return []
        return [ToolCall(name=proposal.action, args=proposal.args) for proposal in propose(briefing)]

    def draft(self, briefing: Briefing, findings: Sequence[Finding], objections: Sequence[str]) -> str:
        """Templates cannot be reworded, so a revision can only say less."""
        stated = [claim for claim in briefing.claims if claim.key == "reply_style"]
        style = reduce(restyle, stated, briefing.profile.get("reply_style", ""))
        return self._replies.compose(findings, f"{style} short" if objections else style)

    def extract(self, text: str, known: Sequence[Memory]) -> list[Claim]:
        return self._facts(text)

    def summarise(self, summary: str, turns: Sequence[Line], budget: int) -> str:
        return gist(summary, turns, budget)


def _steps(briefing: Briefing) -> Iterator[ToolCall]:
    shared = [recalled.memory for recalled in briefing.recalled]
    for runbook in filter(None, map(runbook_in, shared)):
        for step in runbook.steps:
            args = {"search_policy": {"query": briefing.parts[0].text}, "escalate": {"summary": step.why}}
            if step.tool not in _ACTIONS:
                yield ToolCall(name=step.tool, args=args.get(step.tool, {}))
    needed = [tool for part in briefing.parts for tool in NEEDS.get(part.intent, ())]
    for tool in [*(lesson.read for lesson in map(lesson_in, shared) if lesson and lesson.read), *needed]:
        yield ToolCall(name=tool, args={})
