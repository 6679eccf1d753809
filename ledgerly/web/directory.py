"""Customers' names and emails, so that the console can show people and find them. Ledgerly does not store them."""

from collections.abc import Iterable
from contextlib import suppress
from time import monotonic

from ledgerly.billing.backend import Backend
from ledgerly.billing.records import Customer
from ledgerly.billing.sandbox import Sandbox
from ledgerly.errors import BillingError
from ledgerly.language.terms import fold

KEPT_FOR = 6 * 3600
"""Seconds. A billing system other than the sandbox is asked for each customer singly, so its answers are kept."""
SECONDS_TO_ASK = 3
"""The time that one page may spend on those requests. The rest are shown by id until a later page fetches them."""


class Directory:
    def __init__(self, billing: Backend) -> None:
        self._billing = billing
        self._kept: dict[str, tuple[float, Customer | None]] = {}

    def of(self, ids: Iterable[str]) -> dict[str, Customer]:
        ids = list(dict.fromkeys(ids))
        if isinstance(self._billing, Sandbox):
            return {id: customer for id in ids if (customer := self._billing.customer(id))}
        started = monotonic()
        with suppress(BillingError):
            for id in (id for id in ids if id not in self._kept or self._kept[id][0] < started):
                if monotonic() - started > SECONDS_TO_ASK:
                    break
                self._kept[id] = started + KEPT_FOR, self._billing.customer(id)
        return {id: customer for id in ids if id in self._kept and (customer := self._kept[id][1])}

    def everyone(self, known: Iterable[str]) -> dict[str, Customer]:
        """Those that are `known`, and all the others where billing can list them."""
        if isinstance(self._billing, Sandbox):
            return {customer.id: customer for customer in self._billing.customers(most=2**31 - 1)}
        return self.of(known)

    def matching(self, words: str, known: list[str]) -> list[str]:
        """The ids of those whose id, name or email holds the words."""
        found = [id for id in known if holds(words, id)]
        found += [c.id for c in self.everyone(known).values() if holds(words, c.id, c.name, c.email, *c.contacts)]
        with suppress(BillingError):
            found += [customer.id for customer in self._billing.customers_with_email(words)] if "@" in words else []
        return list(dict.fromkeys(found))


def holds(words: str, *texts: str | None) -> bool:
    """Whether the texts hold each of the words between them, whatever the case and the accents."""
    whole = fold(" ".join(filter(None, texts)))
    return all(word in whole for word in fold(words).split())
