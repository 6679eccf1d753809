"""The reasoner that needs no key. It is a classifier, runbooks and templates, and it is not an LLM."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import reduce

from ledgerly.memory.kinds.reflective import lesson_in
from ledgerly.memory.model import Memory
from ledgerly.memory.observe import Claim, Retraction
from ledgerly.memory.working import Line, gist
from ledgerly.memory.write.gate import refuse_claim
from ledgerly.reasoning.builtin.extraction import BuiltInExtractor
from ledgerly.reasoning.builtin.interpreter import Interpreter
from ledgerly.reasoning.builtin.retractions import any_retraction_in
from ledgerly.reasoning.protocol import Refused
from ledgerly.support.assessment import propose
from ledgerly.support.findings import Finding
from ledgerly.support.handlers.own_parts import own_actions
from ledgerly.support.interpretation import Interpretation
from ledgerly.support.replies import Replies
from ledgerly.support.turn import Step, ToolCall, TurnContext
from ledgerly.values import Json


class BuiltInReasoner:
    name = "built-in (not an LLM)"
    is_a_model = False
    own_instructions = ""

    def __init__(self, interpreter: Interpreter, extractor: BuiltInExtractor, replies: Replies) -> None:
        self._interpreter = interpreter
        self._extractor = extractor
        self._replies = replies

    def probe(self) -> str:
        return "LEDGERLY_MODEL is not set, so the built-in reasoner runs. It is not an LLM."

    def interpret(self, turn: TurnContext, known: Sequence[Memory]) -> Interpretation:
        return self.interpret_by_rule(turn)

    def interpret_by_rule(self, turn: TurnContext) -> Interpretation:
        return self._interpreter.interpret(turn)

    def act(self, turn: TurnContext, tools: Sequence[Json]) -> Step:
        """First every step of the recalled runbooks, in one round, and then whatever the evidence supports."""
        tried = {call.name for call in turn.calls}
        if steps := {call.name: call for call in _steps(turn) if call.name not in tried}:
            return Step(list(steps.values()))
        return Step([ToolCall(name=each.action, args=each.args) for each in propose(turn) if each.action not in tried])

    def draft(self, turn: TurnContext, findings: Sequence[Finding], refused: Refused, tools: Sequence[Json]) -> Step:
        """The findings in the templates' words. Those cannot be reworded, so a revision can only say less."""
        claims = turn.interpretation.claims or []
        wishes = [claim for claim in claims if claim.key == "reply_style" and not refuse_claim(claim, turn.message)]
        style = reduce(turn.registry.profile["reply_style"].combined, wishes, turn.profile.get("reply_style", ""))
        return Step(text=self._replies.compose(findings, f"{style} short" if refused.objections else style))

    def review(self, turn: TurnContext, findings: Sequence[Finding], draft: str, theirs: Sequence[str]) -> None:
        return None

    def extract(self, text: str, known: Sequence[Memory], at: datetime) -> list[Claim]:
        return self._extractor(text)

    def retraction_in(self, text: str) -> Retraction | None:
        return any_retraction_in(text)

    def summarise(self, summary: str, turns: Sequence[Line], budget: int) -> str:
        return gist(summary, turns, budget)


def _steps(turn: TurnContext) -> Iterator[ToolCall]:
    """The calls that runbooks, lessons and intents ask for. A user's tools and actions get their default arguments."""
    own = own_actions(turn)
    for step in (step for runbook in turn.runbooks for step in runbook.steps):
        args = {"search_policy": {"query": turn.requests[0].search_text}, "escalate": {"summary": step.why}}
        if step.tool in own or step.tool not in turn.registry.actions:
            yield ToolCall(name=step.tool, args=args.get(step.tool, {}))
    tools = [lesson.read for entry in turn.recalled if (lesson := lesson_in(entry.memory)) and lesson.read]
    tools += [tool for request in turn.requests for tool in turn.registry.intent(request.intent).look_ups]
    tools += [request.intent for request in turn.requests if request.intent in own and request.wants == "action"]
    yield from (ToolCall(name=tool, args={}) for tool in tools)
