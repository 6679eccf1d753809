"""Lets a model call tools, and finds out whether it can. A server may refuse tools, or drop them without a word."""

import logging
from collections.abc import Sequence

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage, messages_to_dict
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel

from ledgerly.reasoning.llm.answers import text_of
from ledgerly.reasoning.llm.chat import Chat
from ledgerly.reasoning.llm.failures import BadRequestError
from ledgerly.support.turn import Step, ToolCall
from ledgerly.values import Json, Usage, digest, storable

log = logging.getLogger(__name__)

CALLS_AT_ONCE = 16


class LookUpInvoice(BaseModel):
    """Look up an invoice."""

    id: str


_TRIAL = HumanMessage("Look up the invoice with the id INV-7, using the tool, and then tell me its total.")


class ToolCalling:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self.works: bool | None = None
        """None until the model has called a tool, or has been tried."""

    def step(self, messages: Sequence[BaseMessage], tools: Sequence[Json], usage: Usage) -> Step | None:
        """The model's calls, or else its text. None if it cannot be given tools."""
        if self.works is False:
            return None
        try:
            answer = _with_ids(self._chat.ask(messages, usage, tools))
        except BadRequestError:
            if self.can_call(usage):
                raise
            return None
        if not (calls := _calls_in(answer, {tool["function"]["name"] for tool in tools})):
            return Step(text=text_of(answer))
        self.works = True
        kept = max((place for place, each in enumerate(messages, 1) if isinstance(each, AIMessage)), default=0)
        new = [*messages[kept:], answer]
        return Step(calls, messages=storable(messages_to_dict(new)))

    def can_call(self, usage: Usage) -> bool:
        """Whether it can call tools. If that is not known yet, one short call settles it for this process."""
        if self.works is None:
            self.works = self._trial_call(usage) is not None
            if not self.works:
                log.warning("%s makes no tool call, so code will follow the runbooks for it", self._chat.name)
        return self.works

    def takes_a_result(self) -> bool:
        """The whole round trip, for the doctor. It raises if the model calls a tool, and cannot be given the result."""
        asked = self._trial_call(Usage())
        self.works = asked is not None
        if asked:
            results = [ToolMessage('{"total": "$41.00"}', tool_call_id=id) for id in call_ids(asked)]
            self._chat.ask([_TRIAL, asked, *results], Usage(), [convert_to_openai_tool(LookUpInvoice)])
        return self.works

    def _trial_call(self, usage: Usage) -> AIMessage | None:
        try:
            answer = self._chat.ask([_TRIAL], usage, [convert_to_openai_tool(LookUpInvoice)])
        except BadRequestError:
            return None
        return _with_ids(answer) if answer.tool_calls else None


def call_ids(message: AIMessage) -> list[str]:
    """The model's own ids, in the order of the step's calls."""
    return [call["id"] or "" for call in (*message.tool_calls, *message.invalid_tool_calls)]


def _calls_in(answer: AIMessage, offered: set[str]) -> list[ToolCall]:
    """A `ToolCall` for every call in the answer, even a bad one, since providers refuse a call without its result."""
    calls = []
    for number, call in enumerate(answer.tool_calls):
        result = None
        if call["name"] not in offered:
            result = f"Error: there is no such tool; the tools are {', '.join(sorted(offered))}"
        elif number >= CALLS_AT_ONCE:
            result = f"Error: a step can make {CALLS_AT_ONCE} calls at most."
        calls.append(ToolCall(name=storable(call["name"]), args=call["args"], result=result))
    malformed = "Error: the arguments were not a JSON object. Call the tool again."
    names = (storable(call["name"] or "unnamed") for call in answer.invalid_tool_calls)
    return [*calls, *(ToolCall(name=name, args={}, result=malformed) for name in names)]


def _with_ids(answer: AIMessage) -> AIMessage:
    """A result needs an id to answer, so a call that came without one is given one. Mistral wants nine characters."""
    for number, call in enumerate((*answer.tool_calls, *answer.invalid_tool_calls)):
        call["id"] = call["id"] or digest(answer.id, number)[:9]
    return answer
