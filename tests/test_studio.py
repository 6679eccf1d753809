"""`langgraph dev`, driven over loopback as Studio drives it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from uuid import uuid4

import httpx
import pytest
from langgraph_sdk import get_sync_client

from tests.conftest import is_a_developers

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("studio")
    shutil.copy(ROOT / "langgraph.json", tmp_path)
    shutil.copytree(ROOT / "graphs", tmp_path / "graphs")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url, log = f"http://127.0.0.1:{port}", tmp_path / "server.log"
    command = [
        Path(sys.executable).with_name("langgraph"),
        "dev",
        "--no-browser",
        "--no-reload",
        "--port",
        str(port),
    ]
    quiet = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true", "TMPDIR": str(tmp_path)}
    own = {name: value for name, value in os.environ.items() if not is_a_developers(name)}
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=tmp_path, env=own | quiet, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while not is_up(url):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.3)
        yield get_sync_client(url=url, api_key=None)
    finally:
        server.kill()
        server.wait()


def is_up(url):
    try:
        return httpx.get(f"{url}/ok").is_success
    except httpx.TransportError:
        return False


def chat(client, thread, text=None, **options):
    """One run, sent as agent-chat-ui sends it. Returns the last state and the steps on the way."""
    typed = text and {"messages": [{"id": str(uuid4()), "type": "human", "content": [{"type": "text", "text": text}]}]}
    parts = list(client.runs.stream(thread, "support", input=typed, stream_mode=["values", "updates"], **options))
    assert [part.data for part in parts if part.event == "error"] == []
    steps = [step for part in parts if part.event == "updates" for step in part.data.items()]
    return [part.data for part in parts if part.event == "values"][-1], steps


def test_the_schemas_offer_a_chat_a_customer_and_a_short_output(client):
    [assistant] = client.assistants.search(graph_id="support")

    schemas = client.assistants.get_schemas(assistant["assistant_id"])

    assert {"messages", "customer_id", "text"} <= schemas["input_schema"]["properties"].keys()
    assert "required" not in schemas["input_schema"]
    assert schemas["output_schema"]["properties"].keys() == {"messages", "reply", "outcome", "progress"}
    assert "findings" in schemas["state_schema"]["properties"]
    assert schemas["context_schema"]["properties"]["customer_id"]["default"] == "cus_fernhill"


def test_a_chat_client_holds_a_conversation_and_edits_the_amount(client):
    thread = client.threads.create()["thread_id"]

    waiting, steps = chat(client, thread, "We were billed twice. The card is 4242 4242 4242 4242.")

    asked, answered = waiting["messages"]
    assert "4242 4242" not in asked["content"] and "approval to refund $800.00" in answered["content"]
    notes = " ".join(note for node, update in steps if node != "__interrupt__" for note in update["progress"])
    assert all(words in notes for words in ("Recalled (procedural)", "Called list_charges()", "Diagnosis: ch_103"))
    [interrupt] = client.threads.get_state(thread)["interrupts"]
    [request] = interrupt["value"]["action_requests"]
    assert (request["name"], request["args"]) == ("issue_refund", {"charge_id": "ch_103", "amount": 80000})
    assert interrupt["value"]["review_configs"][0]["allowed_decisions"] == ["approve", "edit", "reject"]

    def edited(amount):
        action = {"name": "issue_refund", "args": request["args"] | {"amount": amount}}
        return {"resume": {"decisions": [{"type": "edit", "edited_action": action}]}}

    chat(client, thread, command=edited("$5"))
    [again] = client.threads.get_state(thread)["interrupts"]
    assert again["value"]["action_requests"][0]["description"].startswith("Your answer was refused.")

    done, _ = chat(client, thread, command=edited("500"))

    assert done["outcome"]["status"] == "answered"
    assert [message["type"] for message in done["messages"]] == ["human", "ai", "ai"]
    assert "refunded $5.00" in done["messages"][-1]["content"]


def test_an_unknown_customer_is_told_so_and_the_thread_goes_on_with_a_known_one(client):
    thread = client.threads.create()["thread_id"]

    refused, _ = chat(client, thread, "When do we renew?", context={"customer_id": "cus_nobody"})
    known, _ = chat(client, thread, "When do we renew?", context={"customer_id": "cus_okapi"})
    same, _ = chat(client, thread, "Thanks")
    other, _ = chat(client, thread, "And we?", config={"configurable": {"customer_id": "cus_fernhill"}})

    assert "No customer has the id cus_nobody" in refused["messages"][-1]["content"]
    assert known["outcome"]["customer_id"] == same["outcome"]["customer_id"] == "cus_okapi"
    assert "belongs to another customer" in other["messages"][-1]["content"]


def test_a_fork_in_studio_pays_nothing_twice(client):
    thread, tern = client.threads.create()["thread_id"], {"context": {"customer_id": "cus_tern"}}
    chat(client, thread, "Please refund our annual renewal, we no longer want the subscription.", **tern)
    paid, _ = chat(client, thread, command={"resume": "approve"}, **tern)
    old = next(
        state
        for state in client.threads.get_history(thread, limit=50)
        if state["next"] == ["record"] and not state["values"]["turn"]["decided"]
    )
    turn = old["values"]["turn"]
    turn["message"]["id"] = "another"

    fork = client.threads.update_state(thread, {"turn": turn}, checkpoint=old["checkpoint"])
    chat(client, thread, checkpoint=fork["checkpoint"], **tern)
    again, _ = chat(client, thread, command={"resume": "approve"}, **tern)

    assert "refunded" in paid["reply"]
    assert "nothing was paid" in again["outcome"]["escalation"]


def test_the_form_of_a_customer_and_a_text_works_too(client):
    done = client.runs.wait(None, "support", input={"customer_id": "cus_tern", "text": "When do we renew?"})

    assert (done["outcome"]["customer_id"], done["messages"][-1]["content"]) == ("cus_tern", done["reply"])


def test_maintenance_runs_as_a_graph(client):
    assert client.runs.wait(None, "maintenance", input={}).keys() == {"consolidate", "decay", "find_insights"}
