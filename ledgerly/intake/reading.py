"""A ticket file in any format, as one stream of clean messages with lasting ids. The content tells the format."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path

from ledgerly.billing.timestamps import AmbiguousDateError, DateOrder, order_shown_by, read_moment
from ledgerly.errors import InvalidInputError
from ledgerly.intake import intercom, plain, zendesk
from ledgerly.intake.bodies import earlier_subject, is_automatic, own_words, with_subject
from ledgerly.intake.documents import json_records, side_loaded_users
from ledgerly.intake.mail import read_mail
from ledgerly.intake.mailboxes import is_mail, is_mail_file
from ledgerly.intake.messages import Dropped, Entry, Fault, LeftOut, Said
from ledgerly.intake.tables import table_records
from ledgerly.lines import is_filler
from ledgerly.policy_files import open_text
from ledgerly.values import LONGEST_TEXT, Frozen, Id, Json, When, checked, digest

Records = Callable[[Path], Iterator[tuple[str, Json] | Fault]]


class _Place(Frozen):
    ticket_id: Id | None
    created_at: When | None


def read_tickets(
    path: Path,
    *,
    dates: DateOrder | None = None,
    staff: Sequence[str] = (),
    is_customer: Callable[[str], bool] = lambda email: False,
) -> Iterator[Entry]:
    """Raises if the file as a whole cannot be read. `staff` and `is_customer` tell the two sides of a mailbox apart."""
    records = None if path.is_dir() else _format(path)
    entries = _entries(path, records, dates) if records else read_mail(path, staff, is_customer)
    cleaned = (_cleaned(entry) if isinstance(entry, Said) else entry for entry in entries)
    return _with_subjects(_with_ids(cleaned))


def _format(path: Path) -> Records | None:
    """The reader of the file's records, or None for mail."""
    if path.exists() and not path.is_file():
        raise InvalidInputError(f"{path} is a pipe or a device, and cannot be read twice. Save it as a file first.")
    try:
        with open_text(path) as file:
            head = file.read(65536)
    except InvalidInputError:
        # Each part of a letter declares its own encoding, so the file as a whole need not have one.
        with_any_bytes = path.is_file() and is_mail_file(path)
        if with_any_bytes and path.stat().st_size:
            return None
        raise
    first = next((line.strip() for line in head.split("\n") if not is_filler(line)), "")
    if not (first or "," in head):
        raise InvalidInputError(f"{path.name} is empty. {plain.NEEDS}")
    if first.startswith("{") or (first.startswith("[") and first[1:].lstrip()[:1] in '{["]'):
        return json_records
    return None if is_mail(head) else table_records


def _entries(path: Path, records: Records, dates: DateOrder | None) -> Iterator[Entry]:
    @cache
    def users() -> dict[str | None, zendesk.Person]:
        return zendesk.people(side_loaded_users(path))

    @cache
    def order_in_file() -> DateOrder | None:
        rows = (item[1] for item in records(path) if not isinstance(item, Fault))
        return order_shown_by(plain.fields_of(row).get("created_at") for row in rows)

    def read_date(text: str) -> datetime:
        try:
            return read_moment(text, dates)
        except AmbiguousDateError:
            return read_moment(text, order_in_file())

    for item in records(path):
        if isinstance(item, Fault):
            yield item
            continue
        where, record = item
        try:
            if intercom.is_intercom(record):
                yield from intercom.read_conversation(record, where)
            elif zendesk.is_zendesk(record):
                yield from zendesk.read_ticket(record, where, users)
            else:
                yield plain.read_row(record, where, read_date)
        except InvalidInputError as error:
            yield Fault(where, str(error).removeprefix(f"{where}: "))


def _cleaned(said: Said) -> Entry:
    try:
        is_reply = said.is_reply or earlier_subject(said.subject) is not None
        text = own_words(said.text, is_html=said.is_html, is_reply=is_reply)
        if len(text) > LONGEST_TEXT:
            raise InvalidInputError(f"the message has {len(text):,} characters; the limit is {LONGEST_TEXT:,}")
        # What memory would refuse is reported here, where it costs one row and not a whole batch.
        checked(_Place, {"ticket_id": said.ticket_id, "created_at": said.at}, "it cannot be kept")
    except InvalidInputError as error:
        return Fault(said.where, str(error))
    if is_automatic(None, text):
        return Dropped(said.where, LeftOut.AUTOMATIC_REPLIES)
    if text == zendesk.SCRUBBED:
        return Dropped(said.where, LeftOut.DELETED_MESSAGES)
    return replace(said, text=text, is_html=False)


def _with_subjects(entries: Iterable[Entry]) -> Iterator[Entry]:
    """A ticket's subject is read once, though each of its rows or letters repeats it."""
    read: set[str] = set()
    for entry in entries:
        if isinstance(entry, Said) and entry.subject:
            key = digest(entry.ticket_id or entry.id, earlier_subject(entry.subject) or entry.subject)
            if entry.by == "customer" and key not in read:
                entry = replace(entry, text=with_subject(entry.subject, entry.text)[:LONGEST_TEXT])
            read.add(key)
        yield Dropped(entry.where, LeftOut.EMPTY_MESSAGES) if isinstance(entry, Said) and not entry.text else entry


def _with_ids(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Give an id to each message that has none, from what it says and not from where it stands.

    With no ticket and no date, the same words in another file are another message. A file is known by its first
    message, which stays the same when it is saved again or added to.
    """
    seen, file = Counter[str](), ""
    for entry in entries:
        if isinstance(entry, Said) and not entry.id:
            sender = (entry.contact.id or entry.contact.email or "").casefold()
            words = (entry.text or entry.subject or "").split()
            key = digest(sender, entry.by, entry.ticket_id, entry.at and entry.at.timestamp(), words)
            file = file or key
            key = key if entry.ticket_id or entry.at else digest(key, file)
            seen[key] += 1
            entry = replace(entry, id=f"row_{key}_{seen[key]}")
        yield entry
