"""A strict imitation of the part of Stripe's API that Ledgerly uses, on loopback.

It refuses what Stripe refuses, and is less generous: a page holds two objects, and a list inside an object holds one.
"""

import json
import re
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

from tests import stripe_objects
from tests.local_server import LocalServer
from tests.stripe_objects import DAY, MONTH

KEY = "rk_test_NotARealKey0123456789"
VERSION = "2026-12-16.endive"

HANG = "never answer, and do nothing"
HANG_AFTER = "do it, then never answer"
FAIL_AFTER = "do it, then answer 500"

LISTS = {
    "customers": ("customer", {"email"}),
    "prices": ("price", {"active", "type"}),
    "subscriptions": ("subscription", {"customer", "status"}),
    "subscription_items": ("subscription_item", {"subscription"}),
    "invoices": ("invoice", {"customer"}),
    "invoice_payments": ("invoice_payment", {"invoice"}),
    "charges": ("charge", {"customer"}),
    "refunds": ("refund", {"charge"}),
    "disputes": ("dispute", {"charge"}),
    "credit_notes": ("credit_note", {"customer"}),
}
INNER_LISTS = {
    ("customer", "subscriptions"): ("subscription", "/v1/customers/{}/subscriptions"),
    ("subscription", "items"): ("subscription_item", "/v1/subscription_items?subscription={}"),
    ("invoice", "lines"): ("line_item", "/v1/invoices/{}/lines"),
    ("invoice", "payments"): ("invoice_payment", "/v1/invoice_payments?invoice={}"),
    ("charge", "refunds"): ("refund", "/v1/charges/{}/refunds"),
}
ALWAYS_INCLUDED = ("items", "lines")
ON_REQUEST = {
    ("price", "currency_options"): lambda options: None,
    ("price", "product"): lambda product: product["id"],
    ("invoice", "discounts.source.coupon"): lambda discounts: [each["id"] for each in discounts],
}
"""Fields that are held expanded, and what each is when it has not been asked for."""


class ApiError(Exception):
    def __init__(self, status, message, **fields):
        self.answer = status, {"error": {"type": "invalid_request_error", "message": message, **fields}}


