"""A message comes in, memory is read, and the message is routed."""

from uuid import uuid4

from langgraph.config import get_config
from langgraph.types import Overwrite

from ledgerly.agent.services import Services, message_in
from ledgerly.agent.state import State
from ledgerly.agent.tickets import Message
from ledgerly.errors import ModelError
from ledgerly.language.mood import TEMPORARY, is_pleasantry, is_yes
from ledgerly.language.sentences import clip, pattern
from ledgerly.memory import gate
from ledgerly.memory.insights import is_insight
from ledgerly.memory.knowledge import lesson_in, runbook_in
from ledgerly.memory.links import reach
from ledgerly.memory.model import Claim, Memory, Recalled, node
from ledgerly.memory.retraction import takes_back
from ledgerly.reasoning.assessment.recollection import asks_about_then, is_overview
from ledgerly.reasoning.cues import NUDGE, REFERS_BACK
from ledgerly.reasoning.intents import ACTIONS, CHATTER, NEEDS, Part, lane_for
from ledgerly.reasoning.protocol import Briefing
from ledgerly.values import Json, checked

RECALLED = 8
_INSISTS = pattern("still|anyway|regardless|exception|insist|it|that")

NEW_REPLY: Json = {
    "drafts": 0,
    "objections": [],
    "failure": Overwrite(""),
    "usage": {},
    "refused_answer": None,
}


def receive(state: State, services: Services) -> Json:
    """Keep the message, and clear what the last turn left."""
    given = {
        "id": state.get("message_id") or f"msg_{uuid4().hex}",
        "ticket_id": str(get_config()["configurable"]["thread_id"]),
        "customer_id": state.get("customer_id"),
        "text": state.get("text"),
        "at": state.get("at") or services.clock(),
    }
    message = checked(Message, given, "The message")
    services.admit(message)
    services.tickets.receive(message)
    return {
        "message": message.to_json(),
        "ticket_id": message.ticket_id,
        "message_id": None,
        "at": None,
        "parts": [],
        "calls": Overwrite([]),
        "evidence": Overwrite({}),
        "findings": [],
        "decided": [],
        **NEW_REPLY,
    }


def read_memory(state: State, services: Services) -> Json:
    message, memory = message_in(state), services.memory
    text = message.text
    then = asks_about_then(text, message.at, memory.list(message.customer_id, kind="semantic"))
    as_of = then and then.last
    found = [] if is_pleasantry(text) else memory.recall(message.customer_id, text, k=3 * RECALLED, as_of=as_of)
    recalled = _shortlist([entry for entry in found if entry.memory.customer_id])
    unasked = _needed_anyway(message, services, [entry.memory for entry in recalled])
    recalled += [Recalled(memory=each, score=0, signals={}) for each in unasked]

    links = [link for link in memory.links(message.customer_id) if link.relation != "related_to"]
    near = reach(links, [node(entry.memory.id) for entry in recalled], steps=3)
    reading, claims = _claims(message, state.get("question"), services)
    return {
        "profile": memory.profile(message.customer_id, as_of=as_of),
        "recalled": [entry.to_json() for entry in recalled],
        "links": [
            list(e) for e in links if e.source in near and e.target in near and not e.source.startswith("memory:")
        ],
        "claims": [claim.to_json() for claim in claims],
        "reading": reading,
        "then": then and then.phrase,
    }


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


def _shortlist(found: list[Recalled]) -> list[Recalled]:
    """The best of what the customer said, and our own notes only for the tickets that lead the list."""
    said = [entry.memory.id for entry in found if entry.memory.source != "agent"][:RECALLED]
    leading = list(dict.fromkeys(entry.memory.ticket_id for entry in found))[:2]
    notes = [e.memory.id for e in found if e.memory.source == "agent" and e.memory.ticket_id in leading][:4]
    return [entry for entry in found if entry.memory.id in (*said, *notes)]


def _needed_anyway(message: Message, services: Services, recalled: list[Memory]) -> list[Memory]:
    """What similarity cannot find: "what do you know about us?" and "it happened again" resemble nothing."""
    now = max(services.clock(), message.at)
    current = [told for m in services.memory.list(message.customer_id) if (told := m.still_true(now))]
    facts = [memory for memory in current if memory.kind != "episodic"]
    earlier = [m for m in current if m.kind == "episodic" and m.ticket_id != message.ticket_id]
    outcomes = [memory for memory in earlier if memory.source == "agent"]

    needed = [fact for fact in facts if fact.in_conflict]
    if is_pleasantry(message.text) and NUDGE.search(message.text):
        needed += [memory for memory in current if memory.source == "agent"][-1:]
    elif REFERS_BACK.search(message.text) and not any(memory.data.get("topic") for memory in recalled):
        last = next((memory.ticket_id for memory in reversed(earlier) if memory.data.get("topic")), None)
        needed += [memory for memory in earlier if last and memory.ticket_id == last][-3:]
    elif is_overview(message.text) and not is_pleasantry(message.text):
        needed += [*facts[-RECALLED:], *list({m.text: m for m in outcomes or earlier}.values())[-3:]]
    return list({memory.id: memory for memory in needed if all(memory.id != r.id for r in recalled)}.values())


def _claims(message: Message, question: Json | None, services: Services) -> tuple[str | None, list[Claim]]:
    """The facts stated, and the fuller text that they were read from if the message was a bare answer."""
    said = taken.rest if (taken := takes_back(message.text)) else message.text
    readings = [said]
    if question and question["intent"] == "account_update" and not question["optional"]:
        readings.append(f"{question['text']} {message.text}")
    for reading in readings:
        claims = [claim for claim in services.facts(reading) if not gate.refuse_claim(claim, reading)]
        if claims:
            # A passing arrangement is acknowledged in the customer's words, not as a change to the profile.
            claims = [Claim(quote=c.quote, value=c.quote) if TEMPORARY.search(c.quote) else c for c in claims]
            return None if reading == said else reading, claims
    return None, []


def _continued(part: Part, briefing: Briefing) -> Part:
    """A message is read as part of its conversation."""
    question = briefing.question
    if part.intent in ("unclear", "out_of_scope"):
        # A follow-up that the agent cannot place is not met with "what do you mean?" twice: a person reads it.
        under_way = any(turn.speaker == "customer" and not is_pleasantry(turn.text) for turn in briefing.working.turns)
        return part.model_copy(update={"asked": under_way})
    if (
        question
        and question.on_yes == "exception_request"
        and part.intent == "refund_request"
        and _INSISTS.search(part.text)
    ):
        return Part(intent="exception_request", text=question.text)
    if question and not question.optional and part.intent == question.intent:
        return part.model_copy(update={"text": f"{question.text}\n{part.text}", "asked": True})
    return part


def _knowledge(part: Part, services: Services) -> list[Recalled]:
    """The one runbook that fits best, and the lessons that bear on it."""
    if part.intent not in NEEDS and part.intent not in ("human_request", "technical_issue"):
        return []
    known = services.intents.get(part.intent)
    situation = known.description if known else f"The customer's message: {part.intent.replace('_', ' ')}."
    recalled = services.memory.recall(None, f"{situation} {clip(part.text, 40)}", k=50)
    runbooks = [r for r in recalled if _fits(r.memory, part)]
    insights = [entry for entry in recalled if is_insight(entry.memory)]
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
    return bool(runbook and part.intent in (runbook.intents or [part.intent]) and not memory.data.get("demoted"))
