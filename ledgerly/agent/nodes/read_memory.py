"""Memory is read for a message: what resembles it, and what it needs without resembling."""

from ledgerly.agent.context import Context, Services, message_in
from ledgerly.agent.state import State
from ledgerly.guards import screening
from ledgerly.language.mood import TEMPORARY, is_pleasantry
from ledgerly.language.sentences import body_of
from ledgerly.memory.model import Claim, Memory, Recalled, node
from ledgerly.memory.retrieve.neighbours import Neighbours
from ledgerly.memory.update.retraction import takes_back
from ledgerly.memory.write import gate
from ledgerly.reasoning.builtin.cues import NUDGE, RECURS
from ledgerly.reasoning.builtin.lookback import subject_of
from ledgerly.support.handlers.memory_questions import asks_about_then, details_named, is_overview
from ledgerly.support.tickets import Message
from ledgerly.values import Json

RECALLED = 12
"""Of the customer's own turns and facts, at most."""


def read_memory(state: State, services: Services) -> Json:
    message = message_in(state)
    screen = services.memory.policy.screening
    planted = bool(screening.suspicion(message.text, screen))
    keepable = message.replace(text=screening.without_health(message.text, screen))
    reading, claims = (None, []) if planted else _claims(keepable, state.get("question"), services)
    degraded = services.memory.degraded  # asked first, so that a server which hangs is found out within seconds
    context = services.recollect(message, services)
    degraded = degraded or services.memory.degraded
    return context.to_json() | {
        "claims": [claim.to_json() for claim in claims],
        "reading": reading,
        "planted": planted,
        "degraded": degraded,
    }


def recollect(message: Message, services: Services) -> Context:
    memory, text = services.memory, body_of(message.text)
    then = asks_about_then(text, message.at, memory.list(message.customer_id, kind="semantic"))
    as_of = then and then.last
    query = subject_of(text)
    found = memory.explain(message.customer_id, "" if is_pleasantry(text) else query, k=3 * RECALLED, as_of=as_of)
    recalled = _shortlist([entry for entry in found.recalled if entry.memory.customer_id])
    bar = memory.policy.recall.sure_enough_to_quote
    if query != text and all(entry.signals["sureness"] < bar for entry in recalled):
        recalled = []  # the reply would quote the best of them as the answer
    unasked = _needed_anyway(message.replace(text=text), services, [entry.memory for entry in recalled])
    recalled += [Recalled(memory=each, score=0, signals={}) for each in unasked]

    links = [link for link in memory.links(message.customer_id) if link.relation != "related_to"]
    near = Neighbours(links).within(3, [node(entry.memory.id) for entry in recalled])
    return Context(
        profile=memory.profile(message.customer_id, as_of=as_of),
        recalled=recalled,
        held_back={held.memory.id: held.reason for held in found.held_back[:RECALLED] if held.memory.customer_id},
        links=[e for e in links if e.source in near and e.target in near and not e.source.startswith("memory:")],
        then=then and then.phrase,
    )


def _shortlist(found: list[Recalled]) -> list[Recalled]:
    """The best of what the customer said, and our own notes only for the tickets that lead the list."""
    said = [entry.memory.id for entry in found if entry.memory.source != "agent"][:RECALLED]
    leading = list(dict.fromkeys(entry.memory.ticket_id for entry in found))[:2]
    notes = [e.memory.id for e in found if e.memory.source == "agent" and e.memory.ticket_id in leading][:4]
    return [entry for entry in found if entry.memory.id in (*said, *notes)]


def _needed_anyway(message: Message, services: Services, recalled: list[Memory]) -> list[Memory]:
    """What similarity cannot find: "what do you know about us?" and "it happened again" resemble nothing."""
    current = services.memory.list(message.customer_id)
    facts = [memory for memory in current if memory.kind != "episodic"]
    earlier = [m for m in current if m.kind == "episodic" and m.ticket_id != message.ticket_id]
    outcomes = [memory for memory in earlier if memory.source == "agent"]

    needed = [fact for fact in facts if fact.in_conflict and fact.key in details_named(message.text)]
    if is_pleasantry(message.text) and NUDGE.search(message.text):
        needed += [memory for memory in current if memory.source == "agent"][-1:]
    elif RECURS.search(message.text) and not any(memory.data.get("topic") for memory in recalled):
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
