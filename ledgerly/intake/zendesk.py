"""A Zendesk ticket, from the account's JSON export or from the API.

The export embeds its people in each ticket, and the API lists them beside the tickets. Words are the customer's
only when their author is the requester or another end user.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any, NamedTuple

from pydantic import Field

from ledgerly.errors import InvalidInputError
from ledgerly.intake import chats
from ledgerly.intake.bodies import is_automatic
from ledgerly.intake.markup import without_markup
from ledgerly.intake.messages import Contact, Dropped, Entry, Exported, Fault, LeftOut, Said, Timestamp
from ledgerly.values import Json, checked, digest

SCRUBBED = "SCRUBBED"
"""What Zendesk leaves of each text of a ticket that was deleted for good."""
_STAFF = ("agent", "admin")


class User(Exported):
    id: str | None = None
    external_id: str | None = None
    name: str | None = None
    email: str | None = None
    role: str | None = None


class Comment(Exported):
    id: str | None = None
    author_id: str | None = None
    author: User | None = None
    public: bool | None = None
    html_body: str | None = None
    plain_body: str | None = None
    body: str | None = None
    created_at: Timestamp | None = None
    via: Json | None = None


class Ticket(Exported):
    id: str
    status: str | None = None
    subject: str | None = None
    description: str | None = None
    created_at: Timestamp | None = None
    is_public: bool = True
    requester_id: str | None = None
    requester: User | None = None
    submitter_id: str | None = None
    submitter: User | None = None
    collaborators: list[User] | None = Field(None, alias="collaborator")
    comments: list[Comment] | None = None
    via: Json | None = None


class Person(NamedTuple):
    contact: Contact
    role: str | None = None
    name: str | None = None


People = Mapping[str | None, Person]


def is_zendesk(record: Json) -> bool:
    if isinstance(record.get("comments"), list) and "text" not in record:
        return True
    named = isinstance(record.get("requester"), dict) or "requester_id" in record or "via" in record
    return named and "description" in record


def people(users: Iterable[Any]) -> dict[str | None, Person]:
    """Users by id, with few fields, since there may be as many as tickets. One that cannot be read is skipped."""
    found = {}
    for given in users:
        try:
            user = User.model_validate(given)
        except ValueError:
            continue
        found[user.id] = Person(Contact(user.external_id, user.email), user.role, user.name)
    return found


def read_ticket(record: Json, where: str, listed: Callable[[], People]) -> Iterator[Entry]:
    is_a_page = "id" not in record and isinstance(record.get("comments"), list)
    ticket = _ticket_of_page(record, where, listed()) if is_a_page else checked(Ticket, record, where)
    where = where if is_a_page else f"{where}, ticket {ticket.id}"
    if ticket.status == "deleted" or ticket.description == SCRUBBED:
        yield Dropped(where, LeftOut.DELETED_MESSAGES)
        return
    comments = ticket.comments or []
    embedded = [ticket.submitter, *(ticket.collaborators or []), *(c.author for c in comments), ticket.requester]
    known = people(user for user in embedded if user and user.id)
    requester_id = ticket.requester_id or (ticket.requester and ticket.requester.id)
    submitter_id = ticket.submitter_id or (ticket.submitter and ticket.submitter.id) or requester_id

    def person(id: str | None, user: User | None, via: Json | None) -> Person:
        found = people([user])[user.id] if user else known.get(id) or listed().get(id) or Person(Contact())
        email = found.contact.email or _text_at(via, "source", "from", "address")
        return found._replace(contact=Contact(found.contact.id, email))

    requester = person(requester_id or None, ticket.requester, ticket.via if submitter_id == requester_id else None)
    if _lacks_first_comment(ticket):
        public = ticket.is_public and submitter_id == requester_id  # what staff open a ticket with may be a note
        comments = [Comment(body=ticket.description, public=public, created_at=ticket.created_at), *comments]

    for number, comment in enumerate(comments):
        author_id = comment.author_id or (comment.author and comment.author.id) or (None if number else submitter_id)
        if comment.author and not comment.author.id:
            author = person(None, comment.author, None)
            is_requester = bool(author.contact.email) and author.contact.email == requester.contact.email
        else:
            is_requester = author_id == requester_id and bool(author_id or not number)
            author = person(author_id or None, None, comment.via)
        if is_requester and any(requester.contact):
            author = requester
        by_customer = author.role == "end-user" or (is_requester and author.role not in _STAFF)

        place = f"{where}, comment {number + 1}"
        if comment.public is False or (comment.public is None and not by_customer):
            yield Dropped(place, LeftOut.PRIVATE_NOTES)
        elif is_automatic(None if number else ticket.subject):
            yield Dropped(place, LeftOut.AUTOMATIC_REPLIES)
        else:
            said = Said(
                place,
                "customer" if by_customer else "agent",
                author.contact if by_customer else requester.contact,
                comment.html_body or comment.plain_body or comment.body or "",
                is_html=bool(comment.html_body),
                ticket_id=ticket.id,
                at=comment.created_at or ticket.created_at,
                # The first is named by its place, as an export without comments has it only as the description.
                id=digest("zendesk", ticket.id, number and (comment.id or number)),
                subject=None if number or chats.visitor_in_title(ticket.subject) else ticket.subject,
                is_reply=bool(number),
            )
            yield from _chat_in(comment, said, ticket, requester) or [said]


def _ticket_of_page(page: Json, where: str, users: People) -> Ticket:
    """A page of comments names neither its ticket nor the requester. The first end user who writes stands for them."""
    ticket = checked(Ticket, {"id": "", "comments": page["comments"]}, where)
    comments = ticket.comments or []
    authors = [comment.author_id for comment in comments]
    if users.keys().isdisjoint(authors):
        raise InvalidInputError(
            "it is a page of Zendesk comments, and names none of their authors. From Zendesk's API, add include=users"
        )
    end_users = (id for id in (*authors, *users) if id in users and users[id].role not in _STAFF)
    made_up = f"zendesk_{comments[0].id or digest(page['comments'][0])}"
    return ticket.model_copy(update={"id": made_up, "requester_id": next(end_users, None)})


def _chat_in(comment: Comment, said: Said, ticket: Ticket, requester: Person) -> list[Entry]:
    """What the comment holds if it belongs to a chat: its made-up title, or each side's words. Otherwise nothing."""
    text = comment.plain_body or comment.body or without_markup(comment.html_body or "")
    if chats.visitor_in_title(text):
        return [Dropped(said.where, LeftOut.CHAT_TITLES)]
    if not chats.is_transcript(text, _text_at(comment.via or ticket.via, "channel") or ""):
        return []
    names = [requester.name, chats.visitor_in_title(ticket.subject), chats.visitor_in_title(ticket.description)]
    if not (sides := chats.sides_of(text, names)):
        cause = "it is a chat transcript, and no speaker has the requester's name. Give their lines as a plain ticket"
        return [Fault(said.where, cause)]
    chat = replace(said, contact=requester.contact, is_html=False, subject=None)
    # The side of the comment's author keeps the comment's id.
    return [
        replace(chat, where=f"{said.where}, the {by}'s side", by=by, text=text, id=said.id + by * (by != said.by))
        for by, text in sides.items()
        if text
    ]


def _lacks_first_comment(ticket: Ticket) -> bool:
    """The description is a copy of the first comment, so it is read only where that one is missing."""
    if not ticket.comments:
        return True
    first, opening = ticket.comments[0], "".join((ticket.description or "").split())[:40]
    if any(opening in "".join((body or "").split()) for body in (first.body, first.plain_body, first.html_body)):
        return False
    return bool(first.created_at and ticket.created_at and first.created_at - ticket.created_at > timedelta(minutes=1))


def _text_at(value: Any, *path: str) -> str | None:
    for step in path:
        value = value.get(step) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None
