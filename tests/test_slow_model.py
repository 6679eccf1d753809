"""While the model hangs on one customer's tickets, the server goes on serving everyone else."""

import json
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from threading import Event

import pytest

from benchmarks.serving import serving
from benchmarks.support import account
from tests.model_server import HANG, routed


@pytest.fixture
def released(llm_app, server):
    """The model answers a message that says "slowly" only once this is set."""

    def route(request):
        if "slowly" in json.dumps(request["messages"][-1]):
            event.wait(120)
        return routed("small_talk")

    event = Event()
    llm_app.handle("dup", "You billed us twice")
    for id in ("slow", "other"):
        llm_app.billing.add(account(id, "renewal"))
    server.script |= {"route": [route], "act": ["done"]}
    yield event
    event.set()


def send(worker, customer_id, text):
    return worker.api.post("/tickets", json={"customer_id": customer_id, "text": text})


def test_one_customers_flood_waits_alone_and_is_bounded(llm_app, home, released, monkeypatch):
    monkeypatch.setenv("LEDGERLY_QUEUE_LIMIT", "160")  # 40 for one customer, which is more than there are threads
    with serving(home) as worker, ThreadPoolExecutor(41) as pool:
        flood = [pool.submit(send, worker, "slow", f"Hello slowly {n}") for n in range(41)]
        [refused], _ = wait(flood, return_when=FIRST_COMPLETED)

        [approval] = worker.api.get("/approvals").json()
        served = [send(worker, "other", "Hello"), worker.api.post(f"/approvals/{approval['id']}/approve")]
        still_waiting = sum(not each.done() for each in flood)
        released.set()
        wait(flood)

    assert (refused.result().status_code, refused.result().headers["Retry-After"]) == (429, "10")
    assert [response.status_code for response in served] == [200, 200] and still_waiting == 40
    assert len(llm_app.tickets(customer_id="slow")) == [each.result().status_code for each in flood].count(200) == 40


def test_a_full_queue_refuses_tickets_and_still_takes_decisions(llm_app, home, released, monkeypatch):
    monkeypatch.setenv("LEDGERLY_QUEUE_LIMIT", "4")
    monkeypatch.setenv("LEDGERLY_TICKETS_AT_ONCE", "2")
    for n in range(5):
        llm_app.billing.add(account(f"c{n}", "renewal"))
    with serving(home) as worker, ThreadPoolExecutor(5) as pool:
        sent = [pool.submit(send, worker, f"c{n}", "Hello slowly") for n in range(5)]
        [refused], _ = wait(sent, return_when=FIRST_COMPLETED)

        paid = worker.api.post(f"/approvals/{llm_app.approvals()[0].id}/approve")
        released.set()
        wait(sent)

    assert refused.result().json()["error"]["code"] == "too_many_requests"
    assert paid.status_code == 200 and len(llm_app.billing.refunds("dup")) == 1


def test_a_message_that_the_model_failed_on_is_remembered_without_it(server, home, clock, monkeypatch, request):
    monkeypatch.setenv("LEDGERLY_MODEL_TIMEOUT", "0.2")
    server.script["route"] = [HANG]
    app = request.getfixturevalue("llm_app")

    outcome = app.handle("dup", "Dana Whitfield is our billing owner.")

    assert outcome.status == "escalated" and app.memory.profile("dup")["billing_owner"] == "Dana Whitfield"
    assert server.requests["extract"] == []
