"""One customer's billing history, built a bill at a time."""

from datetime import timedelta

from benchmarks.support import NOW


def ago(days):
    return NOW - timedelta(days=days)


class History(dict):
    def __init__(self, currency="usd", id="c"):
        super().__init__(customers=[{"id": id}], subscriptions=[], invoices=[], charges=[], refunds=[])
        self.id, self.currency = id, currency

    def subscribe(self, id, plan="pro", **fields):
        self["subscriptions"].append({"id": id, "customer_id": self.id, "plan": plan, **fields})
        return self

    def bill(self, name, days_ago, amount=8000, *, days=28, payments=1, **fields):
        """The invoice in_NAME, paid by ch_NAME_1, ch_NAME_2 and so on, a minute apart."""
        at, both = ago(days_ago), {"customer_id": self.id, "amount": amount, "currency": self.currency}
        period = {"period_start": at.date(), "period_end": (at + timedelta(days=days)).date()}
        self["invoices"].append(both | period | {"id": f"in_{name}", "created_at": at} | fields)
        for n in range(1, payments + 1):
            paid = {"invoice_id": f"in_{name}", "status": "succeeded", "created_at": at + timedelta(minutes=n)}
            self["charges"].append(both | paid | {"id": f"ch_{name}_{n}"})
        return self

    def refund(self, charge_id, amount, status="succeeded"):
        made = {"charge_id": charge_id, "amount": amount, "status": status, "created_at": ago(0.5)}
        self["refunds"].append({"id": f"re_{len(self['refunds'])}_{charge_id}"} | made)
        return self
