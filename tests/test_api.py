import json
import re
from contextlib import suppress
from unittest import SkipTest

import pytest
import schemathesis
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from benchmarks.serving import serving
from ledgerly.web.server import build

TWICE = {"customer_id": "dup", "text": "You billed us twice"}


@pytest.fixture
def stranger(app, double_charged):
    return TestClient(build(app), base_url="http://127.0.0.1")


@pytest.fixture
def as_role(app, stranger):
    def client(role):
        headers = {"Authorization": f"Bearer {app.tokens.create(f'the {role}er', role=role)}"}
        return TestClient(stranger.app, base_url="http://127.0.0.1/api", headers=headers)

    return client


def operations(client):
    paths = client.app.openapi()["paths"]
    return [(verb, re.sub(r"\{\w+\}", "x", path)) for path in paths for verb in paths[path] if path != "/healthz"]


def test_a_helpdesk_submits_a_reviewer_approves_and_the_trail_has_their_name(app, as_role):
    helpdesk, reviewer = as_role("submit"), as_role("review")
    first, again = (helpdesk.post("/tickets", json=TWICE | {"message_id": "m1"}).json() for _ in range(2))
    [approval] = reviewer.get("/approvals").json()

    assert helpdesk.post(f"/approvals/{approval['id']}/approve").status_code == 403
    paid, twice = (reviewer.post(f"/approvals/{approval['id']}/approve", json={"amount": 500}) for _ in range(2))

    reply = paid.json()["reply"]
    assert first == again and (twice.status_code, twice.json()["error"]["code"]) == (409, "conflict")
    assert (app.approval(approval["id"]).decided_by, len(app.billing.refunds("dup"))) == ("the reviewer", 1)
    assert helpdesk.get(f"/tickets/{first['ticket_id']}").json()["turns"][-1]["outcome"]["reply"] == reply


def test_no_route_answers_without_a_token_and_only_two_answer_a_helpdesk(app, stranger, as_role):
    helpdesk, revoked = as_role("submit"), app.tokens.create("gone", role="review")
    app.tokens.revoke("gone")
    stranger.get("/sign-in", params={"token": app.tokens.create("cookie", role="review")})

    for verb, path in [*operations(stranger), ("get", "/api/unknown")]:
        for headers in ({}, {"Authorization": "Bearer "}, {"Authorization": f"Bearer {revoked}"}):
            assert stranger.request(verb, path, headers=headers).status_code == 401, path
    allowed = [
        (verb, path) for verb, path in operations(stranger) if helpdesk.request(verb, path[4:]).status_code != 403
    ]
    assert allowed == [("post", "/api/tickets"), ("get", "/api/tickets/x")]
    assert stranger.get("/healthz").status_code == 200


def test_a_list_comes_in_pages(as_role):
    api = as_role("review")
    ids = [api.post("/tickets", json=TWICE | {"text": "thanks"}).json()["ticket_id"] for _ in range(3)]

    first = api.get("/tickets", params={"limit": 2})
    last = api.get(f"/tickets{first.links['next']['url']}")

    assert [ticket["id"] for ticket in first.json() + last.json()] == ids and not last.links


def test_memory_can_be_read_corrected_and_erased_whatever_the_id(app, as_role):
    api, customer = as_role("review"), "/customers/a%2Fb%20%C3%A9"
    fact = app.memory.remember("a/b é", "Dana is our billing owner.", kind="semantic")

    api.post(f"/memories/{fact.id}/correct", json={"text": "Priya Nair"})

    assert api.get(f"{customer}/profile").json() == {"billing_owner": "Priya Nair"}
    assert api.post(f"{customer}/erase").json()["erased"]["memories"] == 2
    assert api.get(f"{customer}/memories").json() == []


def test_a_fact_is_changed_and_a_claim_accepted_under_the_reviewers_name(app, as_role):
    api = as_role("review")
    fact = app.memory.remember("c", "Dana is our billing owner.", kind="semantic")
    changed = api.post(f"/memories/{fact.id}/change", json={"text": "Priya"}).json()
    claim = app.memory.remember("c", "Omar is our billing owner.", kind="semantic")

    accepted = api.post(f"/memories/{claim.id}/accept").json()

    assert api.get("/customers/c/profile").json() == {"billing_owner": "Omar"}
    assert all(memory["data"]["edits"][0]["by"] for memory in (changed, accepted))
    assert "only an outranked claim" in api.post(f"/memories/{claim.id}/accept").text


