"""Which billing system is in use: the sandbox, unless the settings choose Stripe."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Protocol

from ledgerly.billing.backend import Backend
from ledgerly.billing.sandbox import Sandbox
from ledgerly.billing.timestamps import DateOrder
from ledgerly.errors import InvalidInputError
from ledgerly.settings import Settings, require_extra
from ledgerly.storage.database import Sqlite
from ledgerly.storage.stores import SANDBOX, Stores
from ledgerly.values import Clock


class Billing(Backend, Protocol):
    """A backend that Ledgerly opens and closes itself. `load` and `add` work on the sandbox, and raise on Stripe."""

    def load(self, path: str | PathLike[str], *, dates: DateOrder | None = None) -> list[str]: ...

    def add(self, content: Mapping[str, Any], where: str = ...) -> None: ...

    def close(self) -> None: ...


def open_billing(settings: Settings, stores: Stores, clock: Clock, *, sandbox: bool = False) -> Billing:
    if sandbox or settings.billing == "sandbox":
        return Sandbox(Sqlite(stores.home / SANDBOX) if isinstance(stores.database, Sqlite) else stores.database, clock)
    require_extra("stripe", "LEDGERLY_BILLING=stripe")
    if settings.stripe_api_key is None:
        raise InvalidInputError("LEDGERLY_BILLING=stripe needs a key. Set STRIPE_API_KEY; docs/stripe.md says how.")

    from ledgerly.billing.stripe.backend import Stripe
    from ledgerly.billing.stripe.connection import connect

    client = connect(settings.stripe_api_key.get_secret_value().strip(), settings.stripe_url, settings.stripe_timeout)
    return Stripe(client, clock, writes=settings.stripe_writes)
