"""Builds what the LLM reads. Instructions come from `policies/prompts`; everything else is quoted as JSON data.

A prompt is one system message, one user message, and then only the model's own messages with their tools' results.
Earlier turns and the calls that code made are quoted, so roles always alternate and no message is made up for it.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage, messages_from_dict

from ledgerly.billing.money import money
from ledgerly.billing.records import Plan
from ledgerly.memory.kinds.procedural import runbook_in
from ledgerly.memory.model import Memory
from ledgerly.memory.working import fit_results
from ledgerly.policy_files import PolicyFiles, read_text
from ledgerly.reasoning.llm.prompt_files import PromptFiles, quote
from ledgerly.reasoning.llm.tool_calling import call_ids
from ledgerly.reasoning.protocol import Refused
from ledgerly.support.findings import Finding
from ledgerly.support.look_ups import LOOK_UPS
from ledgerly.support.record_lines import record_lines
from ledgerly.support.replies import Replies
from ledgerly.support.sources import best_passages, sources_for, their_memories
from ledgerly.support.templates import template
from ledgerly.support.turn import ToolCall, TurnContext
from ledgerly.support.visibility import may_be_quoted

_NAMES = (
    *("context", "thread", "reminder", "evidence"),
    *("route", "interpret", "act", "draft", "review", "extract", "summarise"),
)


class Prompts(PromptFiles):
    def __init__(self, files: PolicyFiles, replies: Replies, tool_tokens: int) -> None:
        super().__init__(files, _NAMES, template)
        self._replies = replies
        self._tool_tokens = tool_tokens
        self.own_instructions = "\n".join(_added_lines(files, "context") + _added_lines(files, "draft"))

    def to_interpret(self, turn: TurnContext, known: Sequence[Memory], plans: Sequence[Plan]) -> list[BaseMessage]:
        """One task from three files: what the intents are, which facts to keep, and the rest of the reading."""
        values = {
            "intents": {name: spec for name, spec in turn.registry.intents.items() if spec.description},
            "known": known,
            "fields": turn.registry.profile,
            "plans": [f"{p.id}: {p.name or p.id}, {money(p.amount, p.currency)} a {p.interval}" for p in plans],
            "alone": False,
        }
        return self._conversation(turn, "route", "extract", "interpret", **values)

    def to_act(self, turn: TurnContext) -> list[BaseMessage]:
        if turn.exchanges:
            return self._so_far(turn, [])
        return self._conversation(turn, "evidence", "act", sources=sources_for(turn, [], self._replies))

    def to_draft(
        self, turn: TurnContext, findings: Sequence[Finding], refused: Refused, *, with_tools: bool
    ) -> list[BaseMessage]:
        if turn.exchanges and with_tools:
            return self._so_far(turn, findings)
        values = {
            "sources": sources_for(turn, findings, self._replies),
            "with_tools": with_tools,
            "last_draft": refused.draft,
            "objections": refused.objections,
            # For an operator's copy of the first release's prompt, which has the model reword the templates.
            "points": [line for finding in findings for line in self._replies.lines(finding)],
        }
        return self._conversation(_for_the_customer(turn), "evidence", "draft", **values)

    def to_review(
        self, turn: TurnContext, findings: Sequence[Finding], draft: str, theirs: Sequence[str]
    ) -> list[BaseMessage]:
        sources = sources_for(turn, findings, self._replies)
        values = {"sources": sources, "theirs": theirs, "own_instructions": self.own_instructions}
        system, user = self._conversation(_for_the_customer(turn), "evidence", "review", **values)
        return [system, HumanMessage(f"{user.text}\n\n[The draft to check: {quote(draft)}]")]

    def _conversation(self, turn: TurnContext, *tasks: str, **values: Any) -> list[BaseMessage]:
        """The prompt and the thread. Pinned rules come first and again near the end, where a model attends best."""
        briefing = _Briefing(turn)
        shared = [recalled.memory for recalled in turn.recalled if not recalled.memory.customer_id]
        context = self.render(
            "context",
            briefing=briefing,
            task="\n\n".join(self.render(task, briefing=briefing, **values) for task in tasks),
            runbooks=turn.runbooks,
            lessons=[memory.text for memory in shared if not runbook_in(memory)],
        )
        thread = (self.render(name, briefing=briefing) for name in ("thread", "reminder"))
        return [SystemMessage(context), HumanMessage("\n".join(filter(None, thread)))]

    def _so_far(self, turn: TurnContext, findings: Sequence[Finding]) -> list[BaseMessage]:
        """The task's messages as they were, and then the results of its latest round."""
        messages = messages_from_dict([message for exchange in turn.exchanges for message in exchange.messages])
        results = [_result(call, turn, findings) for call in turn.calls if call.round == turn.exchanges[-1].round]
        pairs = zip(fit_results(results, self._tool_tokens), call_ids(cast(AIMessage, messages[-1])), strict=True)
        return [*messages, *(ToolMessage(result, tool_call_id=id) for result, id in pairs)]


class _Briefing:
    """The turn as a prompt file sees it. Operators' copies of those files also use the first release's names."""

    def __init__(self, turn: TurnContext) -> None:
        self._turn = turn
        self.parts = [dict(request) | {"text": request.quote} for request in turn.requests]
        self.claims = turn.interpretation.claims or []
        self.planted = turn.suspected_injection
        self.then = turn.as_of

    def __getattr__(self, name: str) -> Any:
        return getattr(self._turn, name)


def _result(call: ToolCall, turn: TurnContext, findings: Sequence[Finding]) -> str:
    """What the review will be shown of the result, and no more. `findings` are given once the model is writing."""
    if not call.succeeded:
        return call.result or ""
    if call.name in LOOK_UPS:
        return quote(list(record_lines(turn, findings, LOOK_UPS[call.name].gives)))
    if call.name == "search_policy":
        return quote([each.model_dump(exclude={"place", "chance"}, exclude_none=True) for each in best_passages(call)])
    return quote(their_memories(call)) if call.name == "search_memory" and findings else call.result or ""


def _for_the_customer(turn: TurnContext) -> TurnContext:
    """The turn without runbooks, lessons and the team's notes, since the writer may repeat whatever it is shown."""
    theirs = [entry for entry in turn.recalled if entry.memory.customer_id and may_be_quoted(entry.memory)]
    return replace(turn, recalled=theirs)


def _added_lines(files: PolicyFiles, name: str) -> list[str]:
    own, ours = (read_text(each.path(f"prompts/{name}.md")).splitlines() for each in (files, PolicyFiles()))
    return [line for line in own if line not in ours and "{%" not in line and "{{" not in line]
