"""Semantic memory: facts about a customer. Each is a field of the profile, or an open fact in their own words.

This module makes a fact from a claim. `update/supersession.py` then decides which older fact it replaces.
"""

from datetime import datetime

from ledgerly.language.terms import terms
from ledgerly.memory.model import Details, Kind, Memory, Mention
from ledgerly.memory.observe import Claim, Observation
from ledgerly.memory.update import supersession
from ledgerly.memory.write import gate, links
from ledgerly.memory.write.writer import Writer

SPEAKS_FOR_THE_CUSTOMER = ("customer", "operator", "record")
"""The sources that facts are read from. What the agent said or recalled is never extracted again."""


def add_facts_of(writer: Writer, observation: Observation, episode: Memory) -> None:
    """Store each claim of an episode that passes the gate."""
    if observation.source in SPEAKS_FOR_THE_CUSTOMER and writer.snapshot.customer_id:
        for claim in _claims(writer, observation):
            if reason := gate.refuse_claim(claim, observation.reading or observation.text):
                writer.refuse(observation, claim.quote, reason)
            else:
                add_fact(writer, observation, claim, episode)


def add_stated_fact(writer: Writer, observation: Observation) -> Memory:
    """Store a text that the caller says is a fact. If it holds just one, that is kept in the caller's words."""
    text = observation.text
    found = [c for c in _claims(writer, observation) if not gate.refuse_claim(c, observation.reading or text)]
    if len(found) < 2 and not any(claim.key for claim in found):
        found = [Claim(quote=text, value=text, replaces=found[0].replaces if found else None)]
    written = [add_fact(writer, observation, claim, None, text if len(found) == 1 else None) for claim in found]
    return writer.snapshot[next((fact for fact in written if not fact.data.get("denies")), written[0]).id]


def add_fact(
    writer: Writer, observation: Observation, claim: Claim, episode: Memory | None = None, text: str | None = None
) -> Memory:
    """Store one claim on its timeline, and return the memory that holds it."""
    rules, field = writer.policy.writing, writer.policy.profile.get(claim.key or "")
    if field and field.adds_up:
        held = next((f.value for f in writer.snapshot.timeline(claim.key or "") if f.status == "current"), None)
        value = field.combined(held or "", claim)
        claim = claim.replace(value=value or held or claim.value, denies=not value)
    expires_at = gate.expiry(claim, observation, rules)
    standing = None if expires_at else field
    kind: Kind = "procedural" if field and field.wish else "semantic" if episode or standing else observation.kind
    # An answer such as "12 Mill Lane" is itself the quote, though the claim was read with its question.
    quote = claim.quote if claim.quote in observation.text else observation.text
    if standing:
        text = text or f"{standing.label}: {'no longer ' * claim.denies}{claim.value}"
    text = text or (quote if claim.key else claim.value)
    importance = rules.profile_importance if standing else claim.importance
    fact = writer.new(
        observation.replace(text=text, kind=kind, importance=importance),
        key=claim.key if standing else _open_key(writer, claim, expires_at),
        value=claim.value,
        confidence=gate.confidence(claim, observation, rules),
        expires_at=expires_at,
        derived_from=[episode.id] if episode else [],
        mentions=[Mention(at=observation.at, episode_id=episode and episode.id, quote=quote)],
    )
    data = Details(own_tags=fact.tags, denies=True) if claim.denies and standing else Details(own_tags=fact.tags)
    stored = supersession.record(writer.snapshot, fact.replace(data=data))
    if stored.id == fact.id and not episode:
        links.connect(writer.snapshot, stored, observation.about)
    writer.stated.append(stored.id)
    return writer.snapshot[stored.id]


def _claims(writer: Writer, observation: Observation) -> list[Claim]:
    if observation.claims is not None:
        return observation.claims
    known = [memory for memory in writer.snapshot if memory.mentions and memory.status == "current"]
    return writer.reader.extract(observation.reading or observation.text, known)


def _open_key(writer: Writer, claim: Claim, expires_at: datetime | None) -> str:
    """The timeline of a fact outside the profile. A temporary fact has its own, so it replaces no standing one."""
    if expires_at:
        return f"until:{expires_at:%Y-%m-%d}:{' '.join(terms(claim.quote))}"
    replaced = writer.snapshot.memories.get(claim.replaces or "")
    if replaced and replaced.key and replaced.key.startswith("about:"):
        return replaced.key
    return supersession.key_for(claim.value, writer.snapshot)
