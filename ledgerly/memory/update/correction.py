"""An operator puts a memory right."""

from ledgerly.errors import InvalidInputError
from ledgerly.memory.kinds import semantic
from ledgerly.memory.model import Memory
from ledgerly.memory.observe import Claim, Observation, cleaned
from ledgerly.memory.update import forgetting, supersession
from ledgerly.memory.write import pipeline
from ledgerly.memory.write.writer import Writer


def correct(writer: Writer, wrong: Memory, text: str) -> Memory:
    """Replace a memory, at its date. A wrong fact stays in the history as retracted; a wrong episode is forgotten."""
    if wrong.status != "current" or not wrong.customer_id or (wrong.source == "inferred" and not wrong.mentions):
        raise InvalidInputError(
            f"{wrong.id} is not a customer's current fact or episode, so it cannot be corrected. It can be forgotten."
        )
    at = wrong.mentions[-1].at if wrong.mentions else wrong.valid_from
    place = {"kind": wrong.kind, "speaker": wrong.speaker, "ticket_id": wrong.ticket_id}
    said = cleaned(Observation(text=text, source="operator", at=at, **place), writer.screen)
    if wrong.mentions:
        supersession.retract(writer.snapshot, [wrong])
    else:
        forgetting.forget(writer.snapshot, wrong.id)
    right: Memory | None
    if wrong.key and wrong.key in writer.policy.profile:
        right = semantic.add_fact(writer, said, _value_for(wrong.key, said.text, writer))
    else:
        right = pipeline.write(writer, said)
    if right is None or not writer.snapshot[right.id].still_true(None):
        raise InvalidInputError("The write gate refuses that text, so nothing has changed. Word it as a statement.")
    return writer.snapshot.update(right.id, data=right.data | {"corrects": wrong.id})


def _value_for(key: str, text: str, writer: Writer) -> Claim:
    """The claim in an operator's text, which may be the bare value, the value after its label, or a sentence."""
    field = writer.policy.profile[key]
    read = [claim.value for claim in writer.reader.extract(text, []) if claim.key == key and not claim.denies]
    value = read[0] if read else text.removeprefix(f"{field.label}:").strip()
    if field.choices:
        if (choice := field.choice(value)) is None:
            raise InvalidInputError(f"The {field.label.lower()} is one of {', '.join(field.choices)}.")
        value = choice
    return Claim(quote=text, key=key, value=value)
