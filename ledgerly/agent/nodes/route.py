"""A message is split into requests, and each gets its runbook and lessons."""

from ledgerly.agent.context import Services
from ledgerly.agent.state import State
from ledgerly.errors import ModelError
from ledgerly.language.mood import is_pleasantry, is_yes
from ledgerly.language.sentences import clip, pattern
from ledgerly.memory.consolidate.insights import is_insight
from ledgerly.memory.kinds.procedural import lesson_in, runbook_in
from ledgerly.memory.model import Memory, Recalled
from ledgerly.reasoning.protocol import Briefing
from ledgerly.support.intents import ACTIONS, CHATTER, NEEDS, Part, lane_for
from ledgerly.values import Json

_INSISTS = pattern("still|anyway|regardless|exception|insist|it|that")


def route(state: State, services: Services) -> Json:
    """Decide what the message asks for, and recall the runbooks and lessons for it."""
    briefing = services.briefing(state)
    question, failure = briefing.question, ""
    if question and question.on_yes and is_yes(briefing.message, to_an_offer=question.optional):
        parts = [Part(intent=question.on_yes, text=question.text, confirmed=True)]
    else:
        try:
            parts = [_continued(part, briefing) for part in services.reasoner.route(briefing)]
        except ModelError as error:
            parts, failure = [Part(intent="unclear", text=briefing.message)], str(error)
    parts = [part for part in parts if part.intent not in CHATTER] or parts[:1]
    knowledge = {entry.memory.id: entry for part in parts for entry in _knowledge(part, services)}
    return {
        "parts": [part.to_json() for part in parts],
        "lane": lane_for(parts),
        "recalled": [*state["recalled"], *(entry.to_json() for entry in knowledge.values())],
        "failure": failure,
        "usage": briefing.usage.model_dump(),
    }


def _continued(part: Part, briefing: Briefing) -> Part:
    """A message is read as part of its conversation."""
    question = briefing.question
    if part.intent in ("unclear", "out_of_scope"):
        # A follow-up that the agent cannot place is not met with "what do you mean?" twice: a person reads it.
        under_way = any(turn.speaker == "customer" and not is_pleasantry(turn.text) for turn in briefing.working.turns)
        return part.replace(asked=under_way)
    if (
        question
        and question.on_yes == "exception_request"
        and part.intent == "refund_request"
        and _INSISTS.search(part.text)
    ):
        return Part(intent="exception_request", text=question.text)
    if question and not question.optional and part.intent == question.intent:
        return part.replace(text=f"{question.text}\n{part.text}", asked=True)
    return part


def _knowledge(part: Part, services: Services) -> list[Recalled]:
    """The one runbook that fits best, and the lessons that bear on it."""
    if part.intent not in NEEDS and part.intent not in ("human_request", "technical_issue"):
        return []
    known = services.intents.get(part.intent)
    situation = known.description if known else f"The customer's message: {part.intent.replace('_', ' ')}."
    recalled = services.memory.recall(None, f"{situation} {clip(part.text, 40)}", k=50)
    runbooks = [r for r in recalled if _fits(r.memory, part)]
    # An insight's sources are other customers' memories, whose ids have no place in this thread.
    insights = [r.replace(memory=r.memory.replace(derived_from=[])) for r in recalled if is_insight(r.memory)]
    # A check applies whether or not it resembles the ticket. A house rule is left out: code enforces it,
    # and a model that read it might tell the customer.
    scored = {entry.memory.id: entry for entry in recalled}
    checks = [
        scored.get(memory.id) or Recalled(memory=memory, score=0, signals={})
        for memory in services.memory.list(None, kind="reflective")
        if (lesson := lesson_in(memory)) and lesson.read and lesson.before == ACTIONS.get(part.intent)
    ]
    return [*runbooks[:1], *checks, *insights[:2]]


def _fits(memory: Memory, part: Part) -> bool:
    runbook = runbook_in(memory)
    return bool(runbook and runbook.serves(part.intent) and not memory.data.get("demoted"))
