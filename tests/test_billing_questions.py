"""The four questions about a bill, for every Shiftwell account. The figures are worked out here from its records."""

import json
from datetime import UTC, datetime

import pytest

from benchmarks.support import Clock, fresh_app
from ledgerly.billing.money import money
from ledgerly.policy_files import shipped

RECORDS = json.loads((shipped("data") / "queues" / "shiftwell" / "billing.json").read_text("utf-8"))
PLANS = {plan["id"]: plan for plan in RECORDS["plans"]}
NOW = datetime(2026, 11, 9, 12, tzinfo=UTC)
RUNNING = [each for each in RECORDS["subscriptions"] if each["status"] != "canceled"]


@pytest.fixture(scope="module")
def shiftwell():
    with fresh_app(Clock(NOW)) as app:
        app.billing.add(RECORDS)
        yield app


@pytest.fixture
def untold(shiftwell):
    """Asks each question, and gives the figures that the replies lack. None of them may lead to a plan change."""

    def ask(cases):
        cases, found = list(cases), []
        assert len(cases) >= 3
        for customer_id, question, figures in cases:
            outcome = shiftwell.handle(customer_id, question)
            assert all(approval.ground == "duplicate" for approval in outcome.approvals)
            found += [(question, figure, outcome.reply) for figure in figures if figure not in outcome.reply]
        return found

    return ask


def day(moment):
    return f"{(at := datetime.fromisoformat(moment)).day} {at:%B %Y}"


def bills(subscription):
    own = [each for each in RECORDS["invoices"] if each["subscription_id"] == subscription["id"]]
    regular = [each for each in own if each["status"] != "void" and not all(x.get("proration") for x in each["lines"])]
    return sorted(regular, key=lambda each: each["created_at"])


def price(plan_id, subscription):
    plan = PLANS[plan_id]
    return ({plan["currency"]: plan["amount"]} | plan["prices"])[subscription["currency"]]


def test_why_a_bill_is_higher(untold):
    def cases():
        for subscription in RUNNING:
            *earlier, new = bills(subscription)
            if earlier and (more := new["amount"] - (old := earlier[-1])["amount"]) > 0:
                figures = [money(amount, new["currency"]) for amount in (old["amount"], new["amount"], more)]
                seats = [bill["lines"][0]["quantity"] for bill in (old, new)]
                figures += ["{} to {}".format(*seats)] * (seats[0] != seats[1])
                figures += [old.get("coupon")] * (old["discount"] > new["discount"])
                yield new["customer_id"], "Why is this bill higher than the last?", figures

    assert untold(cases()) == []


@pytest.mark.parametrize(
    "question", ["What is this {amount} charge?", "What is {number} for?", "What was the charge on {day}?"]
)
def test_what_a_charge_is(untold, question):
    def cases():
        newest = {each["customer_id"]: each for each in sorted(RECORDS["invoices"], key=lambda i: i["created_at"])}
        for id, bill in newest.items():
            paid = [c for c in RECORDS["charges"] if c["invoice_id"] == bill["id"] and c["status"] == "succeeded"]
            if paid:
                total = money(bill["amount"], bill["currency"])
                asked = question.format(amount=total, number=bill["number"], day=day(paid[0]["created_at"]))
                yield id, asked, [total, *(line["description"] for line in bill["lines"])]

    assert untold(cases()) == []


def test_when_they_renew_or_end(untold):
    def cases():
        for each in RECORDS["subscriptions"]:
            if each.get("renews_at"):
                cost = money(price(each["plan"], each) * each["quantity"], each["currency"])
                figures = [day(each["renews_at"]), f"{each['quantity']} seats", cost]
                yield each["customer_id"], "When do we renew, for how much, and on how many seats?", figures
            else:
                yield each["customer_id"], "When does our subscription end?", [day(each["ends_at"])]

    assert untold(cases()) == []


@pytest.mark.parametrize(
    ("question", "plan", "seats"),
    [
        ("What would 70 seats cost us?", "{tier}_{interval}", 70),
        ("What would Premier cost us?", "premier_{interval}", None),
        ("What would annual billing cost us?", "{tier}_annual", None),
    ],
)
def test_what_a_change_would_cost(untold, question, plan, seats):
    def cases():
        for each in RUNNING:
            tier, interval = each["plan"].split("_")
            cost = price(plan.format(tier=tier, interval=interval), each) * (seats or each["quantity"])
            yield each["customer_id"], question, [money(cost, each["currency"]), "tax"]

    assert untold(cases()) == []
