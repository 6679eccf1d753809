"""A marker is planted in every private field, and looked for in all that a `submit` token or an MCP client is told."""

import json

import pytest
from fastapi.testclient import TestClient

from benchmarks.support import account
from ledgerly.support import visibility
from ledgerly.web.server import build
from tests.test_mcp import ask

MARKER = "zanzibar"
TWICE = "You billed us twice"


@pytest.fixture
def clients(app):
    server = build(app)
    headers = ({"Authorization": f"Bearer {app.tokens.create(role, role=role)}"} for role in ("submit", "review"))
    return [TestClient(server, base_url="http://127.0.0.1/api", headers=each) for each in headers]


@pytest.fixture
def ticket(app):
    """A rejected refund, with the marker in all that the team wrote and in billing's own notes."""
    records = account("dup", "paid_twice")
    records["charges"][1]["metadata"] = {"note": f"{MARKER} in billing"}
    app.billing.add(records)
    app.memory.remember("dup", f"When they say billed twice, see the {MARKER} file.", source="operator")
    app.memory.remember("dup", f"The account is on the {MARKER} list.", kind="semantic", source="operator")
    first = app.handle("dup", TWICE)
    app.reject(first.approvals[0].id, by=f"{MARKER} reviewer", reason=f"{MARKER} suspects fraud")
    app.feedback(first.ticket_id, correct=False, by=f"{MARKER} auditor", note=f"{MARKER} note")
    return first.ticket_id


def test_a_submit_token_sees_nothing_private(clients, ticket):
    def everything(client):
        message = {"customer_id": "dup", "text": f"{TWICE}, and you rejected the refund. Please refund it."}
        sent = [
            client.post("/tickets", json=message | {"text": text, "ticket_id": id, "message_id": f"{id} {text}"})
            for id in (ticket, "another")
            for text in (message["text"], "Why was it rejected?", "What do you know about us?", "Get me a human.")
        ]
        responses = [*sent, *(client.get(f"/tickets/{id}") for id in (ticket, "another"))]
        assert {response.status_code for response in responses} == {200}
        return [response.json() for response in responses]

    submitted, reviewed = map(everything, clients)

    assert MARKER not in json.dumps(submitted).lower()
    for planted in ("in billing", "file", "reviewer", "suspects fraud", "auditor", "note"):
        assert f"{MARKER} {planted}" in json.dumps(reviewed)
    for own, full in zip(submitted[:-2], reviewed[:-2], strict=True):
        assert own.keys() == full.keys() and own["reply"] == full["reply"]
        assert [approval["id"] for approval in own["approvals"]] == [approval["id"] for approval in full["approvals"]]
        assert own["escalation"] == (full["escalation"] and visibility.HANDED_OVER)


def test_an_mcp_client_sees_nothing_private(app, ticket):
    searches = [("search_memory", {"customer_id": "dup", "query": query}) for query in ("refund rejected", MARKER)]
    request = "request_refund", {"customer_id": "dup", "message": TWICE, "ticket_id": ticket}

    _, results = ask(app, *searches, request, ("get_profile", {"customer_id": "dup"}))

    told = json.dumps([result.structured_content for result in results])
    assert "ch_dup_b" in told and MARKER not in told.lower()


def test_the_allow_list_names_only_fields_that_exist():
    for kind, names in visibility.VISIBLE.items():
        assert set(names.split()) <= kind.model_fields.keys()
