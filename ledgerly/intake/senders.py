"""Which billing customer a message belongs to. Only the sender's id and email are used, and never the text."""

import re
from functools import lru_cache

from ledgerly.billing.backend import Backend
from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.intake.messages import Contact
from ledgerly.values import storable


class Senders:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._with_id = lru_cache(10_000)(self._find_id)
        self._with_email = lru_cache(10_000)(self._find_email)

    def is_customer(self, email: str) -> bool:
        return bool(self._with_email(email))

    def customer_id(self, contact: Contact) -> str:
        """The one customer that fits. An unknown id may be the helpdesk's own, so then the email decides."""
        id, email = (storable(value or "").strip()[:320] for value in contact)
        if not (id or email):
            raise InvalidInputError("it has neither a customer_id nor an email. From Zendesk's API, add include=users")
        by_id = self._with_id(id) if id else []
        by_email = self._with_email(email or id) if email or ("@" in id and not by_id) else []
        found = [customer for customer in by_id if customer in by_email] if by_id and by_email else by_id or by_email
        if len(found) == 1:
            return found[0]
        if found:
            shared = f"the id {id}, but for letter case" if by_id else f"the email {email or id}"
            raise InvalidInputError(
                f"ambiguous sender: {' and '.join(found)} share {shared}. Give an exact customer_id"
            )
        if by_id:
            raise InvalidInputError(f"ambiguous sender: the id is {id}, but {email} is {by_email[0]}'s. Correct one")
        named = " or ".join(f"the {name} {value}" for name, value in (("id", id), ("email", email)) if value)
        raise NotFoundError(f"no customer has {named}. Add it to the billing file, or give a customer_id that is there")

    def _find_id(self, id: str) -> list[str]:
        if exact := self._backend.customer(id):
            return [exact.id]
        in_any_case = getattr(self._backend, "customers_with_id_in_any_case", None)
        return [customer.id for customer in in_any_case(id)] if in_any_case else []

    def _find_email(self, written: str) -> list[str]:
        bracketed = re.search(r"<([^<>]+)>$", written)
        email = (bracketed[1] if bracketed else written).removeprefix("mailto:")
        found = self._backend.customers_with_email(email)
        if not found and email != email.lower():
            found = self._backend.customers_with_email(email.lower())
        return [customer.id for customer in found]
