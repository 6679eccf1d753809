"""A message as typed data. The reasoner reads the text once, and everything after that decides from these fields.

An interpretation only selects. It can point to one of the customer's records and never add one, and it can lower
an amount and never raise one.
"""

from decimal import Decimal
from typing import Literal, Self

from pydantic import Field

from ledgerly.language.dates import Period
from ledgerly.memory.observe import Claim, Retraction
from ledgerly.values import Frozen

Answer = Literal["yes", "no", "other"]
Aspect = Literal["price", "cause", "difference", "overview", "earlier", "greeting", "exception"]
"""What is asked about a matter: its price, why it happened, why a bill differs from the last, all that we hold, the
value before the last change, or an exception if the policy says no."""
Reason = Literal["unwanted", "part", "other"]
"""Why money is asked back: the purchase is not wanted, some of it is not, or something else, such as an outage."""


class RecordRef(Frozen):
    """How a message points to charges or invoices."""

    ids: list[str] = Field(default_factory=list)
    """Given as the id or the number of a record. If none is this customer's, they are told so."""
    possible_ids: list[str] = Field(default_factory=list)
    """Words that count only if a record has them as its id or number."""
    amounts: list[Decimal] = Field(default_factory=list)
    """In major units."""
    period: Period | None = None
    latest: bool = False
    renewal: bool = False
    """The annual renewal is meant."""

    @property
    def is_empty(self) -> bool:
        return self == RecordRef()


class Request(Frozen):
    """One of the things that a message asks for."""

    intent: str
    quote: str
    """The customer's words for it."""
    query: str = ""
    """What to search the help centre or memory for. If empty, the quote is used."""
    wants: Literal["action", "information"] = "action"
    """ "What would annual cost?" asks for no change."""
    aspect: Aspect | None = None
    about: RecordRef = Field(default_factory=RecordRef)
    plan: str | None = None
    quantity: int | None = None
    """The number of seats that is wanted in all."""
    more_seats: int | None = None
    """The same, as a change: -3 for "three fewer"."""
    seats_times: Decimal | None = None
    """The same, as a multiple: 2 for "double"."""
    currency: str | None = None
    """The code or the sign of the currency in which a price is wanted, or a sum is asked back."""
    starts: Period | None = None
    """The later time from which a change is wanted."""
    amount: Decimal | None = None
    """How much is asked back, in major units."""
    share: Decimal | None = None
    """The same, as a share of the charge: 0.5 for "half"."""
    reason: Reason | None = None
    fields: list[str] = Field(default_factory=list)
    """The keys of the profile that it asks about, or wants to change."""
    action: str | None = None
    """For a withdrawal, the name of the action that is taken back. None means whatever waits."""

    unreadable: bool = False
    """It is in a language that the reasoner cannot read."""
    unsure: bool = False
    """The intent is a guess. The reply tells what it found, and a person looks too."""

    asked: bool = False
    """Set by code: the customer has been asked about it once already."""
    confirmed: bool = False
    """Set by code: they have said yes to it."""

    @property
    def search_text(self) -> str:
        return self.query or self.quote

    @property
    def names_seats(self) -> bool:
        return bool(self.quantity or self.more_seats or self.seats_times)

    def seats_wanted(self, now: int | None) -> int | None:
        """None if it is a change to a number that is unknown, or leaves no seat."""
        if self.quantity or now is None:
            return self.quantity
        return max(round(now * (self.seats_times or 1)) + (self.more_seats or 0), 0) or None

    def continuing(self, earlier: "Request") -> Self:
        """This answer, with whatever it leaves unsaid taken from the request that we asked about."""
        new, old = self.about, earlier.about
        about = old if new.is_empty else new.replace(amounts=new.amounts or old.amounts)
        if not (new.is_empty or new.ids or new.latest):
            about = about.replace(period=new.period or old.period, renewal=new.renewal or old.renewal)
        details = ["aspect", "plan", "currency", "starts", "amount", "share", "reason", "fields"]
        details += [] if self.names_seats else ["quantity", "more_seats", "seats_times"]
        return self.replace(
            **{name: getattr(self, name) or getattr(earlier, name) for name in details},
            quote=f"{earlier.quote}\n{self.quote}",
            about=about,
            asked=True,
        )


class Interpretation(Frozen):
    requests: list[Request] = Field(default_factory=list)
    """The main one comes first. Two may share an intent."""
    answer: Answer | None = None
    """What it says to the open question, ours or a colleague's. None if it does not take that up."""
    claims: list[Claim] | None = Field(default_factory=list)
    """The facts that it states. None if it could not be read, and memory is to try for itself."""
    retracts: Retraction | None = None
    pins: list[str] = Field(default_factory=list)
    """The rules that it lays down for this ticket, word for word."""
    recurs: bool = False
    """It says that an earlier matter has happened again."""
    unhelpful: bool = False
    """It says that our last answer did not help."""
    only_asks: bool = False
    """It asks what we remember, and tells nothing that is worth remembering."""
    language: str | None = None
    """Its ISO 639-1 code, if the reasoner can tell."""
    alarm: str = ""
    """Its words about theft or legal action, which a person must hear of."""

    @property
    def records_named(self) -> list[RecordRef]:
        return [request.about for request in self.requests]
