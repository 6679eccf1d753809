"""One edit of a customer's memory, with what every step of that edit needs."""

from dataclasses import dataclass, field
from datetime import datetime

from ledgerly.language.dates import period_in
from ledgerly.memory.model import Memory, new_id
from ledgerly.memory.observe import Observation, Reader, Refusal, Screen
from ledgerly.memory.policy import MemoryPolicy
from ledgerly.memory.store.snapshot import Snapshot
from ledgerly.memory.write import gate


@dataclass(frozen=True)
class Writer:
    snapshot: Snapshot
    reader: Reader
    screen: Screen
    now: datetime
    stated: list[str] = field(default_factory=list)
    """The ids of the facts that this edit has stored or repeated."""
    to_relate: list[str] = field(default_factory=list)
    """The ids of the new memories that `links.relate` will link to similar ones when the edit ends."""

    @property
    def policy(self) -> MemoryPolicy:
        return self.snapshot.policy

    def new(self, observation: Observation, **fields: object) -> Memory:
        """A memory of the observation as it stands, not yet stored."""
        rules = self.policy.writing
        topics = gate.topics(observation.text, rules)
        by_rule = max([rules.importance[observation.kind], *(rules.topics[t].importance for t in topics)])
        event = period_in(observation.text, observation.at)
        data = {
            "topic": observation.topic,
            "circumstances": observation.circumstances,
            "decision": observation.decision and observation.decision.to_json(),
            "own_tags": topics,
        }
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
            data={name: value for name, value in data.items() if value is not None},
            recorded_at=self.now,
            valid_from=observation.at,
            event_at=event and event.start,
            last_used_at=observation.at,
            half_life_days=self.policy.forgetting.half_life_days[observation.kind],
        ).replace(**fields)

    def refuse(self, observation: Observation, text: str, reason: str) -> None:
        refusal = Refusal(text=text[:200], reason=reason, ticket_id=observation.ticket_id, at=observation.at)
        self.snapshot.refusals.append(refusal)
