"""The reasoner that most users run: an LLM that routes, calls tools, drafts, extracts and summarises."""

import logging
import re
from collections.abc import Mapping, Sequence
from typing import Literal

from langchain_core.messages import HumanMessage, SystemMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, Field

from ledgerly.errors import ModelError
from ledgerly.language.terms import fold
from ledgerly.memory.model import PROFILE, Claim, Memory
from ledgerly.memory.working import Line, gist
from ledgerly.reasoning.builtin.extraction import BuiltInExtractor
from ledgerly.reasoning.llm.chat import Chat
from ledgerly.reasoning.llm.prompts import Prompts
from ledgerly.reasoning.protocol import Briefing, ToolCall, Usage
from ledgerly.support.findings import Finding
from ledgerly.support.intents import Examples, Intent, Part
from ledgerly.support.replies import Replies

log = logging.getLogger(__name__)


class Request(BaseModel):
    intent: Intent
    quote: str = Field(description="The words of the latest message that ask for it.")


class Routing(BaseModel):
    """What the customer's latest message asks for, the main thing first."""

    requests: list[Request]


class Fact(BaseModel):
    quote: str = Field(description="The exact words of the message that state it.")
    key: str | None = Field(description=f"One of {', '.join(PROFILE)}; or null for any other fact.")
    value: str
    change: Literal["holds", "no_longer_holds"]
    certain: bool = Field(description="False if the customer hedges, or if you infer it.")
    importance: float = Field(description="From 0 (trivia) to 1 (needed on every ticket).", allow_inf_nan=False)
    replaces: int | None = Field(description="The number of the known fact that it makes untrue.")


class Extraction(BaseModel):
    """The lasting facts that the message states about the customer."""

    facts: list[Fact]


class LookUpInvoice(BaseModel):
    """Look up an invoice."""

    id: str


class LlmReasoner:
    def __init__(
        self,
        chat: Chat,
        prompts: Prompts,
        intents: Mapping[Intent, Examples],
        facts: BuiltInExtractor,
        replies: Replies,
    ) -> None:
        self.name = chat.model
        self.memory_usage = Usage()
        """What extraction and summaries have spent. They belong to no one reply."""
        self._chat = chat
        self._prompts = prompts
        self._intents = intents
        self._facts = facts
        self._replies = replies

    def probe(self) -> str:
        """Servers may drop `tools` or a schema without a word, so each is tried on a task with one right answer."""
        ask, faults = [HumanMessage("Look up invoice INV-7. Its id is INV-7.")], []
        self._chat.ask([HumanMessage("Say hello.")], Usage(), max_completion_tokens=200)
        try:
            calls = self._chat.ask(ask, Usage(), tools=[convert_to_openai_tool(LookUpInvoice)]).tool_calls
            faults += [] if any(call["args"] == {"id": "INV-7"} for call in calls) else ["it made no valid tool call"]
        except ModelError as error:
            faults.append(f"tool calls fail ({error})")
        try:
            self._chat.ask_for(LookUpInvoice, ask, Usage())
        except ModelError as error:
            faults.append(f"structured output fails ({error})")
        if faults:
            raise ModelError(f"{self.name} answers, but {' and '.join(faults)}. Its tickets would go to a person.")
        return f"{self.name} answers, calls tools and gives structured output."

    def route(self, briefing: Briefing) -> list[Part]:
        messages = self._prompts.conversation("route", briefing, intents=self._intents)
        quotes = {r.intent: r.quote for r in self._chat.ask_for(Routing, messages, briefing.usage).requests}
        # A part's text is searched for ids and amounts, so it has to be the customer's and not the model's.
        return [
            Part(
                intent=intent,
                text=quote if len(quotes) > 1 and quote and quote in briefing.message else briefing.message,
            )
            for intent, quote in (quotes or {"unclear": ""}).items()
        ]

    def act(self, briefing: Briefing, tools: Sequence[type[BaseModel]]) -> list[ToolCall]:
        messages = self._prompts.conversation("act", briefing, briefing.calls)
        answer = self._chat.ask(messages, briefing.usage, tools=[convert_to_openai_tool(tool) for tool in tools])
        malformed = "Error: the arguments were not a JSON object. Call the tool again."
        return [
            *(ToolCall(name=call["name"], args=call["args"]) for call in answer.tool_calls),
            *(
                ToolCall(name=call["name"] or "unnamed", args={}, result=malformed)
                for call in answer.invalid_tool_calls
            ),
        ]

    def draft(self, briefing: Briefing, findings: Sequence[Finding], objections: Sequence[str]) -> str:
        points = [line for finding in findings for line in self._replies.lines(finding)]
        messages = self._prompts.conversation("draft", briefing, points=points, objections=objections)
        return re.sub(r"(?s)^\s*<think>.*?</think>", "", self._chat.ask(messages, briefing.usage).text).strip()

    def extract(self, text: str, known: Sequence[Memory]) -> list[Claim]:
        known = known[-50:]
        messages = [SystemMessage(self._prompts.render("extract", known=known)), HumanMessage(text)]
        try:
            facts = self._chat.ask_for(Extraction, messages, self.memory_usage).facts
        except ModelError as error:
            log.warning("Facts were extracted by rule, because %s", error)
            return self._facts(text)
        return [_claim(fact, known) for fact in facts if _grounded(fact, text)]

    def summarise(self, summary: str, turns: Sequence[Line], budget: int) -> str:
        prompt = self._prompts.render("summarise", summary=summary, turns=turns, words=budget * 2 // 3)
        try:
            return self._chat.ask([HumanMessage(prompt)], self.memory_usage).text
        except ModelError as error:
            log.warning("The thread was summarised by rule, because %s", error)
            return gist(summary, turns, budget)


def _grounded(fact: Fact, text: str) -> bool:
    """A name, an address or an id has to be in the message: a model may not translate or invent one."""
    if fact.key == "contact_channel":
        return fact.value.lower() in ("email", "phone", "chat")
    literal = fact.key in ("billing_owner", "billing_email", "billing_address", "tax_id")
    return bool(fact.value.strip()) and (
        not literal or re.sub(r"\W", "", fold(fact.value)) in re.sub(r"\W", "", fold(text))
    )


def _claim(fact: Fact, known: Sequence[Memory]) -> Claim:
    key = fact.key if fact.key in PROFILE else None
    return Claim(
        quote=fact.quote,
        key=key,
        # An open fact is kept in the customer's words, so that it says no more than they did.
        value=fact.quote if key is None else fact.value.lower() if key == "contact_channel" else fact.value,
        denies=fact.change == "no_longer_holds",
        guess=not fact.certain,
        importance=min(max(fact.importance, 0), 1),
        replaces=known[fact.replaces - 1].id if fact.replaces and 0 < fact.replaces <= len(known) else None,
    )
