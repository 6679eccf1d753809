"""The LLM reasoner: it interprets, calls tools, drafts, reviews, extracts facts and summarises."""

import logging
from collections.abc import Sequence
from functools import partial

from langchain_core.messages import HumanMessage

from ledgerly.errors import ModelError
from ledgerly.memory.model import Memory
from ledgerly.memory.working import Line
from ledgerly.reasoning.llm import schemas
from ledgerly.reasoning.llm.answers import text_of
from ledgerly.reasoning.llm.chat import Chat
from ledgerly.reasoning.llm.facts import KNOWN_FACTS, ModelReader
from ledgerly.reasoning.llm.prompts import Prompts
from ledgerly.reasoning.llm.review_schema import as_review, review_shape
from ledgerly.reasoning.llm.tool_calling import ToolCalling
from ledgerly.reasoning.protocol import Catalogue, Reasoner, Refused
from ledgerly.support.findings import Finding
from ledgerly.support.handlers.own_parts import is_for_own_parts
from ledgerly.support.interpretation import Interpretation
from ledgerly.support.points import points
from ledgerly.support.registry import CHATTER, MAY_REFUND, Registry
from ledgerly.support.review import Review
from ledgerly.support.turn import Step, ToolCall, TurnContext
from ledgerly.values import Json, Usage

log = logging.getLogger(__name__)

WRITING_ROUNDS = 3
"""Rounds of tool calls for one draft. After them the model writes from what it has."""
ABOUT_REFUNDS = "How long does a refund take to arrive, and where is it paid?"
"""Searched for whenever a reply tells of a refund, since that is what the customer will wonder next."""


class LlmReasoner(ModelReader):
    is_a_model = True

    def __init__(self, chat: Chat, prompts: Prompts, registry: Registry, catalogue: Catalogue, rules: Reasoner) -> None:
        """`rules` is the reasoner to fall back on for what the model fails at, or leaves out."""
        super().__init__(chat, partial(prompts.render, "extract"), registry.profile, rules)
        self.name = chat.name
        self.own_instructions = prompts.own_instructions
        self._prompts = prompts
        self._shape = schemas.interpretation_shape(registry)
        self._catalogue = catalogue
        self._tools = ToolCalling(chat)
        self._rules = rules

    def probe(self) -> str:
        self._chat.ask([HumanMessage("Say hello, and nothing else.")], Usage())
        if self._tools.takes_a_result():
            return f"{self.name} answers, and calls tools. It will investigate and search for itself."
        return f"{self.name} answers, but makes no tool call. Code will follow the runbooks for it."

    def interpret(self, turn: TurnContext, known: Sequence[Memory]) -> Interpretation:
        known = known[-KNOWN_FACTS:]
        messages = self._prompts.to_interpret(turn, known, self._catalogue())
        answer = self._chat.ask_for(self._shape, messages, turn.usage)
        read = schemas.as_interpretation(answer, turn.message, known, self._profile)
        given = answer.model_fields_set.union(*(request.model_fields_set for request in answer.requests))
        if turn.after_an_answer and "unhelpful" not in given:
            read = read.replace(unhelpful=self.interpret_by_rule(turn).unhelpful)
        return self._completed_by_rule(read, turn) if given <= {"requests", "intent", "quote"} else read

    def interpret_by_rule(self, turn: TurnContext) -> Interpretation:
        return self._rules.interpret_by_rule(turn)

    def act(self, turn: TurnContext, tools: Sequence[Json]) -> Step:
        """Code makes the calls that leave nothing to choose. The model is asked only if something is undecided."""
        by_rule = self._rules.act(turn, tools)
        plain = {tool["function"]["name"] for tool in tools if not tool["function"]["parameters"].get("properties")}
        if due := [call for call in by_rule.calls if call.name in plain - turn.registry.actions.keys()]:
            return Step(due)
        if not (by_rule.calls or _is_undecided(turn)):
            return Step()
        step = self._tools.step(self._prompts.to_act(turn), tools, turn.usage)
        if step is None or (by_rule.calls and not step.calls and not self._tools.can_call(turn.usage)):
            return by_rule
        return step

    def draft(self, turn: TurnContext, findings: Sequence[Finding], refused: Refused, tools: Sequence[Json]) -> Step:
        if due := background(turn, findings):
            return Step(due)
        if tools and len(turn.exchanges) < WRITING_ROUNDS:
            messages = self._prompts.to_draft(turn, findings, refused, with_tools=True)
            if step := self._tools.step(messages, tools, turn.usage):
                return step
        messages = self._prompts.to_draft(turn, findings, refused, with_tools=False)
        return Step(text=text_of(self._chat.ask(messages, turn.usage)))

    def review(self, turn: TurnContext, findings: Sequence[Finding], draft: str, theirs: Sequence[str]) -> Review:
        shape = review_shape(len(points(findings)), 0 if turn.decided else len(turn.requests), len(theirs))
        return as_review(self._chat.ask_for(shape, self._prompts.to_review(turn, findings, draft, theirs), turn.usage))

    def summarise(self, summary: str, turns: Sequence[Line], budget: int) -> str:
        prompt = self._prompts.render("summarise", summary=summary, turns=turns, words=budget * 2 // 3)
        try:
            if written := text_of(self._chat.ask([HumanMessage(prompt)], self.memory_usage)):
                return written
            raise ModelError(f"{self.name} wrote no summary")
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


def _is_undecided(turn: TurnContext) -> bool:
    """Whether an action is asked for and not proposed, the user's own parts are asked for, or a call needs mending."""
    actions = (turn.registry.intent(request.intent).action for request in turn.requests if request.wants == "action")
    own = any(is_for_own_parts(request, turn) for request in turn.requests)
    slipped = turn.exchanges and any(c.round == turn.exchanges[-1].round and not c.succeeded for c in turn.calls)
    return bool(own or slipped) or any(action and not turn.called(action) for action in actions)


def background(turn: TurnContext, findings: Sequence[Finding]) -> list[ToolCall]:
    """The calls that code makes before a model writes: the articles and memories on each request, and the account."""
    asked = [r for r in turn.requests if r.intent not in (*CHATTER, "withdrawal", "human_request")]
    queries = [request.search_text for request in asked if request.search_text.strip()]
    if any(f.refunded or f.ground or f.kind in ("waiting", "refund_pending") for f in findings):
        queries.append(ABOUT_REFUNDS)
    wanted = [ToolCall(name="search_policy", args={"query": query}) for query in dict.fromkeys(queries)]
    remembered = (r.search_text for r in turn.requests if r.intent == "memory_question" and r.search_text.strip())
    wanted += [ToolCall(name="search_memory", args={"query": query}) for query in dict.fromkeys(remembered)]
    about_billing = any(turn.registry.intent(request.intent).look_ups for request in asked)
    look_ups = ["get_subscription"] * bool(asked) + ["list_invoices", "list_charges"] * about_billing
    wanted += [ToolCall(name=name, args={}) for name in look_ups if not turn.decided]
    made = [(call.name, call.args) for call in turn.calls]
    return [call for call in wanted if (call.name, call.args) not in made]
