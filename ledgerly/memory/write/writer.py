"""From an observation to memories: the gate, the episode, the facts in it, and their links."""

import re
from dataclasses import dataclass
from datetime import datetime

from ledgerly.guards import screening
from ledgerly.language.dates import period_in
from ledgerly.language.mood import is_pleasantry
from ledgerly.language.terms import fold, terms
from ledgerly.memory.model import (
    GAP,
    PROFILE,
    WISHES,
    Claim,
    Job,
    Kind,
    Memory,
    Mention,
    Observation,
    Outdated,
    Quarantined,
    Refusal,
    new_id,
    restyle,
)
from ledgerly.memory.policy import MemoryPolicy
from ledgerly.memory.store.snapshot import Snapshot
from ledgerly.memory.update import forgetting, retraction, supersession
from ledgerly.memory.write import gate, links
from ledgerly.reasoning.builtin.extraction import Extractor
from ledgerly.values import digest

_SPEAKS_FOR_THE_CUSTOMER = ("customer", "operator", "record")
"""Facts are read only from these. What the agent said or recalled is never extracted again."""


@dataclass(frozen=True)
class Writer:
    snapshot: Snapshot
    policy: MemoryPolicy
    extract: Extractor
    now: datetime

    def run(self, job: Job) -> None:
        for memory_id in self.snapshot.memories.keys() & job.helped:
            self.snapshot.put(forgetting.reinforced(self.snapshot[memory_id], job.at, self.policy.forgetting))
        for observation in job.observations:
            self.write(observation)
        self.snapshot.links.update(job.links)

    def write(self, observation: Observation, *, reviewed: bool = False) -> Memory | None:
        """The memory that holds the observation, or None where the gate refused or quarantined it."""
        observation = screening.cleaned(observation, self.policy.screening)
        trusted = reviewed or observation.source in ("operator", "record")
        if not trusted and (reason := screening.suspicion(observation.text, self.policy.screening)):
            self.quarantine(observation, reason)
            return None
        if observation.source in ("operator", "record") and not observation.reading:
            observation = observation.replace(reading=_in_the_first_person(observation.text))
        if GAP in observation.text and is_pleasantry(observation.text):
            self._refuse(observation, "", "health detail")
            return None
        if observation.source in _SPEAKS_FOR_THE_CUSTOMER and (taken := retraction.takes_back(observation.text)):
            retraction.apply(self.snapshot, observation, taken.what, self.policy.writing)
            if is_pleasantry(taken.rest):
                self._refuse(observation, "", "retraction")
                return None
            observation = observation.replace(text=taken.rest, reading=None)
        if observation.kind == "episodic" and (repeat := self._repeat_of(observation)):
            return repeat
        if reason := gate.refuse_observation(observation):
            self._refuse(observation, observation.text, reason)
            return None

        if observation.kind == "episodic":
            return self._episode(observation)
        if observation.kind == "reflective" or self.snapshot.customer_id is None:
            return self._repeat_of(observation) or self._add(self.new(observation))
        return self._stated_fact(observation)

    def quarantine(self, observation: Observation, reason: str) -> None:
        owner = self.snapshot.customer_id or ""
        id = f"held_{digest(owner, _spelling(observation.text))}"
        self.snapshot.quarantined.append(Quarantined(id=id, customer_id=owner, reason=reason, observation=observation))

    def new(self, observation: Observation, **fields: object) -> Memory:
        """A memory of the observation as it stands, not yet on the snapshot."""
        rules = self.policy.writing
        topics = gate.topics(observation.text, rules)
        by_rule = max([rules.importance[observation.kind], *(rules.topics[t].importance for t in topics)])
        event = period_in(observation.text, observation.at)
        data = observation.model_dump(mode="json", include={"topic", "circumstances", "decision"}, exclude_none=True)
        return Memory(
            id=new_id(),
            kind=observation.kind,
            customer_id=self.snapshot.customer_id,
            text=observation.text,
            source=observation.source,
            confidence=rules.guess_confidence if observation.source == "inferred" else 1,
            importance=max(by_rule, observation.importance or 0),
            speaker=observation.speaker,
            ticket_id=observation.ticket_id,
            tags=topics,
            data=data | {"own_tags": topics},
            recorded_at=self.now,
            valid_from=observation.at,
            event_at=event and event.start,
            last_used_at=observation.at,
            half_life_days=self.policy.forgetting.half_life_days[observation.kind],
        ).replace(**fields)

    def _episode(self, observation: Observation) -> Memory:
        episode = self.snapshot.put(self.new(observation))
        self._facts_in(observation, episode)
        links.connect(self.snapshot, episode, observation.about, self.policy)
        return self.snapshot[episode.id]

    def _facts_in(self, observation: Observation, episode: Memory) -> None:
        if observation.source in _SPEAKS_FOR_THE_CUSTOMER and self.snapshot.customer_id:
            text = observation.reading or observation.text
            for claim in self._claims(observation):
                if reason := gate.refuse_claim(claim, text):
                    self._refuse(observation, claim.quote, reason)
                else:
                    self.fact(observation, claim, episode)

    def _stated_fact(self, observation: Observation) -> Memory | None:
        """The caller says that this is a fact. If it holds just one, it is kept in the caller's words."""
        text = observation.text
        found = [c for c in self._claims(observation) if not gate.refuse_claim(c, observation.reading or text)]
        if len(found) < 2 and not any(claim.key for claim in found):
            found = [Claim(quote=text, value=text, replaces=found[0].replaces if found else None)]
        written = [self.fact(observation, claim, None, text if len(found) == 1 else None) for claim in found]
        return self.snapshot[next((fact for fact in written if not fact.data.get("denies")), written[0]).id]

    def _claims(self, observation: Observation) -> list[Claim]:
        known = [memory for memory in self.snapshot if memory.mentions and memory.status == "current"]
        return self.extract(observation.reading or observation.text, known)

    def fact(
        self, observation: Observation, claim: Claim, episode: Memory | None = None, text: str | None = None
    ) -> Memory:
        rules = self.policy.writing
        if claim.key == "reply_style":
            claim = self._restyled(claim)
        expires_at = gate.expiry(claim, observation, rules)
        standing = claim.key in PROFILE and not expires_at
        kind: Kind = "procedural" if claim.key in WISHES else "semantic" if episode or standing else observation.kind
        # An answer such as "12 Mill Lane" is itself the quote, though the claim was read with its question.
        quote = claim.quote if claim.quote in observation.text else observation.text
        if standing:
            text = text or f"{PROFILE[claim.key or '']}: {'no longer ' * claim.denies}{claim.value}"
        text = text or (quote if claim.key else claim.value)
        importance = rules.profile_importance if standing else claim.importance
        fact = self.new(
            observation.replace(text=text, kind=kind, importance=importance),
            key=claim.key if standing else self._open_key(claim, expires_at),
            value=claim.value,
            confidence=gate.confidence(claim, observation, rules),
            expires_at=expires_at,
            derived_from=[episode.id] if episode else [],
            mentions=[Mention(at=observation.at, episode_id=episode and episode.id, quote=quote)],
        )
        data = {"own_tags": fact.tags, "denies": True} if claim.denies and standing else {"own_tags": fact.tags}
        stored = supersession.record(self.snapshot, fact.replace(data=data))
        if stored.id == fact.id and not episode:
            links.connect(self.snapshot, stored, observation.about, self.policy)
        return self.snapshot[stored.id]

    def _restyled(self, claim: Claim) -> Claim:
        """Styles add up: asking for bullets does not undo asking for brevity."""
        current = next((fact.value for fact in self.snapshot.timeline("reply_style") if fact.status == "current"), "")
        style = restyle(current or "", claim)
        return claim.replace(value=style or current or claim.value, denies=not style)

    def _open_key(self, claim: Claim, expires_at: datetime | None) -> str:
        """A temporary fact has a timeline of its own, so it never replaces a standing one."""
        if expires_at:
            return f"until:{expires_at:%Y-%m-%d}:{' '.join(terms(claim.quote))}"
        replaced = self.snapshot.memories.get(claim.replaces or "")
        if replaced and replaced.key and replaced.key.startswith("about:"):
            return replaced.key
        return supersession.key_for(claim.value, self.snapshot)

    def _add(self, memory: Memory) -> Memory:
        links.connect(self.snapshot, self.snapshot.put(memory), [], self.policy)
        return self.snapshot[memory.id]

    def _repeat_of(self, observation: Observation) -> Memory | None:
        """The same words from the same speaker on the same ticket. On another ticket they are a new event."""
        alike = [
            memory
            for memory in self.snapshot.memories.values()
            if memory.ticket_id == observation.ticket_id
            and abs(len(memory.text) - len(observation.text)) < 16
            and (memory.kind, memory.speaker, memory.source)
            == (observation.kind, observation.speaker, observation.source)
            and memory.status == "current"
            and _spelling(memory.text) == _spelling(observation.text)
        ]
        event = period_in(observation.text, observation.at) if alike else None
        same = [
            m for m in alike if m.event_at == (event and event.start) and not _contradicted(m.outdated, observation.at)
        ]
        if not same:
            return None
        if observation.at != same[0].valid_from and any(same[0].id in m.derived_from for m in self.snapshot):
            self._facts_in(observation, same[0])
        return self.snapshot.update(same[0].id, last_used_at=max(same[0].last_used_at, observation.at))

    def _refuse(self, observation: Observation, text: str, reason: str) -> None:
        refusal = Refusal(text=text[:200], reason=reason, ticket_id=observation.ticket_id, at=observation.at)
        self.snapshot.refusals.append(refusal)


def _in_the_first_person(text: str) -> str | None:
    """An operator writes "their VAT number" where the customer would write "our"."""
    return changed if (changed := re.sub(r"(?i)\b(?:their|the customer['’]s)\b", "our", text)) != text else None


def _spelling(text: str) -> list[str]:
    return re.findall(r"[\w$€£¥%]+", fold(text))


def _contradicted(outdated: list[Outdated], at: datetime) -> bool:
    """Saying a thing again after it stopped being true is news."""
    return any(old.since is None or old.since <= at for old in outdated)
