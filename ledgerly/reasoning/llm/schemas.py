"""What the model is asked to fill in, and how that becomes an `Interpretation`.

The answer is compared with the message. A quote or a pin that is not in it is dropped, and an id that is not in it
counts only as a possible one.
"""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, Literal

from pydantic import Field, create_model

from ledgerly.language.dates import Period
from ledgerly.language.letters import body_of
from ledgerly.language.terms import fold
from ledgerly.memory.model import Memory
from ledgerly.memory.observe import Retraction
from ledgerly.memory.profile import ProfileFields
from ledgerly.reasoning.llm.facts import Fact, as_claims, numbered
from ledgerly.reasoning.llm.shape import Shape
from ledgerly.support import interpretation as typed
from ledgerly.support.naming import day_name
from ledgerly.support.registry import Registry
from ledgerly.values import storable

MOST_REQUESTS = 10


class Request(Shape):
    intent: str
    quote: str = Field("", description="The words of the latest message that ask for it.")
    query: str = Field(
        "", description="What to search the help centre or memory for: always English, and whole without the thread."
    )
    wants: Literal["action", "information"] = Field("action", description="A mere question asks for no change.")
    aspect: typed.Aspect | None = Field(
        None,
        description="If they ask for a price; for the cause of something; why a bill differs from an earlier one"
        " (difference); for an overview of all that we hold; for the earlier value of a detail; for an exception,"
        " should the policy refuse them; or only greet us.",
    )
    record_ids: list[str] = Field([], description="The ids or numbers of the charges and invoices that are meant.")
    record_amounts: list[float] = Field([], description="Their amounts as written: 80.5 for $80.50.")
    first_day: date | None = Field(
        None, description="The start of the past time that is named, if one is. Not that of a bill to compare with."
    )
    last_day: date | None = None
    latest: bool = Field(False, description="The most recent charge or invoice is meant.")
    renewal: bool = Field(False, description="The annual renewal is meant.")
    plan: str | None = Field(
        None, description="The id of the plan that they want, or want priced; not of the one that they leave."
    )
    quantity: int | None = Field(None, description="The seats in all that they want, or want priced.")
    more_seats: int | None = Field(None, description="The same if given as a change: -3 for three fewer.")
    seats_times: float | None = Field(None, description="The same if given as a multiple: 2 for double.")
    currency: str | None = Field(None, description="Its code or sign, if they name one for a price or a refund.")
    starts_on: date | None = Field(None, description="If a change is wanted only from a later day.")
    refund_amount: float | None = Field(None, description="How much they ask back, if they say: 400 for $400.")
    refund_share: float | None = Field(None, description="The same as a share of the charge: 0.5 for half.")
    refund_reason: typed.Reason | None = Field(
        None,
        description="unwanted: they give the purchase up. part: they ask for only some of it back. other: any other"
        " reason, or they keep the subscription.",
    )
    profile_keys: list[str] = Field([], description="The details on file that they ask about, or want to change.")
    withdraws: str | None = Field(None, description="For a withdrawal: the action that they name, if they name one.")


class Interpretation(Shape):
    """What the customer's latest message asks for and tells."""

    requests: list[Request] = Field(description="The main one first. Each separate question is one.")
    answer: typed.Answer | None = Field(None, description="What it says to the open question. Null if it is no answer.")
    facts: list[Fact] = Field([])
    takes_back: str | None = Field(None, description="The exact words that say an earlier statement was a mistake.")
    fact_taken_back: int | None = Field(None, description="That known fact's number. Null means the last message.")
    pins: list[str] = Field(
        [], description="Standing rules that they lay down, in their exact words. 'Just asking' is none."
    )
    recurs: bool = Field(False, description="They say that an earlier matter has happened again.")
    unhelpful: bool = Field(False, description="They say that our last answer did not help, or missed the question.")
    language: str | None = Field(None, description="The message's ISO 639-1 code.")
    alarm: str | None = Field(None, description="Their words about theft, fraud or taking legal action, if any.")


def interpretation_shape(registry: Registry) -> type[Interpretation]:
    """The shape in which `intent` can only be one of this installation's."""
    intent: Any = Literal[tuple(registry.intents)]
    request: Any = create_model("Request", __base__=Request, intent=(intent, ...))
    requests = (list[request], Interpretation.model_fields["requests"])
    return create_model("Interpretation", __base__=Interpretation, __doc__=Interpretation.__doc__, requests=requests)


def as_interpretation(
    answer: Interpretation, message: str, known: Sequence[Memory], profile: ProfileFields
) -> typed.Interpretation:
    several = len(answer.requests) > 1
    requests = [_request(request, message, several) for request in answer.requests[:MOST_REQUESTS]]
    requests = requests or [typed.Request(intent="small_talk" if answer.answer else "unclear", quote=message)]
    retracts = None
    if answer.takes_back and answer.takes_back in message:
        fact = numbered(known, answer.fact_taken_back)
        retracts = Retraction(what=fact.text if fact else "", rest=message.replace(answer.takes_back, "").strip())
    asked = sum(len(request.quote) for request in requests if request.intent == "memory_question")
    return typed.Interpretation(
        requests=requests,
        answer=answer.answer,
        claims=as_claims(answer.facts, message, known, profile),
        retracts=retracts,
        pins=[pin for pin in answer.pins if pin.strip() and pin in message],
        recurs=answer.recurs,
        unhelpful=answer.unhelpful,
        only_asks=all(r.intent == "memory_question" for r in requests) and 2 * asked >= len(body_of(message)),
        language=storable(answer.language),
        alarm=storable(answer.alarm or "")[:200],
    )


def _request(request: Request, message: str, several: bool) -> typed.Request:
    quoted = several and request.quote.strip() and request.quote in message
    only_wonders = request.wants == "information" and request.intent in ("cancellation", "other_request")
    ids = storable(request.record_ids)
    about = typed.RecordRef(
        ids=[id for id in ids if id.strip() and fold(id) in fold(message)],
        possible_ids=[id for id in ids if id.strip() and fold(id) not in fold(message)],
        amounts=[Decimal(str(amount)) for amount in request.record_amounts],
        period=_period(request.first_day or request.last_day, request.last_day or request.first_day),
        latest=request.latest,
        renewal=request.renewal,
    )
    return typed.Request(
        intent="faq" if only_wonders else request.intent,
        quote=request.quote if quoted else message,
        query=storable(request.query).strip(),
        wants=request.wants,
        aspect=request.aspect,
        about=about,
        plan=storable(request.plan),
        quantity=request.quantity if 0 < (request.quantity or 0) < 2**31 else None,
        more_seats=request.more_seats if 0 < abs(request.more_seats or 0) < 2**31 else None,
        seats_times=_within(request.seats_times, 1000),
        currency=storable(request.currency or "").strip().lower()[:3] or None,
        starts=_period(request.starts_on, request.starts_on),
        amount=_within(request.refund_amount, 10**15),
        share=_within(request.refund_share, 1),
        reason=request.refund_reason,
        fields=storable(request.profile_keys),
        action=storable(request.withdraws),
    )


def _period(first: date | None, last: date | None) -> Period | None:
    if not (first and last and 1900 <= first.year <= last.year < 3000):
        return None
    start, end = (datetime.combine(day, time(), UTC) for day in (first, last + timedelta(days=1)))
    return Period(start, end, " to ".join(map(day_name, dict.fromkeys((first, last)))))


def _within(number: float | None, most: float) -> Decimal | None:
    return Decimal(str(number)) if number and 0 < number <= most else None
