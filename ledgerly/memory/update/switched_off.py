"""What an operator has switched off stays off, even if it is removed and later learned again.

It leaves a stub in shared memory. The stub holds only hashes, since an erasure may be why it was removed.
"""

from collections.abc import Iterable

from ledgerly.memory.model import Status
from ledgerly.memory.observe import Observation
from ledgerly.memory.write.writer import Writer
from ledgerly.values import digest


def leave_stub(writer: Writer, marks: Iterable[str]) -> None:
    """Record that a disabled entry was removed. A later entry that shares any of its `marks` starts disabled."""
    text = "Something that was switched off has been removed. If it is learned again, it starts switched off."
    observation = Observation(text=text, kind="reflective", source="operator", at=writer.now)
    data = {"switched_off": sorted(map(digest, marks))}
    writer.snapshot.put(writer.new(observation, status="superseded", valid_to=writer.now, tags=[], data=data))


def first_status(writer: Writer, marks: Iterable[str]) -> Status:
    """The status of something newly learned. It takes its stub's place, so that switching it on lasts too."""
    hashes = set(map(digest, marks))
    stubs = [memory.id for memory in writer.snapshot if hashes.intersection(memory.data.get("switched_off", ()))]
    for id in stubs:
        writer.snapshot.remove(id)
    return "disabled" if stubs else "current"
