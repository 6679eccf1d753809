"""An operator puts a memory right."""

from ledgerly.errors import InvalidInputError
from ledgerly.guards import screening
from ledgerly.memory.model import PROFILE, Claim, Memory, Observation
from ledgerly.memory.update import forgetting, supersession
from ledgerly.memory.write.writer import Writer


def correct(writer: Writer, wrong: Memory, text: str) -> Memory:
    """A wrong fact stays in the history as retracted, and a wrong episode is forgotten. The new one takes its date."""
    if wrong.status != "current" or not wrong.customer_id or (wrong.source == "inferred" and not wrong.mentions):
        raise InvalidInputError(
            f"{wrong.id} is not a customer's current fact or episode, so it cannot be corrected. It can be forgotten."
        )
    at = wrong.mentions[-1].at if wrong.mentions else wrong.valid_from
    place = {"kind": wrong.kind, "speaker": wrong.speaker, "ticket_id": wrong.ticket_id}
    said = screening.cleaned(Observation(text=text, source="operator", at=at, **place), writer.policy.screening)
    if wrong.mentions:
        supersession.retract(writer.snapshot, [wrong])
    else:
        forgetting.forget(writer.snapshot, wrong.id)
    right = writer.fact(said, _value_for(wrong.key, said.text, writer)) if wrong.key in PROFILE else writer.write(said)
    if right is None or not writer.snapshot[right.id].still_true(None):
        raise InvalidInputError("The write gate refuses that text, so nothing has changed. Word it as a statement.")
    return writer.snapshot.update(right.id, data=right.data | {"corrects": wrong.id})


def _value_for(key: str, text: str, writer: Writer) -> Claim:
    """The text may be the bare value, the value after its label, or a sentence."""
    read = [claim.value for claim in writer.extract(text, []) if claim.key == key and not claim.denies]
    value = read[0] if read else text.removeprefix(f"{PROFILE[key]}:").strip()
    if key == "contact_channel" and (value := value.lower()) not in ("email", "phone", "chat"):
        raise InvalidInputError("The contact channel is email, phone or chat.")
    return Claim(quote=text, key=key, value=value)
