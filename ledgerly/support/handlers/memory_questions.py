"""Requests about what we remember. A reply quotes memory, and acknowledges only what will really be stored."""

from ledgerly.billing.ids import without_ids
from ledgerly.language.sentences import clip
from ledgerly.memory.model import Memory
from ledgerly.support.findings import Finding, Question, found, handed_over
from ledgerly.support.handlers import help_centre
from ledgerly.support.handlers.questions import ask, offer_person
from ledgerly.support.interpretation import Request
from ledgerly.support.naming import day_name
from ledgerly.support.profile import ON_INVOICES, label_of
from ledgerly.support.registry import MAY_REFUND
from ledgerly.support.turn import TurnContext
from ledgerly.support.visibility import may_be_quoted


def memory_question(request: Request, turn: TurnContext) -> list[Finding]:
    fields, overview = turn.registry.profile, request.aspect == "overview"
    if overview:
        keys = list(turn.profile)
        told_as_facts = {source for fact in turn.memories if fact.mentions for source in fact.derived_from}
        memories = [m for m in turn.memories if m.key not in fields and m.id not in told_as_facts]
    elif keys := [key for key in request.fields if key in turn.profile]:
        memories = []
    elif request.fields:
        memories = [memory for memory in turn.memories if memory.key in request.fields]  # a guess, if anything
    else:
        memories = _best_with_its_ticket(turn)
    memories = list(filter(may_be_quoted, memories))
    if not keys and not memories:
        return [found("no_record")]

    contested = {memory.key for memory in turn.memories if memory.in_conflict}
    texts = {key: f"{label_of(key, fields)}: {turn.profile[key]}" for key in keys}
    quoted = {_as_quoted(memory): memory for memory in memories}
    finding = found(
        "on_record",
        details=[{"text": text, "contested": key in contested} for key, text in texts.items()],
        memories=[memory.model_dump(exclude={"data"}) | {"text": text} for text, memory in quoted.items()],
        then=turn.as_of,
    )
    helped = [] if overview else [m.id for m in turn.memories if m in memories or m.key in keys]
    return [finding.replace(quotes=[*quoted, *texts.values()], memories=helped)]


def account_update(request: Request, turn: TurnContext) -> list[Finding]:
    """For a message that stores no fact. Those that it does store are told by `acknowledged`, whatever its intent."""
    if turn.unverified:
        return [handed_over("the message would change what is on file")]
    if turn.effect.retracted:
        return []
    if (taken := turn.interpretation.retracts) and not (taken.only_if_named or turn.effect.stated):
        return [found("nothing_taken_back")]
    if acknowledged(turn):
        if request.wants == "action" and any(fact.key in ON_INVOICES for fact in turn.effect.stated):
            cause = "the customer wants a detail changed in billing, and the agent can only change support's records"
            return help_centre.answer_to(request, turn) or [found("flagged").replace(escalation=cause)]
        return []
    fields = [key for key in request.fields if key in turn.registry.profile]
    if request.asked and turn.question and turn.question.request.fields:
        return [handed_over("the customer's new detail could not be read")]
    if request.wants == "action" and fields:
        label = turn.registry.profile[fields[0]].label.lower()
        return [
            found("which_value", label=label).replace(question=Question(request=request.replace(fields=fields[:1])))
        ]
    if request.wants == "action":
        return [ask(found("which_detail"), request, "the detail to change is not one that the agent keeps")]
    return [offer_person(found("kept_on_file"), request)]


