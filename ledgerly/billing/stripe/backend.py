"""The backend protocol over Stripe's API. Nothing is cached, so the guards always see fresh records.

Stripe may forget an idempotency key after a day. So each write also leaves its reference in the
metadata of what it makes, and looks for that reference before it is sent.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from typing import Any, NoReturn, TypeVar

import stripe

from ledgerly.billing.backend import RefusedError
from ledgerly.billing.records import Charge, Customer, Invoice, Migration, Plan, Refund, Subscription
from ledgerly.billing.stripe import translation
from ledgerly.billing.stripe.connection import asking, once
from ledgerly.billing.stripe.currencies import to_stripe
from ledgerly.errors import ApprovalError, BillingError, InvalidInputError
from ledgerly.values import Clock

T = TypeVar("T", bound=stripe.StripeObject)

PAGE = 100
CHANGES = "ledgerly_changes"
"""The key in a subscription's metadata that holds the references of its last plan changes."""
CHANGES_KEPT = 10

_ID = re.compile(r"(?!search$)[\w-]{1,255}", re.ASCII)
"""A safe customer id. Ids come from tickets, and any other text could name another endpoint or drop a filter."""
_EMAIL = re.compile(r"[^\s@]{1,64}@[^\s@]{1,255}")
_NOT_ALLOWED = (stripe.PermissionError, stripe.InvalidRequestError)
"""What Stripe raises if the key may not read products, coupons or credit notes, which are optional."""
_READ_ONLY = "Stripe is connected read-only. Set LEDGERLY_STRIPE_WRITES=true to allow refunds and plan changes"


class Stripe:
    def __init__(self, client: stripe.StripeClient, clock: Clock, *, writes: bool) -> None:
        self._api = client.v1
        self._clock = clock
        self._writes = writes

    def customer(self, customer_id: str) -> Customer | None:
        if not _ID.fullmatch(customer_id):
            return None
        with asking(f"look up the customer {customer_id}"):
            try:
                found = self._api.customers.retrieve(customer_id, {"expand": ["subscriptions"]})
            except stripe.InvalidRequestError as error:
                if error.code == "resource_missing":
                    return None
                raise
            return None if getattr(found, "deleted", False) else _customer(found)

    def customers_with_email(self, email: str) -> list[Customer]:
        """The list's filter is current but minds case. Search ignores case, but lags and is not offered everywhere."""
        if not (_EMAIL.fullmatch(email) and email.isprintable()):
            return []
        customers, expand = self._api.customers, ["data.subscriptions"]
        query = 'email:"{}"'.format(re.sub(r'(["\\])', r"\\\1", email))
        with asking("find a customer by email"):
            found = _whole(customers.list({"email": email, "expand": expand, "limit": PAGE}))
            with suppress(stripe.InvalidRequestError):
                found += customers.search({"query": query, "expand": expand, "limit": PAGE}).auto_paging_iter()
            matches = {each.id: each for each in found if (each.email or "").lower() == email.lower()}
            return [_customer(matches[id]) for id in sorted(matches)]

    def plans(self) -> list[Plan]:
        with asking("list the prices"):
            try:
                prices = self._prices("data.currency_options", "data.product")
            except _NOT_ALLOWED:
                prices = self._prices("data.currency_options")
            return translation.plans(prices)

    def subscriptions(self, customer_id: str) -> list[Subscription]:
        with asking(f"list the subscriptions of {customer_id}"):
            return [_subscription(each) for each in _owned(self._api.subscriptions.list, customer_id, status="all")]

    def invoices(self, customer_id: str) -> list[Invoice]:
        with asking(f"list the invoices of {customer_id}"):
            found, notes = self._invoices(customer_id, "lines"), []
            if any(getattr(each, "discounts", None) for each in found):
                with suppress(*_NOT_ALLOWED):
                    found = self._invoices(customer_id, "lines", expand=["data.discounts.source.coupon"])
            if any(each.post_payment_credit_notes_amount for each in found):
                # Unread, a credit note counts as credit even if it was a refund. That errs towards paying less.
                with suppress(*_NOT_ALLOWED):
                    notes = _owned(self._api.credit_notes.list, customer_id)
            prices = self._prices_on(found)
            return [translation.invoice(each, prices, notes) for each in found]

    def charges(self, customer_id: str) -> list[Charge]:
        with asking(f"list the charges of {customer_id}"):
            found = _owned(self._api.charges.list, customer_id)
            disputes = [d for c in found if c.disputed for d in _whole(self._api.disputes.list({"charge": c.id}))]
            return translation.charges(found, self._invoices(customer_id, "payments") if found else [], disputes)

    def refunds(self, customer_id: str) -> list[Refund]:
        """Refunds cannot be listed by customer, so they come with the charges. Releasing a hold is no refund."""
        with asking(f"list the refunds of {customer_id}"):
            charges = _owned(self._api.charges.list, customer_id, expand=["data.refunds"])
            found = [translation.refund(each) for c in charges if c.captured for each in _whole(c.refunds)]
            return sorted(found, key=lambda refund: refund.created_at)

    def migrations(self, customer_id: str) -> list[Migration]:
        with asking(f"list the plan changes of {customer_id}"):
            invoices = self._invoices(customer_id, "lines", "payments")
            updates = [i for i in invoices if i.billing_reason == "subscription_update" and translation.priced_lines(i)]
            if not updates:
                return []
            prices = self._prices_on(updates)
            charges = translation.charges(_owned(self._api.charges.list, customer_id), invoices)
            return [translation.migration(update, prices, charges) for update in updates]

    def check_writable(self) -> None:
        if not self._writes:
            raise ApprovalError(f"{_READ_ONLY}, then approve again. Nothing has changed.")

    def create_refund(self, charge_id: str, amount: int, reference: str) -> Refund:
        """No reason is sent: one of Stripe's three, `fraudulent`, would block-list the customer's card."""
        if not self._writes:
            raise RefusedError(_READ_ONLY)
        try:
            with asking(f"look up the charge {charge_id}"):
                charge = self._api.charges.retrieve(charge_id, {"expand": ["refunds"]})
                earlier = [translation.refund(each) for each in _whole(charge.refunds)]
        except BillingError as error:
            raise RefusedError(str(error)) from None  # the refund itself has not been asked for
        if made := next((refund for refund in earlier if refund.reference == reference), None):
            return made
        with asking(f"refund {charge_id}"):
            created = self._api.refunds.create(
                {
                    "charge": charge_id,
                    "amount": to_stripe(amount, charge.currency),
                    "metadata": {translation.REFERENCE: reference},
                },
                once(reference),
            )
            return translation.refund(created)

    def change_plan(self, customer_id: str, plan: str, reference: str) -> Migration:
        """The difference is invoiced at once, which is what puts the change in the migration log."""
        if not self._writes:
            raise RefusedError(_READ_ONLY)
        change = Migration(id=f"mig_{reference}", customer_id=customer_id, to_plan=plan, created_at=self._clock())
        with asking(f"move {customer_id} to {plan}"):
            live = _owned(self._api.subscriptions.list, customer_id)
            live = [each for each in live if _subscription(each).wanted]
            if any(reference in _changes(each) for each in live):
                return change
            subscription, item = _only_item(live, customer_id)
            prices = [price for price in self._prices() if translation.plan_name(price) == plan]
            if len(prices) != 1:
                raise RefusedError(f"{len(prices)} active prices are named {plan}. Give one that lookup key in Stripe")
            self._api.subscriptions.update(
                subscription.id,
                {
                    # Left out, the quantity would go back to 1.
                    "items": [{"id": item.id, "price": prices[0].id, "quantity": item.quantity or 1}],
                    "proration_behavior": "always_invoice",
                    "payment_behavior": "error_if_incomplete",
                    "metadata": {CHANGES: " ".join([*_changes(subscription), reference][-CHANGES_KEPT:])},
                },
                once(reference),
            )
            return change.replace(from_plan=translation.plan_name(item.price))

    def load(self, path: str | PathLike[str], *, dates: object = None) -> NoReturn:
        self.add({}, where=str(path))

    def add(self, content: Mapping[str, Any], where: str = "billing records") -> NoReturn:
        raise InvalidInputError(
            f"{where}: billing files are for the sandbox, and Stripe is in use."
            " Leave the file out, or unset LEDGERLY_BILLING."
        )

    def close(self) -> None:
        """Nothing is held but idle connections, which close with the client."""

    def _prices(self, *expand: str) -> list[stripe.Price]:
        return _whole(self._api.prices.list({"active": True, "type": "recurring", "limit": PAGE, "expand": [*expand]}))

    def _prices_on(self, invoices: list[stripe.Invoice]) -> dict[str, stripe.Price]:
        """A line's price lies too deep to expand, and an old one may be archived, so each is fetched."""
        prices = {}
        for id in {translation.price_of(line) for invoice in invoices for line in invoice.lines.data} - {""}:
            with suppress(stripe.InvalidRequestError):
                prices[id] = self._api.prices.retrieve(id)
        return prices

    def _invoices(self, customer_id: str, *lists: str, expand: Sequence[str] = ()) -> list[stripe.Invoice]:
        """The invoices that are neither draft nor void, with every page of the named inner lists fetched."""
        expand = [*expand, "data.payments"] if "payments" in lists else [*expand]
        found = _owned(self._api.invoices.list, customer_id, expand=expand)
        issued = [invoice for invoice in found if invoice.status not in ("draft", "void")]
        for invoice in issued:
            for name in lists:
                _fill(invoice[name])
        return issued


