"""Semantic memory: facts about a customer. Each is a field of the profile, or an open fact in their own words.

This module makes a fact from a claim. `update/supersession.py` then decides which older fact it replaces.
"""

from ledgerly.language.terms import terms
from ledgerly.memory.kinds import open_facts
from ledgerly.memory.model import SPEAKS_FOR_THE_CUSTOMER, Details, Kind, Memory, Mention
from ledgerly.memory.observe import Claim, Observation
from ledgerly.memory.update import supersession
from ledgerly.memory.write import gate, links
from ledgerly.memory.write.timing import timed
from ledgerly.memory.write.writer import Writer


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
        found = [found[0].replace(quote=text, value=text) if found else Claim(quote=text, value=text)]
    written = [add_fact(writer, observation, claim, None, text if len(found) == 1 else None) for claim in found]
    return writer.snapshot[next((fact for fact in written if not fact.data.get("denies")), written[0]).id]


def add_fact(
    writer: Writer, observation: Observation, claim: Claim, episode: Memory | None = None, text: str | None = None
) -> Memory:
    """Find a claim's timeline and store it there. Returns the memory that holds it."""
    claim, field = timed(claim, observation, writer.policy.writing), writer.policy.profile.get(claim.key or "")
    if field and field.adds_up and not _is_history(claim, observation):
        held = next((f.value for f in writer.snapshot.timeline(claim.key or "") if f.status == "current"), None)
        value = field.combined(held or "", claim)
        claim = claim.replace(value=value or held or claim.value, denies=not value)
    if claim.until and not _is_history(claim, observation):
        # A temporary fact has a timeline of its own, so it replaces no standing one.
        key = f"until:{claim.until:%Y-%m-%d}:{' '.join(terms(claim.quote))}"
    else:
        key = claim.key if field and claim.key else open_facts.key_for(claim, observation.at, writer.snapshot)
    return store(writer, observation, claim, key, episode, text)


def store(
    writer: Writer,
    observation: Observation,
    claim: Claim,
    key: str,
    episode: Memory | None = None,
    text: str | None = None,
) -> Memory:
    """Store a claim on the timeline of `key`."""
    rules, field = writer.policy.writing, writer.policy.profile.get(claim.key or "")
    standing, history = writer.policy.profile.get(key), _is_history(claim, observation)
    kind: Kind = "procedural" if field and field.wish else "semantic" if episode or standing else observation.kind
    # An answer such as "12 Mill Lane" is itself the quote, though the claim was read with its question.
    quote = claim.quote if claim.quote in observation.text else observation.text
    if standing:
        text = text or f"{standing.label}: {'no longer ' * claim.denies}{claim.value}"
    text = text or (quote if claim.key else claim.value)
    importance = rules.profile_importance if standing else claim.importance
    mention = Mention(at=observation.at, episode_id=episode and episode.id, quote=quote, since=claim.since)
    fact = writer.new(
        observation.replace(text=text, kind=kind, importance=importance),
        key=key,
        value=claim.value,
        confidence=gate.confidence(claim, observation, rules),
        valid_from=mention.start,
        expires_at=None if history else claim.until,
        derived_from=[episode.id] if episode else [],
        mentions=[mention],
    )
    data = Details(own_tags=fact.tags)
    if claim.denies and standing:
        data["denies"] = True
    if not standing and (attribute := open_facts.attribute_of(claim, key, writer.snapshot)):
        data["attribute"] = attribute
    if mention.start > max(writer.now, observation.at):
        data["ahead"] = True
    if history:
        data["history"] = True
        stored = writer.snapshot.put(fact.replace(data=data, status="superseded", valid_to=claim.until))
    else:
        stored = supersession.record(writer.snapshot, fact.replace(data=data))
    if stored.id == fact.id and not episode:
        links.connect(writer, stored, observation.about)
    writer.stated.append(stored.id)
    return writer.snapshot[stored.id]


def _is_history(claim: Claim, observation: Observation) -> bool:
    return claim.until is not None and claim.until <= observation.at


def _claims(writer: Writer, observation: Observation) -> list[Claim]:
    if observation.claims is not None:
        return observation.claims
    known = [fact for fact in writer.snapshot.facts() if fact.status == "current"]
    return writer.reader.extract(observation.reading or observation.text, known, observation.at)