def test_a_foreign_host_a_huge_body_and_a_flood_are_refused(app, as_role, monkeypatch):
    api = as_role("review")
    assert api.get("/approvals", headers={"Host": "127.0.0.1.rebound.example:8000"}).status_code == 400
    assert api.post("/tickets", content=b" " * 2_000_001).status_code == 413
    assert api.post("/tickets", content=iter([b" " * 1_500_000] * 2)).status_code == 413
    assert api.post("/tickets", content=b"[" * 500_000, headers={"Content-Type": "application/json"}).status_code == 400

    monkeypatch.setenv("LEDGERLY_RATE_LIMIT", "8")
    slow = TestClient(build(app), base_url="http://localhost/api", headers=api.headers)
    assert [slow.get("/approvals").status_code for _ in range(3)] == [200, 200, 429]


def test_a_forged_form_pays_nothing(app, stranger):
    [approval] = app.handle(**TWICE).approvals
    page = stranger.get("/sign-in", params={"token": app.tokens.create("Mo", role="review")})
    csrf, approve = re.search(r'name="csrf" value="(\w+)"', page.text)[1], f"/approvals/{approval.id}/approve"

    for sent, site in (("guess", "same-origin"), (csrf, "same-site"), (csrf, "cross-site")):
        forged = stranger.post(approve, data={"csrf": sent, "amount": "80"}, headers={"Sec-Fetch-Site": site})
        assert forged.status_code == 403

    assert app.billing.refunds("dup") == [] and "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert "Refunded $80.00" in stranger.post(approve, data={"csrf": csrf, "amount": "80"}).text


def test_a_person_answers_an_escalated_ticket_and_closes_it(app, as_role):
    api = as_role("review")
    id = api.post("/tickets", json=TWICE | {"text": "I want to talk to a human."}).json()["ticket_id"]

    answers = [api.post(f"/tickets/{id}/answer", json={"text": "Our VAT number is DE123456789."}) for _ in range(2)]

    assert [answer.status_code for answer in answers] == [204, 422] and app.tickets(status="escalated") == []
    assert app.thread(id).turns[-1].by == "the reviewer" and "tax_id" not in app.memory.profile("dup")


def test_schemathesis_finds_no_server_error(app, as_role, monkeypatch, how_many):
    monkeypatch.setenv("LEDGERLY_RATE_LIMIT", "1000000")
    server, headers = build(app, hosts=["testserver"]), {"Authorization": as_role("review").headers["Authorization"]}
    outcome, tried = app.handle(**TWICE), set()
    real = {"customer_id": "dup", "ticket_id": outcome.ticket_id, "id": outcome.approvals[0].id}
    schema = schemathesis.openapi.from_asgi("/openapi.json", server)

    for operation in (result.ok() for result in schema.get_all_operations()):
        for mode in schemathesis.GenerationMode:

            @settings(max_examples=how_many(4, 100))
            @given(operation.as_strategy(mode), st.booleans())
            def attempt(case, with_real_ids):
                if with_real_ids:
                    case.path_parameters.update({name: real[name] for name in case.path_parameters if name in real})
                tried.add(case.operation.label)
                assert case.call(headers=headers).status_code < 500

            with suppress(Unsatisfiable, SkipTest):  # a route with no input has no wrong input
                attempt()

    assert len(tried) == len(operations(as_role("submit"))) + 1


def test_the_server_logs_no_ticket_text_and_ends_cleanly(app, home, double_charged):
    with serving(home, "--maintain-every", "0.01") as worker:
        worker.api.post("/tickets", json=TWICE | {"text": "Our zanzibarwidget broke."})
        worker.api.get("/tickets", params={"q": "zanzibarwidget"})
        while "maintenance" not in worker.log.read_text():
            worker.api.get("/approvals")

    lines = [json.loads(line) for line in worker.log.read_text().splitlines() if line.startswith("{")]
    assert {"route": "/api/tickets", "status": 200, "by": "api"}.items() <= next(
        e for e in lines if "route" in e
    ).items()
    assert "zanzibarwidget" not in worker.log.read_text() and worker.process.returncode == 0
    assert app.export("dup")["jobs"] == []
