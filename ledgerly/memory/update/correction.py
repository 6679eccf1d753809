"""An operator's three ways to put a fact right. Each stays on the fact's timeline, and records who did it and when."""

import re
from datetime import datetime, timedelta

from ledgerly.errors import InvalidInputError
from ledgerly.memory.kinds import semantic
from ledgerly.memory.model import Details, Edit, Memory
from ledgerly.memory.observe import Claim, Observation, cleaned
from ledgerly.memory.update import forgetting, supersession
from ledgerly.memory.write import gate, pipeline
from ledgerly.memory.write.timing import timed
from ledgerly.memory.write.writer import Writer

_LEAD_IN = re.compile(r"^(?:[\w ]{0,30}\b(?:is|be)(?: now)?|[Ii]t['’]s) |(?<=\w\w\w)(?<!Ltd)(?<!Inc)\.$")
"""What surrounds the value in "It should be Dana."."""
_REFUSED = "The write gate refuses that text, so nothing has changed. Word it as a statement."


def correct(writer: Writer, wrong: Memory, text: str, by: str | None) -> Memory:
    """It was never true. A wrong fact stays in the history as retracted; a wrong episode is forgotten."""
    if not _stands(wrong) or (wrong.source == "inferred" and not wrong.mentions):
        raise InvalidInputError(
            f"{wrong.id} is not a customer's current fact or episode, so it cannot be corrected. It can be forgotten."
        )
    if wrong.mentions:
        supersession.retract(writer.snapshot, [wrong])
        right = _restate(writer, wrong, text, wrong.valid_from)
    else:
        forgetting.forget(writer.snapshot, wrong.id)
        written = pipeline.write(writer, _as_said(writer, wrong, text, wrong.valid_from))
        if written is None or not writer.snapshot[written.id].still_true(None):
            raise InvalidInputError(_REFUSED)
        right = written
    return _record_edit(writer, right, "corrected", by, {"corrects": wrong.id})


def change(writer: Writer, old: Memory, text: str, at: datetime | None, by: str | None) -> Memory:
    """It was true, and is different from `at` on."""
    if not (_stands(old) and old.mentions):
        raise InvalidInputError(f"{old.id} is not a customer's current fact, so it cannot change. Try `correct`.")
    if at and at < old.valid_from and not (old.status == "scheduled" and at >= writer.now):
        raise InvalidInputError(
            f"at: the fact holds only since {old.valid_from:%Y-%m-%d %H:%M}, so it cannot change before then."
            " If it was never true, use `correct`."
        )
    at = (
        at or timed(Claim(quote=text, value=text), _as_said(writer, old, text, writer.now), writer.policy.writing).since
    )
    new = _restate(writer, old, text, at or max(writer.now, old.valid_from))
    return _record_edit(writer, new, "changed", by, {})


def accept(writer: Writer, claim: Memory, by: str | None) -> Memory:
    """An outranked claim takes over. It stays the customer's word, so they can change it again themselves."""
    if claim.status != "outranked":
        raise InvalidInputError(f"{claim.id} is {claim.status}, and only an outranked claim can be accepted.")
    snapshot, key = writer.snapshot, claim.key or ""
    timeline = snapshot.timeline(key)
    stood = [fact for fact in timeline if fact.status != "outranked" and not fact.data.get("ahead")]
    latest = max((fact.mentions[-1].start for fact in stood), default=claim.valid_from)
    if latest > claim.valid_from or any(fact in stood for fact in timeline[timeline.index(claim) :]):
        # Something else has been put on file since, and that did hold until now.
        since = max(writer.now, latest + timedelta.resolution)
        mentions = [mention.replace(since=since) for mention in claim.mentions]
        claim = claim.replace(valid_from=since, mentions=mentions)
    snapshot.put(claim.replace(confidence=1, source="operator" if claim.source == "inferred" else claim.source))
    _record_edit(writer, claim, "accepted", by, {"accepted_at": writer.now.isoformat()})
    supersession.resolve_timeline(snapshot, key)
    return snapshot[claim.id]


def _stands(memory: Memory) -> bool:
    return memory.customer_id is not None and memory.status in ("current", "scheduled")


def _as_said(writer: Writer, about: Memory, text: str, at: datetime) -> Observation:
    place = {"kind": about.kind, "speaker": about.speaker, "ticket_id": about.ticket_id}
    return cleaned(Observation(text=text, source="operator", at=at, **place), writer.screen)


def _restate(writer: Writer, fact: Memory, text: str, since: datetime) -> Memory:
    """Put an operator's version on the fact's own timeline, however it is worded."""
    said = _as_said(writer, fact, text, max(writer.now, fact.mentions[-1].at))
    key = fact.key or ""
    if key in writer.policy.profile:
        claim = _value_for(key, said.text, writer)
    elif gate.refuse_observation(said, writer.policy.writing):
        raise InvalidInputError(_REFUSED)
    else:
        claim = Claim(quote=said.text, value=said.text, until=fact.expires_at)
    return semantic.store(writer, said.replace(ticket_id=None), claim.replace(since=since), key)


def _record_edit(writer: Writer, memory: Memory, what: str, by: str | None, more: Details) -> Memory:
    data = writer.snapshot[memory.id].data
    edits = [*data.get("edits", []), Edit(what=what, by=by, at=writer.now.isoformat())]
    return writer.snapshot.update(memory.id, data=data | more | {"edits": edits})


def _value_for(key: str, text: str, writer: Writer) -> Claim:
    """The claim in an operator's text, which may be the bare value, the value after its label, or a sentence."""
    field = writer.policy.profile[key]
    claims = writer.reader.extract(pipeline.in_the_first_person(text) or text, [], writer.now)
    read = [claim.value for claim in claims if claim.key == key and not claim.denies]
    value = read[0] if read else _LEAD_IN.sub("", text.removeprefix(f"{field.label}:")).strip()
    if field.shape and not field.shape.fullmatch(value):
        raise InvalidInputError(f"{value[:60]!r} is not a valid {field.label.lower()}, so nothing has changed.")
    if field.choices:
        if (choice := field.choice(value)) is None:
            raise InvalidInputError(f"The {field.label.lower()} is one of {', '.join(field.choices)}.")
        value = choice
    return Claim(quote=text, key=key, value=value)
