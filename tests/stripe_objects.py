"""Ledgerly's billing records as the objects that Stripe would hold for them, in the SDK's API version."""

from datetime import UTC, datetime

DAY = 24 * 60 * 60
MONTH = 30 * DAY


def seconds(moment):
    return int(datetime.fromisoformat(moment).replace(tzinfo=UTC).timestamp())


def price(name, amount=8000, currency="usd", interval="month"):
    return {
        "object": "price",
        "id": f"price_{name}",
        "created": 0,
        "active": True,
        "type": "recurring",
        "lookup_key": name,
        "nickname": None,
        "unit_amount": amount,
        "currency": currency,
        "recurring": {"interval": interval, "interval_count": 1, "usage_type": "licensed"},
    }


def subscription(id, customer, plans, status="active", started=0):
    items = [
        {"object": "subscription_item", "id": f"si_{id}_{plan}", "subscription": id, "price": f"price_{plan}"}
        for plan in plans
    ]
    whole = {"object": "subscription", "id": id, "customer": customer, "status": status, "start_date": started}
    return [
        whole | {"created": started, "schedule": None, "metadata": {}},
        *(item | {"created": started, "quantity": 1} for item in items),
    ]


def invoice(id, customer, amount, created, currency="usd", subscription=None, reason="subscription_cycle"):
    return {
        "object": "invoice",
        "id": id,
        "customer": customer,
        "created": created,
        "status": "paid",
        "billing_reason": reason,
        "currency": currency,
        "total": amount,
        "amount_due": amount,
        "amount_overpaid": 0,
        "post_payment_credit_notes_amount": 0,
        "description": None,
        "period_start": created - MONTH,
        "period_end": created,
        "parent": subscription
        and {"type": "subscription_details", "subscription_details": {"subscription": subscription}},
    }


def line(invoice, plan, amount, start, end, proration=False, credits=None):
    details = {"credited_items": credits and {"invoice": credits, "invoice_line_items": []}}
    return {
        "object": "line_item",
        "id": f"il_{invoice}_{plan}_{start}",
        "invoice": invoice,
        "created": 0,
        "amount": amount,
        "period": {"start": start, "end": end},
        "pricing": {"type": "price_details", "price_details": {"price": f"price_{plan}"}},
        "parent": {
            "type": "subscription_item_details",
            "subscription_item_details": {"proration": proration, "proration_details": details},
            "invoice_item_details": None,
        },
    }


def payment(invoice, intent, created, status="paid"):
    return {
        "object": "invoice_payment",
        "id": f"inpay_{invoice}_{intent}",
        "invoice": invoice,
        "created": created,
        "status": status,
        "payment": {"type": "payment_intent", "payment_intent": intent},
    }


def charge(id, customer, amount, created, currency="usd", status="succeeded", intent=None):
    return {
        "object": "charge",
        "id": id,
        "customer": customer,
        "created": created,
        "amount": amount,
        "amount_captured": 0 if status == "failed" else amount,
        "captured": status != "failed",
        "currency": currency,
        "status": status,
        "payment_intent": intent or f"pi_{id}",
        "disputed": False,
        "refunded": False,
        "failure_message": None,
    }


def refund(id, charge, amount, created, currency="usd", status="succeeded", metadata=None):
    fields = {"charge": charge, "amount": amount, "currency": currency, "status": status, "metadata": metadata or {}}
    return {"object": "refund", "id": id, "created": created, **fields}


def credit_note(id, customer, invoice, refunds):
    parts = [{"type": "refund", "refund": refund, "amount_refunded": amount} for refund, amount in refunds.items()]
    fields = {"customer": customer, "invoice": invoice, "status": "issued", "refunds": parts}
    return {"object": "credit_note", "id": id, "created": 0, **fields}


def from_records(records):
    """The objects for the content of a billing file. Amounts are taken as they are."""
    plans = {customer["id"]: customer.get("plan") for customer in records.get("customers", [])}
    moves = records.get("migrations", [])
    listed = {plan["id"] for plan in records.get("plans", [])}
    for name in {*plans.values(), *(move["from_plan"] for move in moves)} - listed - {None}:
        yield price(name) | {"active": False}
    for plan in records.get("plans", []):
        yield price(plan["id"], plan["amount"], plan["currency"], plan["interval"])
    for customer in records.get("customers", []):
        id, created = customer["id"], seconds(customer.get("created_at", "2025-01-01"))
        yield {"object": "customer", "id": id, "created": created} | {
            key: customer.get(key) for key in ("name", "email")
        }
        if plans[id] and "subscriptions" not in records:
            yield from subscription(f"sub_{id}", id, [plans[id]], started=created)
    for s in records.get("subscriptions", []):
        yield from subscription(s["id"], s["customer_id"], [s["plan"]], s["status"], seconds(s["started_at"]))
    for bill in records.get("invoices", []):
        move = next((move for move in moves if move["created_at"] == bill["created_at"]), None)
        yield from _invoice(bill, plans[bill["customer_id"]], move)
    yield from _charges(records.get("charges", []))
    for r in records.get("refunds", []):
        yield refund(r["id"], r["charge_id"], r["amount"], seconds(r["created_at"]), status=r["status"])


def _invoice(bill, plan, move):
    id, amount, created = bill["id"], bill["amount"], seconds(bill["created_at"])
    reason = "subscription_update" if move else "subscription_cycle"
    yield invoice(id, bill["customer_id"], amount, created, bill["currency"], bill.get("subscription_id"), reason)
    period = seconds(bill["period_start"]), seconds(bill["period_end"])
    if move and move["proration_charge_id"]:
        yield line(id, move["from_plan"], -2000, *period, proration=True)
        yield line(id, move["to_plan"], amount + 2000, *period, proration=True)
    else:
        yield line(id, plan, amount, *period)


def _charges(charges):
    """A retry is a second charge of the same payment intent. A second payment has an intent of its own."""
    to_retry = {}
    for c in charges:
        id, bill, created = c["id"], c.get("invoice_id"), seconds(c["created_at"])
        intent = to_retry.pop(bill, f"pi_{id}")
        made = charge(id, c["customer_id"], c["amount"], created, c["currency"], c["status"], intent)
        yield made | {"disputed": c.get("disputed", False)}
        if bill:
            yield payment(bill, intent, created, "paid" if c["status"] == "succeeded" else "open")
        if c["status"] == "failed":
            to_retry[bill] = intent
        if c.get("disputed"):
            yield {"object": "dispute", "id": f"du_{id}", "charge": id, "created": created, "status": "needs_response"}
