"""What long-term memory puts before the reasoner: first what resembles the message, then what its requests need."""

from collections.abc import Sequence

from pydantic import Field

from ledgerly.language.dates import Period
from ledgerly.language.letters import body_of
from ledgerly.language.mood import is_pleasantry
from ledgerly.language.sentences import clip
from ledgerly.memory.consolidate.insights import is_insight
from ledgerly.memory.kinds.procedural import runbook_in
from ledgerly.memory.kinds.reflective import lesson_in
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.memory.model import Link, Memory, Recalled, node
from ledgerly.memory.policy import Recall as RecallPolicy
from ledgerly.memory.retrieve.neighbours import Neighbours
from ledgerly.support.interpretation import Interpretation, Request
from ledgerly.support.registry import IntentSpec
from ledgerly.support.tickets import Message
from ledgerly.values import Frozen

RECALLED = 12
"""The most of the customer's own messages and facts that one search adds to a turn."""


class Recollection(Frozen):
    """What was read from memory for one message. `TurnContext` explains the fields."""

    profile: dict[str, str] = Field(default_factory=dict)
    recalled: list[Recalled] = Field(default_factory=list)
    held_back: dict[str, str] = Field(default_factory=dict)
    links: list[Link] = Field(default_factory=list)
    last_topic: str | None = None
    as_of: str | None = None
    degraded: bool = False