class StripeServer(LocalServer):
    """`objects` is the account, by id. `faults["POST /v1/refunds"]` lists what befalls the next such requests.

    A fault is an HTTP status, raw bytes, HANG, HANG_AFTER, FAIL_AFTER, or a function to call first.
    """

    def __init__(self, clock):
        self.objects = {}
        self.faults = defaultdict(list)
        self.requests = []
        self.headers = []
        self.page_size, self.inner_size = 2, 1
        self.new_refunds = "succeeded"
        self.has_search = True
        self.forbidden = set()
        self._clock = clock
        self._keys = {}
        self._lock = threading.Lock()
        super().__init__(self._handler())

    def add(self, records):
        self.put(*stripe_objects.from_records(records))

    def put(self, *objects):
        self.objects |= {each["id"]: each for each in objects}

    def all(self, kind, **fields):
        """Newest first."""
        found = [o for o in self.objects.values() if o["object"] == kind and fields.items() <= o.items()]
        return sorted(found, key=lambda each: each["created"])[::-1]

    @property
    def writes(self):
        return [request for request in self.requests if request.startswith("POST")]

    @property
    def _now(self):
        return int(self._clock().timestamp())

    def _answer(self, method, path, params, headers):
        request = f"{method} {path}"
        self.requests.append(request)
        self.headers.append(headers)
        fault = self.faults[request].pop(0) if self.faults[request] else None
        if callable(fault):
            fault()
        if isinstance(fault, int):
            return ApiError(fault, "Scripted failure.").answer
        if isinstance(fault, bytes):
            return 200, fault
        if fault is not HANG:
            with self._lock:
                answer = _attempt(self._serve, method, path.split("/")[2:], params, headers)
        if fault in (HANG, HANG_AFTER):
            self._closing.wait(30)
            return None
        return ApiError(500, "Scripted failure.").answer if fault is FAIL_AFTER else answer

    def _serve(self, method, path, params, headers):
        if (key := headers.get("Authorization", "").removeprefix("Bearer ")) != KEY:
            raise ApiError(401, f"That key is not valid: {key[:8]}****{key[-4:]}")
        if headers.get("Stripe-Version") != VERSION:
            raise ApiError(400, f"These objects have the shapes of {VERSION}. Check them against the new version.")
        if method == "GET":
            expand = [params.pop(name) for name in list(params) if re.fullmatch(r"expand\[\d+\]", name)]
            return 200, self._get(path, params, expand)
        key = headers["Idempotency-Key"]
        if key not in self._keys or self._now - self._keys[key][0] >= DAY:
            self._keys[key] = self._now, (path, params), json.dumps(_attempt(self._post, path, params))
        _, first_request, first_answer = self._keys[key]
        if first_request != (path, params):
            raise ApiError(400, "That idempotency key was used with other parameters.", type="idempotency_error")
        return json.loads(first_answer)

    def _get(self, path, params, expand):
        kind, filters = LISTS.get(path[0], (None, None))
        match path:
            case ["customers", "search"]:
                return self._search(params, expand)
            case [name] if kind:
                _only(params, "limit", "starting_after", *filters)
                return self._page(self._filtered(kind, params), f"/v1/{name}", params, expand)
            case [_, id] if kind:
                _only(params)
                return self._shown(self._one(kind, id, 404), expand)
            case [_, id, name] if (kind, name) in INNER_LISTS:
                _only(params, "limit", "starting_after")
                inner, url = INNER_LISTS[kind, name]
                return self._page(self._filtered(inner, {kind: id}), url.format(id), params, expand)
        raise ApiError(404, "No such URL.")

    def _filtered(self, kind, params):
        wanted = {name: value for name, value in params.items() if name not in ("limit", "starting_after", "status")}
        if "active" in wanted:
            wanted["active"] = {"true": True, "false": False}[wanted["active"].lower()]
        if "customer" in wanted:
            self._one("customer", wanted["customer"], 400)
        hidden = "canceled" if kind == "subscription" and params.get("status") != "all" else object()
        return [each for each in self.all(kind, **wanted) if each.get("status") != hidden]

    def _search(self, params, expand):
        """Like Stripe's, it matches any email that contains the words asked for."""
        _only(params, "query", "limit", "page")
        query = re.fullmatch(r'email:"((?:[^"\\]|\\.)*)"', params.get("query", ""))
        if not query or not self.has_search:
            raise ApiError(400, "That search cannot be made.")
        email = re.sub(r"\\(.)", r"\1", query[1]).lower()
        found = [each for each in self.all("customer") if email in (each.get("email") or "").lower()]
        page = self._page(found, "/v1/customers/search", {"starting_after": params.get("page")}, expand)
        return page | {"object": "search_result", "next_page": page["data"][-1]["id"] if page["has_more"] else None}

    def _page(self, found, url, params, expand, size=None):
        if not 1 <= (limit := int(params.get("limit", 10))) <= 100:
            raise ApiError(400, "The limit must be from 1 to 100.", param="limit")
        if any(not name.startswith("data.") for name in expand):
            raise ApiError(400, "An expansion in a list starts with data.", param="expand")
        if after := params.get("starting_after"):
            found = found[[each["id"] for each in found].index(after) + 1 :]
        size = min(limit, size or self.page_size)
        data = [self._shown(each, [name.removeprefix("data.") for name in expand]) for each in found[:size]]
        return {"object": "list", "url": url, "has_more": len(found) > size, "data": data}

    def _shown(self, found, expand=()):
        kind, id = found["object"], found["id"]
        if found.get("deleted"):
            return {"object": kind, "id": id, "deleted": True}
        if unknown := [name for name in expand if (kind, name) not in INNER_LISTS | ON_REQUEST]:
            raise ApiError(400, f"{unknown[0]} cannot be expanded.", param="expand")
        if forbidden := self.forbidden & {kind, *expand}:
            raise ApiError(403, f"This key may not read {forbidden.pop()}.")
        shown = dict(found)
        for (owner, name), unexpanded in ON_REQUEST.items():
            if owner == kind and name not in expand and (field := name.partition(".")[0]) in found:
                shown[field] = unexpanded(found[field])
        for (owner, name), (inner, url) in INNER_LISTS.items():
            if owner == kind and name in (*expand, *ALWAYS_INCLUDED):
                shown[name] = self._page(self._filtered(inner, {kind: id}), url.format(id), {}, [], self.inner_size)
        return shown | ({"price": self.objects[found["price"]]} if kind == "subscription_item" else {})

    def _one(self, kind, id, status):
        if self.objects.get(id, {}).get("object") != kind:
            raise ApiError(status, f"There is no {kind} {id}.", code="resource_missing", param=kind)
        return self.objects[id]

    def _post(self, path, params):
        metadata = {name[9:-1]: value for name, value in params.items() if name.startswith("metadata[")}
        if any(len(name) > 40 or len(value) > 500 for name, value in metadata.items()):
            raise ApiError(400, "The metadata is too long.", param="metadata")
        params = {name: value for name, value in params.items() if not name.startswith("metadata[")}
        match path:
            case ["refunds"]:
                return 200, self._refund(params, metadata)
            case ["subscriptions", id]:
                return 200, self._update(self._one("subscription", id, 404), params, metadata)
        raise ApiError(404, "No such URL.")

    def _refund(self, params, metadata):
        _only(params, "charge", "amount", "reason")
        if params.get("reason") not in (None, "duplicate", "requested_by_customer"):
            raise ApiError(400, "Stripe would block-list the card for fraudulent, and knows no other reason.")
        charge = self._one("charge", params.get("charge"), 400)
        live = [r for r in self.all("refund", charge=charge["id"]) if r["status"] not in ("failed", "canceled")]
        left = charge["amount_captured"] - sum(refund["amount"] for refund in live)
        amount = int(params.get("amount", left))
        if any(d["status"] not in ("won", "warning_closed") for d in self.all("dispute", charge=charge["id"])):
            raise ApiError(400, "The charge is under dispute.", code="charge_disputed")
        if charge["status"] != "succeeded" or not charge["captured"]:
            raise ApiError(400, "The charge took no money.", code="charge_not_refundable")
        if left == 0:
            raise ApiError(400, "The charge is refunded in full.", code="charge_already_refunded")
        step = {"isk": 100, "ugx": 100, "kwd": 10}.get(charge["currency"], 1)
        if not 0 < amount <= left or amount % step:
            raise ApiError(400, f"The amount must be a multiple of {step}, up to the {left} left.", param="amount")
        id = f"re_{len(self.objects)}"
        self.put(
            stripe_objects.refund(id, charge["id"], amount, self._now, charge["currency"], self.new_refunds, metadata)
        )
        return self.objects[id]

    def _update(self, subscription, params, metadata):
        _only(params, "items[0][id]", "items[0][price]", "items[0][quantity]", "proration_behavior", "payment_behavior")
        item = self._one("subscription_item", params.get("items[0][id]"), 400)
        old, new = self.objects[item["price"]], self._one("price", params.get("items[0][price]"), 400)
        item |= {"price": new["id"], "quantity": int(params.get("items[0][quantity]", 1))}
        subscription["metadata"] |= metadata
        if old != new and params.get("proration_behavior") == "always_invoice":
            id, now, customer = f"in_{len(self.objects)}", self._now, subscription["customer"]
            halves = {old["id"]: -old["unit_amount"] // 2, new["id"]: new["unit_amount"] // 2}
            due = max(0, sum(halves.values()))
            self.put(stripe_objects.invoice(id, customer, due, now, "usd", subscription["id"], "subscription_update"))
            for price, amount in halves.items():
                self.put(stripe_objects.line(id, price.removeprefix("price_"), amount, now, now + MONTH // 2, True))
            if due:
                self.put(stripe_objects.charge(f"ch_{id}", customer, due, now))
                self.put(stripe_objects.payment(id, f"pi_ch_{id}", now))
        return self._shown(subscription)

    def _handler(self):
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                params = dict(parse_qsl(form or url.query, keep_blank_values=True))
                if response := answer(self.command, url.path, params, self.headers):
                    status, body = response
                    body = body if isinstance(body, bytes) else json.dumps(body).encode()
                    self.send_response(status)
                    self.send_header("Content-Type", "application/json")
                    self.send_header("Content-Length", str(len(body)))
                    self.send_header("Request-Id", "req_1")
                    self.end_headers()
                    self.wfile.write(body)

            def do_POST(self):
                self.do_GET()

            def log_message(self, *_):
                pass

        return Handler


def _attempt(step, *args):
    try:
        return step(*args)
    except ApiError as error:
        return error.answer


def _only(params, *known):
    for name, value in params.items():
        if name not in known or not value:
            code = "parameter_invalid_empty" if name in known else "parameter_unknown"
            raise ApiError(400, f"The parameter {name} is unknown or empty.", code=code, param=name)