def _whole(first_page: stripe.ListObject[T] | None) -> list[T]:
    """Every page, oldest first."""
    return [] if first_page is None else list(first_page.auto_paging_iter())[::-1]


def _fill(inner: stripe.ListObject[T]) -> None:
    """A list inside an object comes with only its first few members."""
    inner.data, inner.has_more = list(inner.auto_paging_iter()), False


def _owned(list_them: Callable[[Any], stripe.ListObject[T]], customer_id: str, **more: object) -> list[T]:
    if not _ID.fullmatch(customer_id):
        return []
    try:
        return _whole(list_them({"customer": customer_id, "limit": PAGE, **more}))
    except stripe.InvalidRequestError as error:
        if (error.code, error.param) == ("resource_missing", "customer"):
            return []
        raise


def _customer(found: stripe.Customer) -> Customer:
    return translation.customer(found, map(_subscription, _whole(found.subscriptions)))


def _subscription(found: stripe.Subscription) -> Subscription:
    _fill(found.items)
    return translation.subscription(found)


def _changes(subscription: stripe.Subscription) -> list[str]:
    return getattr(subscription.metadata, CHANGES, "").split()


def _only_item(
    live: list[stripe.Subscription], customer_id: str
) -> tuple[stripe.Subscription, stripe.SubscriptionItem]:
    items = [(subscription, item) for subscription in live for item in subscription.items.data]
    if len(items) != 1:
        raise RefusedError(
            f"{customer_id} has {len(items)} live subscription items, so it is not plain which to change."
            " Make the change in Stripe's dashboard"
        )
    if _subscription(live[0]).in_arrears:
        raise RefusedError(f"{live[0].id} is {live[0].status}, so a change would credit time that was never paid for")
    if live[0].schedule:
        raise RefusedError(f"{live[0].id} follows a schedule that could undo the change. Edit it in Stripe's dashboard")
    return items[0]