class Recall:
    def __init__(self, memory: LongTermMemory) -> None:
        self._memory = memory

    def for_message(self, message: Message) -> Recollection:
        """The profile, and the episodes and facts that resemble the message."""
        text = body_of(message.text)
        return self._search(message, "" if is_pleasantry(text) else text, None)

    def for_requests(self, message: Message, interpretation: Interpretation, first: Recollection) -> Recollection:
        """Search again for a question about the past, and add what similarity cannot find."""
        found = first
        for request in [request for request in interpretation.requests if request.intent == "memory_question"][:1]:
            period = self._period_asked_about(request, message)
            if request.query or period:
                found = self._search(message, request.search_text, period)
            bar = self._memory.policy.recall.sure_enough_to_quote
            if request.query and all(entry.signals["sureness"] < bar for entry in found.recalled):
                found = found.replace(recalled=[], links=[])  # the reply would quote the best of them as the answer
        if interpretation.language not in (None, "en"):
            found = self._with_the_english(message, interpretation, found)
        known = [entry.memory for entry in found.recalled]
        needed = {memory.id: memory for memory in self._needed_anyway(message, interpretation, known)}
        unasked = [Recalled(memory=m, score=0, signals={}) for m in needed.values() if all(m.id != k.id for k in known)]
        return self._with_links(message, found.replace(recalled=found.recalled + unasked)) if unasked else found

    def still_current(self, customer_id: str, earlier: Recollection) -> Recollection:
        """An earlier recollection, without what has been forgotten or replaced since."""
        held = {memory.id for memory in self._memory.list(customer_id)}
        kept = [entry for entry in earlier.recalled if entry.memory.id in held or not entry.memory.customer_id]
        return earlier.replace(recalled=kept, profile=self._memory.profile(customer_id), as_of=None)

    def facts(self, customer_id: str) -> list[Memory]:
        """The customer's current facts, which a message may replace or take back."""
        return [memory for memory in self._memory.list(customer_id) if memory.mentions]

    def knowledge(self, request: Request, spec: IntentSpec) -> list[Recalled]:
        """The one runbook that fits a request best, and the lessons and insights that bear on it."""
        shared = {memory.id: Recalled(memory=memory, score=0, signals={}) for memory in self._memory.list(None)}
        usable = {id: runbook_in(e.memory) for id, e in shared.items() if not e.memory.data.get("demoted")}
        named = [shared[id] for id, runbook in usable.items() if runbook and request.intent in runbook.intents]
        if spec.lane == "faq" and not named:
            return []
        situation = spec.description or f"The customer's message: {request.intent.replace('_', ' ')}."
        rivals = [id for id, runbook in usable.items() if runbook and runbook.serves(request.intent)]
        if len(rivals) > len(named[:1]) or any(is_insight(entry.memory) for entry in shared.values()):
            situation += f" {clip(request.quote, 40)}"  # with nothing to choose, the cached vector of the rest will do
        recalled = self._memory.recall(None, situation, k=50, kinds=["procedural", "reflective"])
        runbooks = [r for r in recalled if (runbook := usable.get(r.memory.id)) and runbook.serves(request.intent)]
        # An insight's sources are other customers' memories, whose ids have no place in this thread.
        insights = [r.replace(memory=r.memory.replace(derived_from=[])) for r in recalled if is_insight(r.memory)]
        # A check applies whether or not it resembles the ticket. A house rule is left out: code enforces it,
        # and a model that read it might tell the customer.
        scored = shared | {entry.memory.id: entry for entry in recalled}
        checks = [
            entry
            for entry in scored.values()
            if (lesson := lesson_in(entry.memory)) and lesson.read and lesson.before == spec.action
        ]
        return [*(runbooks or named)[:1], *checks, *insights[:2]]

    def _search(self, message: Message, query: str, period: Period | None) -> Recollection:
        memory, as_of = self._memory, period and period.last
        degraded = memory.degraded  # asked first, so that a server which hangs is found out within seconds
        current = memory.list(message.customer_id)
        is_new = not (current or memory.list(message.customer_id, history=True))
        found = memory.explain(message.customer_id, "" if is_new else query, k=3 * RECALLED, as_of=as_of)
        topics = [m.data.get("topic") for m in current if m.ticket_id != message.ticket_id]
        recollection = Recollection(
            profile=memory.profile(message.customer_id, as_of=as_of),
            recalled=_shortlist([e for e in found.recalled if e.memory.customer_id], memory.policy.recall),
            held_back={held.memory.id: held.reason for held in found.held_back[:RECALLED] if held.memory.customer_id},
            last_topic=next(filter(None, reversed(topics)), None),
            as_of=period and period.phrase,
            degraded=degraded or memory.degraded,
        )
        return self._with_links(message, recollection)

    def _with_the_english(self, message: Message, interpretation: Interpretation, found: Recollection) -> Recollection:
        """The default embedder reads only English, so a message in another language is searched for in both."""
        queries = [r.query for r in interpretation.requests if r.query and r.intent != "memory_question"]
        if not queries or found.as_of:
            return found
        more = self._search(message, " ".join(queries), None).recalled
        both = {entry.memory.id: entry for entry in (*more, *found.recalled)}
        return self._with_links(message, found.replace(recalled=list(both.values())))

    def _with_links(self, message: Message, found: Recollection) -> Recollection:
        if not found.recalled:
            return found
        links = [link for link in self._memory.links(message.customer_id) if link.relation != "related_to"]
        around = Neighbours(links, self._memory.policy.graph.hubs)
        near = around.within(3, [node(entry.memory.id) for entry in found.recalled])
        between = [e for e in links if e.source in near and e.target in near and not e.source.startswith("memory:")]
        return found.replace(links=between)

    def _period_asked_about(self, request: Request, message: Message) -> Period | None:
        """The past time in "who was the owner in March?" or "who was it before?"."""
        if request.fields and (period := request.about.period):
            return period if period.end <= message.at else None
        facts = self._memory.list(message.customer_id) if request.aspect == "earlier" else []
        changed = next((fact.valid_from for fact in facts if fact.key in request.fields), None)
        return Period(changed, changed, "before the last change") if changed else None

    def _needed_anyway(self, message: Message, interpretation: Interpretation, known: Sequence[Memory]) -> list[Memory]:
        """What similarity misses: "what do you know about us?", "any news?" and "it happened again"."""
        requests = interpretation.requests
        fields = {key for request in requests for key in request.fields}
        nudges = requests[0].intent == "ticket_status"
        recurs = interpretation.recurs and not any(memory.data.get("topic") for memory in known)
        overview = any(request.aspect == "overview" for request in requests)
        if not (fields or nudges or recurs or overview):
            return []
        current = self._memory.list(message.customer_id)
        facts = [memory for memory in current if memory.kind != "episodic"]
        earlier = [m for m in current if m.kind == "episodic" and m.ticket_id != message.ticket_id]

        needed = [fact for fact in facts if fact.in_conflict and fact.key in fields]
        if nudges:
            needed += [memory for memory in current if memory.source == "agent"][-1:]
        elif recurs:
            last = next((memory.ticket_id for memory in reversed(earlier) if memory.data.get("topic")), None)
            needed += [memory for memory in earlier if last and memory.ticket_id == last][-3:]
        elif overview:
            outcomes = [memory for memory in earlier if memory.source == "agent"]
            needed += [*facts[-RECALLED:], *list({m.text: m for m in outcomes or earlier}.values())[-3:]]
        return needed


def _shortlist(found: list[Recalled], policy: RecallPolicy) -> list[Recalled]:
    """What the customer said that is plainly relevant or close to the best, and our notes for the leading tickets."""

    def earns_its_place(entry: Recalled) -> bool:
        sureness, close = entry.signals["sureness"], entry.score >= policy.ticket_share * best
        return sureness >= policy.sure_enough_to_quote or (close and sureness >= policy.ticket_sureness)

    theirs = [entry for entry in found if entry.memory.source != "agent"]
    best = max((entry.score for entry in theirs), default=0)
    leading = list(dict.fromkeys(entry.memory.ticket_id for entry in found if earns_its_place(entry)))[:2]
    said = [entry.memory.id for entry in theirs if earns_its_place(entry)][:RECALLED]
    # A note that matches is read with the message that it answers.
    said += [e.memory.id for e in theirs if e.memory.kind == "episodic" and e.memory.ticket_id in leading[:1]][:1]
    notes = [e.memory.id for e in found if e.memory.source == "agent" and e.memory.ticket_id in leading][:4]
    return [entry for entry in found if entry.memory.id in (*said, *notes)]
