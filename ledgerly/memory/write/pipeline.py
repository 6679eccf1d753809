"""From an observation to memories: screen it, apply what it takes back, ask the gate, and store it by its kind."""

import re
from typing import NamedTuple

from ledgerly.language.mood import is_pleasantry
from ledgerly.language.terms import spelling
from ledgerly.memory.kinds import episodic, semantic
from ledgerly.memory.model import GAP, SPEAKS_FOR_THE_CUSTOMER, Memory
from ledgerly.memory.observe import Job, Observation, Quarantined, Retraction, Sifted, cleaned, only_from
from ledgerly.memory.update import forgetting, retraction
from ledgerly.memory.write import gate, links
from ledgerly.memory.write.writer import Writer
from ledgerly.values import digest


class Effect(NamedTuple):
    """What an observation does to a customer's facts."""

    stated: list[Memory]
    """The facts that hold its claims, each with the status that it ends up with."""
    retracted: list[Memory]


def run(writer: Writer, job: Job) -> None:
    """Apply a queued job: reinforce the memories that helped, write its observations, and add its links."""
    snapshot = writer.snapshot
    for memory_id in snapshot.memories.keys() & job.helped:
        snapshot.put(forgetting.reinforced(snapshot[memory_id], job.at, writer.policy.forgetting))
    for observation in job.observations:
        write(writer, observation)
    snapshot.links.update(job.links)


def write(writer: Writer, observation: Observation, *, reviewed: bool = False) -> Memory | None:
    """The memory that holds the observation, or None where the gate refused or quarantined all of it."""
    observation = cleaned(observation, writer.screen)
    if observation.unverified:
        observation = observation.replace(claims=[], retracts=None, speaker="unverified sender")
    trusted = reviewed or observation.source in ("operator", "record")
    if not trusted and (sifted := writer.screen.sift(observation.text)).suspect:
        observation = _quarantine_suspect(writer, observation, sifted)
        if is_pleasantry(observation.text):
            return None
    if observation.source in ("operator", "record") and not observation.reading:
        observation = observation.replace(reading=in_the_first_person(observation.text))
    if GAP in observation.text and is_pleasantry(observation.text):
        writer.refuse(observation, "", "health detail")
        return None
    if (taken := _retraction_in(writer, observation)) and retraction.apply(writer.snapshot, observation, taken):
        if is_pleasantry(taken.rest):
            writer.refuse(observation, "", "retraction")
            return None
        observation = observation.replace(text=taken.rest, reading=None)
    if observation.kind == "episodic" and (repeat := episodic.repeated(writer, observation)):
        return repeat
    if reason := gate.refuse_observation(observation, writer.policy.writing):
        writer.refuse(observation, observation.text, reason)
        return None

    if observation.kind == "episodic":
        return episodic.add_episode(writer, observation)
    if observation.kind == "reflective" or writer.snapshot.customer_id is None:
        return episodic.repeated(writer, observation) or _add_as_it_is(writer, observation)
    return semantic.add_stated_fact(writer, observation)


def effect_of(writer: Writer, observation: Observation, *, reviewed: bool) -> Effect:
    """Write the observation, and report what became of the facts."""
    before = {fact.id for fact in writer.snapshot.facts() if fact.status != "retracted"}
    write(writer, observation, reviewed=reviewed)
    return Effect(
        stated=[writer.snapshot[id] for id in dict.fromkeys(writer.stated)],
        retracted=[fact for fact in writer.snapshot.facts() if fact.id in before and fact.status == "retracted"],
    )


def quarantine(writer: Writer, observation: Observation, reason: str) -> None:
    owner = writer.snapshot.customer_id or ""
    id = f"held_{digest(owner, spelling(observation.text))}"
    writer.snapshot.quarantined.append(Quarantined(id=id, customer_id=owner, reason=reason, observation=observation))


def _quarantine_suspect(writer: Writer, observation: Observation, sifted: Sifted) -> Observation:
    """Quarantine each suspect sentence, to be read if it is released. Returns the rest of the observation."""
    place = observation.model_dump(include={"at", "kind", "source", "speaker", "ticket_id", "unverified"})
    for sentence, reason in sifted.suspect.items():
        quarantine(writer, Observation(text=sentence, **place), reason)
    taken = observation.retracts if observation.retracts and observation.retracts.what in sifted.kept else None
    return observation.replace(
        text=sifted.kept,
        reading=None,
        claims=only_from(sifted.kept, observation.claims),
        retracts=taken and taken.replace(rest=writer.screen.sift(taken.rest).kept),
    )


def _retraction_in(writer: Writer, observation: Observation) -> Retraction | None:
    if observation.source not in SPEAKS_FOR_THE_CUSTOMER:
        return None
    return writer.reader.retraction_in(observation.text) if observation.claims is None else observation.retracts


def _add_as_it_is(writer: Writer, observation: Observation) -> Memory:
    memory = writer.snapshot.put(writer.new(observation))
    links.connect(writer, memory, [])
    return writer.snapshot[memory.id]


def in_the_first_person(text: str) -> str | None:
    """The text with "our" for an operator's "their", or None if that changes nothing."""
    return changed if (changed := re.sub(r"(?i)\b(?:their|the customer['’]s)\b", "our", text)) != text else None
