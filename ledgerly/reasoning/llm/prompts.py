"""Builds what the LLM reads. Instructions come from `policies/prompts`; everything else is quoted as JSON data."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from jinja2 import TemplateError
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from ledgerly.errors import PolicyError
from ledgerly.memory.kinds.procedural import runbook_in
from ledgerly.memory.working import fit_results
from ledgerly.policy_files import PolicyFiles, read_text
from ledgerly.reasoning.protocol import Briefing, ToolCall
from ledgerly.support.replies import template

_NAMES = ("context", "reminder", "route", "act", "draft", "extract", "summarise")


class Prompts:
    def __init__(self, files: PolicyFiles, tool_tokens: int) -> None:
        self._tool_tokens = tool_tokens
        self._templates = {}
        for name in _NAMES:
            path = files.path(f"prompts/{name}.md")
            try:
                self._templates[name] = template(read_text(path))
            except TemplateError as error:
                raise PolicyError(f"{path}: {error}.") from None

    def render(self, name: str, **values: Any) -> str:
        try:
            return self._templates[name].render(quote=_quote, **values).strip()
        except TemplateError as error:
            raise PolicyError(f"prompts/{name}.md: {error}.") from None

    def conversation(
        self, task: str, briefing: Briefing, calls: Sequence[ToolCall] = (), **values: Any
    ) -> list[BaseMessage]:
        """Pinned rules come first and again near the end, where a model attends best."""
        shared = [recalled.memory for recalled in briefing.recalled if not recalled.memory.customer_id]
        context = self.render(
            "context",
            briefing=briefing,
            task=self.render(task, briefing=briefing, **values),
            runbooks=[runbook for memory in shared if (runbook := runbook_in(memory))],
            lessons=[memory.text for memory in shared if not runbook_in(memory)],
        )
        turns = [(HumanMessage if t.speaker == "customer" else AIMessage)(t.text) for t in briefing.working.turns]
        latest = HumanMessage(self.render("reminder", briefing=briefing))
        return [SystemMessage(context), *turns, latest, *self._exchanges(calls)]

    def _exchanges(self, calls: Sequence[ToolCall]) -> list[BaseMessage]:
        results = fit_results([call.result or "" for call in calls], self._tool_tokens)
        messages: list[BaseMessage] = []
        for _, group in groupby(zip(calls, results, strict=True), key=lambda pair: pair[0].round):
            pairs = list(group)
            messages.append(
                AIMessage("", tool_calls=[call.model_dump(include={"id", "name", "args"}) for call, _ in pairs])
            )
            messages += [ToolMessage(result, tool_call_id=call.id) for call, result in pairs]
        return messages


def _quote(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
