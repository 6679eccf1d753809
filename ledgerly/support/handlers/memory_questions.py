"""Findings that come from memory. They quote it, and where it holds nothing they say so."""

from collections.abc import Sequence
from datetime import datetime

from ledgerly.language.dates import Period, period_in
from ledgerly.language.sentences import clip, pattern
from ledgerly.language.terms import terms
from ledgerly.memory.model import PROFILE, Memory
from ledgerly.reasoning.protocol import Briefing
from ledgerly.support.findings import Finding, found
from ledgerly.support.intents import MAY_REFUND, TOPICS, Part

_LABELS = PROFILE | {"plan": "Plan", "tenure": "With us"}
_DETAILS = {
    "billing_email": pattern(
        r"(?:billing|invoice) e-?mail|e-?mail address|(?:which|what) e-?mail|where .{0,80}invoices"
    ),
    "billing_address": pattern(r"(?<!mail )address"),
    "billing_owner": pattern(
        r"owner|(?:billing|main) contact|who .{0,80}(?:billing|invoices|bills)|billing .{0,40}who",
        r"(?:who(?:m|se)?|which) .{0,80}(?:for|of|over|after|handles?|manages?) (?:our |the )?billing",
    ),
    "contact_channel": pattern(r"channel|contact (?:method|preference)|how .{0,80}(?:contact|reach)\w*"),
    "tax_id": pattern(r"(?:vat|tax|gst) (?:id\w*|number|no|reg\w*|code)|(?:our|which|what) vat|ein|abn"),
    "language": pattern("language"),
    "time_zone": pattern("time ?zone"),
    "reply_style": pattern("(?:reply|answer|writing) style"),
}
_ABOUT_NOTHING_SPECIAL = set(
    terms(
        "hi hello hey thanks know remember hold store keep save record file note data information info detail memory"
        " company account business team tell show list give see everything anything exactly currently actually far"
        " got like want curious kind sort personal system summary summarise profile ever"
    )
)
_WHY_AGAIN = pattern(r"why|keeps?|again|every time|always")
_EARLIER = pattern(r"before|previous(?:ly)?|former|old")
_PAST = pattern(r"was|were|had|did|used to")


def is_overview(text: str) -> bool:
    """ "What do you know about us?" asks for everything, and so resembles nothing."""
    return set(terms(text)) <= _ABOUT_NOTHING_SPECIAL


def details_named(text: str) -> list[str]:
    return [key for key, cue in _DETAILS.items() if cue.search(text)]


def asks_about_then(text: str, at: datetime, facts: Sequence[Memory]) -> Period | None:
    """The past period of a question such as "who was the owner in March?" or "…before?"."""
    if not (_PAST.search(text) and (keys := details_named(text))):
        return None
    if period := period_in(text, at):
        return period if period.end <= at else None
    changed = next((fact.valid_from for fact in facts if fact.key in keys and _EARLIER.search(text)), None)
    return Period(changed, changed, "before the last change") if changed else None


def memory_question(part: Part, briefing: Briefing) -> list[Finding]:
    if is_overview(part.text):
        memories, keys = [m for m in briefing.memories if m.key not in PROFILE], list(briefing.profile)
    elif keys := [key for key in details_named(part.text) if key in briefing.profile]:
        memories = []
    elif details_named(part.text):
        memories = [m for m in briefing.memories if m.key in details_named(part.text)]  # a guess, if anything
    else:
        memories = _best_with_its_ticket(briefing.memories)
    if not keys and not memories:
        return [found("no_record")]

    contested = {memory.key for memory in briefing.memories if memory.in_conflict}
    details = [
        {"text": f"{_LABELS.get(key, key)}: {briefing.profile[key]}", "contested": key in contested} for key in keys
    ]
    quoted = [memory.replace(text=clip(" ".join(memory.text.split()), 70)) for memory in memories]
    finding = found("on_record", details=details, memories=quoted, then=briefing.then)
    helped = [] if is_overview(part.text) else [m.id for m in briefing.memories if m in memories or m.key in keys]
    return [finding.replace(quotes=[*(m.text for m in quoted), *(str(d["text"]) for d in details)], memories=helped)]


def history(briefing: Briefing) -> list[Finding]:
    """What a returning customer need not explain again: the earlier ticket, and the chain of records behind it."""
    if briefing.working.turns and not _WHY_AGAIN.search(briefing.message):
        return []
    intents = [part.intent for part in briefing.parts]
    topics = {TOPICS[intent] for intent in intents if intent in TOPICS}
    earlier = [m for m in briefing.memories if m.ticket_id != briefing.ticket_id]
    findings = []
    if same := [memory for memory in earlier if memory.data.get("topic") in topics]:
        last = max(same, key=lambda memory: memory.valid_from)
        findings.append(found("returning", topic=last.data["topic"], at=last.valid_from).replace(memories=[last.id]))
    if _WHY_AGAIN.search(briefing.message) and {*MAY_REFUND, "memory_question"}.intersection(intents):
        findings += _chains(briefing, [memory.id for memory in earlier if memory.source == "agent"])
    return findings


def _chains(briefing: Briefing, memories: list[str]) -> list[Finding]:
    """Follows the graph from each earlier duplicate back to its migration and on to its refund."""

    def sources(relation: str, target: str) -> list[str]:
        return [link.source.partition(":")[2] for link in briefing.links if link[1:] == (relation, target)]

    chains = [
        {
            "charge_id": charge.partition(":")[2],
            "migrations": sources("followed_by", charge),
            "refunds": refunds,
        }
        for charge in sorted({link.source for link in briefing.links if link.relation == "duplicates"})
        if (refunds := sources("refunds", charge))
    ][-3:]
    refunded = [chain["charge_id"] for chain in chains]
    return [found("chain", chains=chains).replace(refunded=refunded, memories=memories)] if chains else []


def _best_with_its_ticket(memories: list[Memory]) -> list[Memory]:
    """The best match and how that ticket ended."""
    if not memories:
        return []
    best = memories[0]
    # A fact is told without the words around it, which often name the value that it replaced.
    if facts := [m for m in memories if m.key in PROFILE and (m == best or best.id in m.derived_from)]:
        return facts
    same = [m for m in memories if m == best or (best.ticket_id and m.ticket_id == best.ticket_id)]
    return sorted(same[:3], key=lambda memory: (memory.valid_from, memory.source == "agent"))
