"""What the model fills in when it checks a draft, and how that becomes a `Review`.

Each point, request and doubtful amount has a required field of its own, so that none can be skipped.
"""

from functools import lru_cache
from typing import Any, Literal

from pydantic import Field, create_model

from ledgerly.reasoning.llm.shape import Shape
from ledgerly.support import review as typed
from ledgerly.values import storable


class Statement(Shape):
    says: str = Field(description="What the draft states or promises, in a few English words.")
    basis: str = Field("", description="In a few words, what in the evidence shows it, or what is wrong with it.")
    supported: bool


class Review(Shape):
    """Whether a draft says only what the evidence shows, and all that it must."""

    statements: list[Statement]
    asks_for_secrets: bool = Field(
        description="It asks them to send bank details, a card number, a password or a code."
    )
    wrong_language: bool = Field(False, description="It is not in the customer's language, nor in one they asked for.")
    passed_on: str | None = Field(None, description="What it says has gone to a colleague, or admits it cannot answer.")
    yes_asks_for: typed.Offer = Field("nothing", description="What it invites the customer to say yes to.")
    articles: list[str] = Field([], description="The titles of the help articles that it draws on.")


@lru_cache(maxsize=64)
def review_shape(points: int, requests: int, amounts: int) -> type[Review]:
    fields: dict[str, Any] = {}
    for name, kind, number, description in (
        ("point", bool, points, "The draft tells point {}."),
        ("request", typed.Ending, requests, "What the draft does with request {}."),
        ("amount", Literal["as_a_fact", "as_their_words"], amounts, "How the draft gives the customer's amount {}."),
    ):
        fields |= {f"{name}_{n}": (kind, Field(description=description.format(n))) for n in range(1, number + 1)}
    return create_model("Review", __base__=Review, __doc__=Review.__doc__, **fields)


def as_review(answer: Review) -> typed.Review:
    def numbered(name: str) -> list[Any]:
        return [value for field, value in answer if field.startswith(f"{name}_")]

    unsupported = (each for each in answer.statements if not each.supported)
    return typed.Review(
        unsupported=storable([f"{each.says} ({each.basis})" if each.basis else each.says for each in unsupported]),
        told=numbered("point"),
        endings=numbered("request"),
        attributed=[how == "as_their_words" for how in numbered("amount")],
        asks_for_secrets=answer.asks_for_secrets,
        wrong_language=answer.wrong_language,
        passed_on=storable(answer.passed_on or "").strip()[:300],
        offer=answer.yes_asks_for,
        articles=answer.articles,
    )
