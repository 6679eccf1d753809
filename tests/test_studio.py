"""`langgraph dev`, driven over loopback as Studio drives it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from langgraph_sdk import get_sync_client

ROOT = Path(__file__).parent.parent


@pytest.fixture
def client(tmp_path):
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
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=tmp_path, env=os.environ | quiet, stdout=output, stderr=output)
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


def test_a_ticket_runs_through_interrupt_and_resume(client):
    [assistant] = client.assistants.search(graph_id="support")
    form = client.assistants.get_schemas(assistant["assistant_id"])["input_schema"]
    assert form["required"] == ["customer_id", "text"]
    thread = client.threads.create()["thread_id"]

    waiting = client.runs.wait(thread, "support", input={"customer_id": "cus_fernhill", "text": "We were billed twice"})

    [interrupt] = waiting["__interrupt__"]
    [request] = interrupt["value"]["action_requests"]
    assert (request["name"], request["args"]) == ("issue_refund", {"charge_id": "ch_103", "amount": 80000})
    assert interrupt["value"]["review_configs"][0]["allowed_decisions"] == ["approve", "edit", "reject"]

    lowered = {
        "type": "edit",
        "edited_action": {"name": "issue_refund", "args": request["args"] | {"amount": 500}},
    }
    done = client.runs.wait(thread, "support", command={"resume": {interrupt["id"]: {"decisions": [lowered]}}})

    assert done["outcome"]["status"] == "answered"
    assert "refunded $5.00" in done["reply"]
    assert client.runs.wait(None, "maintenance", input={}).keys() == {"consolidate", "decay", "find_insights"}
