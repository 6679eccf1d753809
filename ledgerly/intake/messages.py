"""What every format is read into. A fault is one more item in the stream, so that the rest can go on."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict

from ledgerly.billing.timestamps import read_moment

Timestamp = Annotated[datetime, BeforeValidator(lambda value: read_moment(value))]
Speaker = Literal["customer", "agent"]


class Contact(NamedTuple):
    """How a file names the customer."""

    id: str | None = None
    email: str | None = None


@dataclass(frozen=True)
class Said:
    """A message that the customer wrote or was sent. A private note is always `Dropped` instead."""

    where: str
    by: Speaker
    contact: Contact
    text: str
    is_html: bool = False
    ticket_id: str | None = None
    at: datetime | None = None
    id: str = ""
    """The same whenever this message is read. Where the format has none, `reading` makes one."""
    subject: str | None = None
    is_reply: bool = False
    """It goes on with a conversation, so it may quote that."""
    unverified: bool = False
    """Only a header that anyone can set names the customer."""


class Fault(NamedTuple):
    where: str
    cause: str

    def __str__(self) -> str:
        return f"{self.where}: {self.cause.rstrip('.')}."


class LeftOut(StrEnum):
    """Why something is left out. The name is for the counts, and the value for the line that lists it."""

    PRIVATE_NOTES = "it is a private note"
    STAFF_MESSAGES = "it is from staff"
    AUTOMATIC_REPLIES = "it is an automatic reply"
    BOUNCES = "it is a bounce or a read receipt"
    BULK_MAIL = "it is marked as bulk or automatic mail"
    EMPTY_MESSAGES = "it is empty, but for any quotes, signature and attachments"
    DELETED_MESSAGES = "the helpdesk has deleted or scrubbed it"
    CHAT_TITLES = "it is only the title of a chat, whose words are in the ticket's comments"
    MESSAGES_OF_ERASED_CUSTOMERS = "its customer has been erased since"
    OTHER_FILES = "only .eml and .mbox files are read from a folder. Name this one by itself"


class Dropped(NamedTuple):
    """Something left out on purpose. It is listed and counted, and its words go no further."""

    where: str
    why: LeftOut

    def __str__(self) -> str:
        return f"{self.where}: left out, as {self.why}."


Entry = Said | Fault | Dropped


class Exported(BaseModel):
    """The few fields that we read of a helpdesk's record."""

    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)
