"""An email (a "letter") as a message: who wrote it, on which thread, and whether a machine sent it.

Mail does not say who is staff. A letter is theirs if the operator says so, or if someone who is no customer
wrote it to someone who is. The exception is a letter that the operator's own group or contact form has passed on.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from email.errors import MessageError
from email.message import Message
from pathlib import Path

from ledgerly.intake import mime
from ledgerly.intake.bodies import is_automatic
from ledgerly.intake.mailboxes import LARGEST_LETTER, Letter, files_in, is_mail_file, letters_in
from ledgerly.intake.messages import Contact, Dropped, Entry, Fault, LeftOut, Said
from ledgerly.policy_files import DEEPEST
from ledgerly.values import digest

_BOUNCES_FROM = re.compile(r"(?i)(?:^|<)(?:mailer-daemon|postmaster)(?:@|>|$)")
_RESPONDERS_HEADER = re.compile(r"(?i)x-(?:\w+-)?(?:auto-?(?:reply|respond|responder)(?:-from)?|vacation\w*)")
"""Not X-Auto-Response-Suppress, which Exchange also puts on what people write."""


def read_mail(path: Path, staff: Sequence[str], is_customer: Callable[[str], bool]) -> Iterator[Entry]:
    threads: dict[str, str] = {}
    for letter in letters_in(path):
        try:
            yield _read(letter, threads, staff, is_customer)
        except RecursionError:
            yield Fault(letter.where, f"it is nested more than {DEEPEST} levels deep")
        except (ValueError, MessageError) as error:
            yield Fault(letter.where, str(error))
    for file in files_in(path):
        if not is_mail_file(file):
            yield Dropped(str(file.relative_to(path)), LeftOut.OTHER_FILES)


def _read(letter: Letter, threads: dict[str, str], staff: Sequence[str], is_customer: Callable[[str], bool]) -> Entry:
    if letter.end - letter.start > LARGEST_LETTER:
        raise ValueError(f"it is over the limit of {LARGEST_LETTER:,} bytes. Remove its attachments")
    raw = letter.read()
    mail = mime.parse(raw)
    own_id = next(iter(mime.message_ids(mail, "message-id")), "")
    earlier = mime.message_ids(mail, "references") + mime.message_ids(mail, "in-reply-to")
    thread = next((threads[id] for id in earlier if id in threads), earlier[0] if earlier else own_id or digest(raw))
    if own_id:
        threads[own_id] = thread

    senders, subject = mime.addresses(mail, "from"), mime.header(mail, "subject")
    if _is_a_bounce(mail):
        return Dropped(letter.where, LeftOut.BOUNCES)
    if _is_an_automatic_reply(mail) or is_automatic(subject):
        return Dropped(letter.where, LeftOut.AUTOMATIC_REPLIES)
    if len(senders) != 1:
        raise ValueError(f"its From header has {len(senders) or 'no'} addresses, and needs one")
    [sender] = senders
    addressee = next((to for to in mime.addresses(mail, "to") if not _among(staff, to) and is_customer(to)), None)
    # On a letter to a customer, Reply-To only says where their answer should go.
    relay_headers = ["x-original-from", "x-original-sender", *["reply-to"] * (not addressee)]
    named = (address for name in relay_headers for address in mime.addresses(mail, name))
    original = next((address for address in named if not _among(staff, address)), None)

    relayed_for = original if _among(staff, sender) else None
    by_staff = not relayed_for and (_among(staff, sender) or bool(addressee and not is_customer(sender)))
    if original and not (relayed_for or by_staff or is_customer(sender)) and is_customer(original):
        raise ValueError(
            f"no customer has the email {sender}, which says that it writes for {original}."
            f" If it is your own group or contact form, give --staff {sender}"
        )
    # Groups and forms mark all that they pass on as bulk, and some groups leave the customer in From.
    if _is_bulk(mail) and not (relayed_for or ("list-id" in mail and is_customer(sender))):
        return Dropped(letter.where, LeftOut.BULK_MAIL)
    if by_staff and not addressee:
        return Dropped(letter.where, LeftOut.STAFF_MESSAGES)

    customer = addressee if by_staff else relayed_for or sender
    return Said(
        letter.where,
        "agent" if by_staff else "customer",
        Contact(email=customer),
        mime.text_of(mail),
        # Two customers who answer one announcement share a thread, and must not share a ticket.
        ticket_id=f"mail_{digest(thread, customer)[:12]}",
        at=letter.sent_at,
        id=own_id and digest("mail", own_id),
        subject=subject,
        is_reply=bool(earlier),
        unverified=bool(relayed_for),
    )


def _is_a_bounce(mail: Message) -> bool:
    """Whether it is a bounce or a read receipt."""
    is_a_report = mail.get_content_type() == "multipart/report" or "x-failed-recipients" in mail
    return is_a_report or bool(_BOUNCES_FROM.search(mail.get("from", "")))


def _is_an_automatic_reply(mail: Message) -> bool:
    """RFC 3834 has `auto-replied` for an answer. Older responders have headers of their own."""
    return (
        mail.get("auto-submitted", "").lower().startswith("auto-replied")
        or "auto_reply" in (mail.get("precedence", "").lower(), mail.get("x-precedence", "").lower())
        or any(_RESPONDERS_HEADER.fullmatch(name) and value.lower() != "no" for name, value in mail.items())
        or mail.get("return-path") == "<>"
    )


def _is_bulk(mail: Message) -> bool:
    """Whether it is bulk mail. `Precedence: list` does not count: a support group puts it on everything."""
    generated = not mail.get("auto-submitted", "no").lower().startswith("no")
    return generated or mail.get("precedence", "").lower() in ("bulk", "junk")


def _among(staff: Sequence[str], address: str) -> bool:
    return any(name.lower().removeprefix("@") in (address, address.rpartition("@")[2]) for name in staff)
