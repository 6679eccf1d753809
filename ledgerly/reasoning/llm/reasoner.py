"""The reasoner that most users run: an LLM that interprets, calls tools, drafts, extracts and summarises."""

import logging
import re
from collections.abc import Sequence

from langchain_core.messages import HumanMessage, SystemMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel

from ledgerly.errors import ModelError
from ledgerly.memory.model import Memory
from ledgerly.memory.observe import Claim, Retraction
from ledgerly.memory.working import Line
from ledgerly.reasoning.llm import schemas
from ledgerly.reasoning.llm.chat import Chat
from ledgerly.reasoning.llm.prompts import Prompts
from ledgerly.reasoning.protocol import Catalogue, Reasoner
from ledgerly.support.findings import Finding
from ledgerly.support.interpretation import Interpretation
from ledgerly.support.registry import MAY_REFUND, Registry
from ledgerly.support.replies import Replies
from ledgerly.support.turn import ToolCall, TurnContext, Usage
from ledgerly.values import Json

log = logging.getLogger(__name__)

KNOWN_FACTS = 50
"""The model is shown this many of the customer's latest facts, so that it can say which one a message replaces."""


class LookUpInvoice(BaseModel):
    """Look up an invoice."""

    id: str


class LlmReasoner:
    def __init__(
        self, chat: Chat, prompts: Prompts, registry: Registry, catalogue: Catalogue, replies: Replies, rules: Reasoner
    ) -> None:
        """`rules` is the reasoner to fall back on for what the model fails at, or leaves out."""
        self.name = chat.name
        self.memory_usage = Usage()
        """What extraction and summaries have spent. They belong to no one reply."""
        self._chat = chat
        self._prompts = prompts
        self._profile = registry.profile
        self._shape = schemas.interpretation_shape(registry)
        self._catalogue = catalogue
        self._replies = replies
        self._rules = rules

    def probe(self) -> str:
        """Try tool calls and structured output, since a server may drop either without a word."""
        ask, faults = [HumanMessage("Look up invoice INV-7. Its id is INV-7.")], []
        self._chat.ask([HumanMessage("Say hello, and nothing else.")], Usage())
        try:
            calls = self._chat.ask(ask, Usage(), [convert_to_openai_tool(LookUpInvoice)]).tool_calls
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

    def interpret(self, turn: TurnContext, known: Sequence[Memory]) -> Interpretation:
        known = known[-KNOWN_FACTS:]
        messages = self._prompts.to_interpret(turn, known, self._catalogue())
        answer = self._chat.ask_for(self._shape, messages, turn.usage)
        read = schemas.as_interpretation(answer, turn.message, known, self._profile)
        given = answer.model_fields_set.union(*(request.model_fields_set for request in answer.requests))
        return self._completed_by_rule(read, turn) if given <= {"requests", "intent", "quote"} else read

    def interpret_by_rule(self, turn: TurnContext) -> Interpretation:
        return self._rules.interpret_by_rule(turn)

    def act(self, turn: TurnContext, tools: Sequence[Json]) -> list[ToolCall]:
        answer = self._chat.ask(self._prompts.to_act(turn), turn.usage, tools)
        malformed = "Error: the arguments were not a JSON object. Call the tool again."
        return [
            *(ToolCall(name=call["name"], args=call["args"]) for call in answer.tool_calls),
            *(
                ToolCall(name=call["name"] or "unnamed", args={}, result=malformed)
                for call in answer.invalid_tool_calls
            ),
        ]

    def draft(self, turn: TurnContext, findings: Sequence[Finding], objections: Sequence[str]) -> str:
        points = [line for finding in findings for line in self._replies.lines(finding)]
        answer = self._chat.ask(self._prompts.to_draft(turn, points, objections), turn.usage)
        return re.sub(r"(?s)^\s*<think>.*?</think>", "", answer.text).strip()

    def extract(self, text: str, known: Sequence[Memory]) -> list[Claim]:
        known = known[-KNOWN_FACTS:]
        task = self._prompts.render("extract", known=known, fields=self._profile, alone=True)
        try:
            answer = self._chat.ask_for(
                schemas.Extraction, [SystemMessage(task), HumanMessage(text)], self.memory_usage
            )
        except ModelError as error:
            log.warning("Facts were extracted by rule, because %s", error)
            return self._rules.extract(text, known)
        return schemas.as_claims(answer.facts, text, known, self._profile)

    def retraction_in(self, text: str) -> Retraction | None:
        return self._rules.retraction_in(text)

    def summarise(self, summary: str, turns: Sequence[Line], budget: int) -> str:
        prompt = self._prompts.render("summarise", summary=summary, turns=turns, words=budget * 2 // 3)
        try:
            return self._chat.ask([HumanMessage(prompt)], self.memory_usage).text
        except ModelError as error:
            log.warning("The thread was summarised by rule, because %s", error)
            return self._rules.summarise(summary, turns, budget)

    def _completed_by_rule(self, read: Interpretation, turn: TurnContext) -> Interpretation:
        """The model's intents, with the rules' reading of all else.

        A server that ignores the schema gives only intents and quotes, if an old copy of `route.md` asks for those.
        """
        by_rule = self.interpret_by_rule(turn)
        requests = []
        for request in read.requests:
            family = MAY_REFUND if request.intent in MAY_REFUND else (request.intent,)
            alike = [each for each in by_rule.requests if each.intent in family and request.intent != "faq"]
            requests.append(alike[0].replace(intent=request.intent) if alike else request)
        return by_rule.replace(requests=requests, only_asks=read.only_asks)
