"""Over generated histories, what goes back never exceeds what was overpaid.

The oracle shares no code with the product. It knows what each generated payment was for, which the records only show.
"""

from collections import Counter
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.support import fresh_app
from ledgerly.billing import Evidence
from ledgerly.billing.guards import GuardError, check_refund
from tests.histories import History, ago

shares = st.sampled_from([0, 0, 0, 1, 25, 50, 100])
payments = st.fixed_dictionaries(
    {
        "status": st.sampled_from(["succeeded"] * 5 + ["pending", "failed"]),
        "disputed": st.sampled_from([False] * 6 + [True]),
        "refunded": shares,
        "refund_status": st.sampled_from(["succeeded", "succeeded", "pending", "failed"]),
    }
)
invoices = st.fixed_dictionaries(
    {
        "payments": st.lists(payments, min_size=1, max_size=3),
        "credit_note": shares,
        "unused_time": st.sampled_from([0, 0, 0, 30, 100]),
        "from_balance": st.sampled_from([0, 0, 0, 10]),
    }
)
purchases = st.fixed_dictionaries(
    {"price": st.sampled_from([8000, 8000, 7333]), "annual": st.booleans(), "invoices": st.lists(invoices, max_size=2)}
)
subscriptions = st.fixed_dictionaries(
    {
        "currency": st.sampled_from(["usd", "usd", "eur", "jpy", "kwd"]),
        "cancelled_since": st.sampled_from([None, None, "dated", "undated"]),
        "purchases": st.lists(purchases, min_size=1, max_size=2),
    }
)
accounts = st.lists(subscriptions, min_size=1, max_size=3)


class Truth:
    """For each purchase: its price, and what the business holds of it. Each charge belongs to one purchase."""

    def __init__(self, account, id="c"):
        self.history, self.held, self.price, self.purchase_of, self.annual = History(id=id), Counter(), {}, {}, set()
        self.given_up = Counter()
        for s, subscription in enumerate(account):
            since = subscription["cancelled_since"]
            ended = {"status": "canceled", "ends_at": ago(1) if since == "dated" else None} if since else {}
            self.history.subscribe(f"sub_{id}{s}", **ended)
            self.history.currency = subscription["currency"]
            for p, purchase in enumerate(subscription["purchases"]):
                self.price[key := f"{id}{s}_{p}"] = purchase["price"]
                self.annual |= {key} if purchase["annual"] else set()
                for i, invoice in enumerate(purchase["invoices"]):
                    self._bill(key, f"{key}_{i}", f"sub_{id}{s}", f"item{p}", invoice)

    def _bill(self, key, name, subscription, what, invoice):
        history, price, days = self.history, self.price[key], 365 if key in self.annual else 28
        due = price - price * invoice["from_balance"] // 100
        fields = {"subscription_id": subscription, "due": due, "lines": [{"description": what, "amount": price}]}
        history.bill(name, 9, price, days=days, payments=len(invoice["payments"]), **fields)
        held = price - due
        for charge, payment in zip(history["charges"][-len(invoice["payments"]) :], invoice["payments"], strict=True):
            charge |= {"amount": due, "status": payment["status"], "disputed": payment["disputed"]}
            self.purchase_of[charge["id"]] = key
            if payment["status"] == "succeeded" and not payment["disputed"]:
                back = due * payment["refunded"] // 100
                history.refund(charge["id"], back, payment["refund_status"])
                held += due - back * (payment["refund_status"] != "failed")
        # Credit returns money that was paid, so it is never more than the invoice holds.
        history["invoices"][-1]["credited"] = credit = min(price * invoice["credit_note"] // 100, held)
        if unused := min(price * invoice["unused_time"] // 100, held - credit):
            line = {"amount": -unused, "proration": True, "credits": f"in_{name}"}
            history.bill(f"{name}_unused", 2, 0, payments=0, subscription_id=subscription, lines=[line])
            self.given_up[key] = max(self.given_up[key], unused)
        self.held[key] += held - credit - unused

    def pay(self, charge_id, amount, ground):
        """A duplicate leaves the purchase paid for. A renewal that is given up leaves nothing."""
        key = self.purchase_of[charge_id]
        self.held[key] -= amount
        assert ground == "duplicate" or key in self.annual
        assert self.held[key] >= (self.price[key] - self.given_up[key] if ground == "duplicate" else 0)


@settings(max_examples=300)
@given(accounts, st.randoms())
def test_paying_all_that_the_guards_allow_in_any_order_never_overpays(account, random):
    truth = Truth(account)
    claims = [(id, ground) for id in truth.purchase_of for ground in ("duplicate", "annual_renewal")] * 2
    random.shuffle(claims)

    for charge_id, ground in claims:
        evidence = Evidence(**{name: rows for name, rows in truth.history.items() if name != "customers"})
        with suppress(GuardError):
            owed = check_refund(evidence, charge_id, 1, ground).owed
            truth.pay(charge_id, owed, ground)
            truth.history.refund(charge_id, owed)


def test_approving_all_that_tickets_propose_never_overpays(how_many):
    ids, paid = iter(range(10**6)), []

    @settings(max_examples=how_many(15, 200))
    @given(accounts)
    def check(account):
        truth = Truth(account, id := f"c{next(ids)}_")
        app.billing.add(truth.history)
        for text in (
            "We were charged twice.",
            "We did not want the annual renewal. Refund it.",
            "Charged twice again.",
        ):
            for approval in app.handle(id, text).approvals:
                app.approve(approval.id, by="finance")
                for refund in (each for each in app.billing.refunds(id) if each.reference == approval.id):
                    truth.pay(refund.charge_id, refund.amount, approval.ground)
                    paid.append(refund.amount)

    with fresh_app() as app:
        check()

    assert paid