def acknowledged(turn: TurnContext) -> list[Finding]:
    """What storing the message does to the customer's facts: what is taken back, noted, or outranked by a record."""
    fields, stated = turn.registry.profile, turn.effect.stated
    findings = [found("taken_back")] if turn.effect.retracted else []
    kept = [
        fact
        for fact in stated
        if fact.status in ("current", "scheduled") or (fact.status == "superseded" and fact.data.get("denies"))
    ]
    updates = [request for request in turn.requests if request.intent == "account_update"]
    # The background of a question is remembered too, but to read it back is no answer.
    if kept := [fact for fact in kept if updates or fact.key in fields]:
        details = [_as_told(fact, turn) for fact in kept]
        on_invoices = any(fact.key in ON_INVOICES for fact in kept)
        only_told = all(r.intent == "account_update" and r.wants == "information" for r in turn.requests)
        noted = found("noted", details=details, on_invoices=on_invoices, only_told=only_told)
        findings.append(noted.replace(quotes=details))
    for fact in (fact for fact in stated if fact.status == "outranked"):
        label = fields[fact.key].label.lower() if fact.key and fact.key in fields else None
        cause = f'the customer says "{fact.text}", and a record or an operator says otherwise'
        cause += ". The claim waits on the customer's page, where it can be accepted"
        finding = found("not_changed", label=label, passed_on=fact.in_conflict)
        findings.append(finding.replace(escalation=cause if fact.in_conflict else None))
    return findings


def history(turn: TurnContext) -> list[Finding]:
    """What a returning customer need not explain again: the earlier ticket, and the chain of records behind it."""
    asks_why = turn.interpretation.recurs or any(request.aspect == "cause" for request in turn.requests)
    if turn.working.turns and not asks_why:
        return []
    intents = [request.intent for request in turn.requests]
    topics = {turn.registry.intent(intent).topic for intent in intents} - {None}
    earlier = [m for m in turn.memories if m.ticket_id != turn.ticket_id]
    findings = []
    if same := [memory for memory in earlier if memory.data.get("topic") in topics]:
        last = max(same, key=lambda memory: memory.valid_from)
        findings.append(found("returning", topic=last.data["topic"], at=last.valid_from).replace(memories=[last.id]))
    if asks_why and {*MAY_REFUND, "memory_question"}.intersection(intents):
        findings += _chains(turn, [memory.id for memory in earlier if memory.source == "agent"])
    return findings


def _as_quoted(memory: Memory) -> str:
    return clip(" ".join((memory.text if memory.source == "customer" else without_ids(memory.text)).split()), 70)


def _as_told(fact: Memory, turn: TurnContext) -> str:
    field = turn.registry.profile.get(fact.key or "")
    told = f"{field.label}: {'no longer ' * bool(fact.data.get('denies'))}{fact.value}" if field else f'"{fact.text}"'
    if field and fact.data.get("ahead"):
        told += f", from {day_name(fact.valid_from)}"
    return told + " (unconfirmed)" * (fact.confidence < 1)


def _chains(turn: TurnContext, memories: list[str]) -> list[Finding]:
    """Follows the graph from each earlier duplicate back to its migration and on to its refund."""

    def sources(relation: str, target: str) -> list[str]:
        return [link.source.partition(":")[2] for link in turn.links if link[1:] == (relation, target)]

    chains = [
        {
            "charge_id": charge.partition(":")[2],
            "migrations": sources("followed_by", charge),
            "refunds": refunds,
        }
        for charge in sorted({link.source for link in turn.links if link.relation == "duplicates"})
        if (refunds := sources("refunds", charge))
    ][-3:]
    refunded = [chain["charge_id"] for chain in chains]
    return [found("chain", chains=chains).replace(refunded=refunded, memories=memories)] if chains else []


def _best_with_its_ticket(turn: TurnContext) -> list[Memory]:
    """The best match and how that ticket ended."""
    if not (memories := turn.memories):
        return []
    best = memories[0]
    # A fact is told without the words around it, which often name the value that it replaced.
    if facts := [m for m in memories if m.key in turn.registry.profile and (m == best or best.id in m.derived_from)]:
        return facts
    same = [m for m in memories if m == best or (best.ticket_id and m.ticket_id == best.ticket_id)]
    return sorted(same[:3], key=lambda memory: (memory.valid_from, memory.source == "agent"))
