import os
from contextlib import closing

import chromadb
import pytest
from hypothesis import HealthCheck, settings

from benchmarks.support import Clock, account
from ledgerly import Ledgerly
from ledgerly.billing.choice import open_billing
from ledgerly.settings import read_settings
from ledgerly.storage.stores import open_stores
from tests import servers
from tests.model_server import ModelServer
from tests.stripe_server import KEY, StripeServer

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
os.environ["LANGGRAPH_STRICT_MSGPACK"] = "true"


def pytest_addoption(parser):
    parser.addoption("--model", help="Run tests/test_real_model.py against this model.")
    parser.addoption("--model-url", default="https://api.openai.com/v1", help="Its endpoint.")
    parser.addoption("--servers", action="store_true", help="Also test on PostgreSQL and a Chroma server.")
    parser.addoption("--full", action="store_true", help="Run the kills, races and state machine at their full counts.")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("contract") and metafunc.config.getoption("--servers"):
        metafunc.parametrize("storage", ["embedded", "servers"], indirect=True)


@pytest.fixture(autouse=True)
def storage(request, no_real_model):
    if getattr(request, "param", None) == "servers":
        request.getfixturevalue("on_servers")


@pytest.fixture(scope="session")
def postgres(request):
    if not request.config.getoption("--servers"):
        pytest.skip("it needs --servers")
    with closing(servers.Postgres()) as server:
        yield server


@pytest.fixture(scope="session")
def chroma(postgres, tmp_path_factory):
    with closing(servers.Chroma(tmp_path_factory.mktemp("chroma") / "data")) as server:
        yield server


@pytest.fixture
def on_servers(postgres, chroma, monkeypatch):
    monkeypatch.setenv("LEDGERLY_DATABASE_URL", postgres.new_database())
    monkeypatch.setenv("LEDGERLY_CHROMA_URL", chroma.url)
    client = chromadb.HttpClient(chroma.url, settings=chromadb.Settings(anonymized_telemetry=False))
    for collection in client.list_collections():
        client.delete_collection(collection.name)


@pytest.fixture
def how_many(request):
    return lambda quick, full: full if request.config.getoption("--full") else quick


@pytest.fixture(autouse=True)
def no_real_model(monkeypatch):
    """No test can reach a paid service or a developer's own data, whatever their shell has set."""
    for name in filter(is_a_developers, list(os.environ)):
        monkeypatch.delenv(name)


def is_a_developers(variable):
    prefixes = ("LEDGERLY_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_", "STRIPE_")
    return variable.startswith(prefixes) and variable != "LEDGERLY_EMBEDDER"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def app(home, clock):
    with Ledgerly(home, clock=clock) as app:
        yield app


@pytest.fixture
def memory(app):
    return app.memory


@pytest.fixture
def double_charged(app):
    """The id of a customer who paid one $80 invoice twice, with ch_dup_a and then ch_dup_b."""
    app.billing.add(account("dup", "paid_twice"))
    return "dup"


@pytest.fixture
def customer(app):
    """The id of a customer with two ordinary renewals, and plans to choose from."""
    plans = [
        {"id": id, "amount": 8000, "currency": "usd", "interval": "month"} for id in ("starter", "pro", "business")
    ]
    app.billing.add(account("cus", "renewal") | {"plans": plans})
    return "cus"


@pytest.fixture
def with_policy(home, clock):
    """Opens the home with some policy files replaced."""

    def open_with(**files):
        for name, text in files.items():
            path = home / "policies" / f"{name.replace('__', '/')}.yaml"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return Ledgerly(home, clock=clock)

    return open_with


@pytest.fixture
def server(monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("LEDGERLY_MODEL", "scripted")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server


@pytest.fixture
def llm_app(server, home, clock, monkeypatch):
    monkeypatch.setenv("LEDGERLY_MODEL_RETRIES", "1")
    with Ledgerly(home, clock=clock) as app:
        app.billing.add(account("dup", "paid_twice"))
        yield app


@pytest.fixture
def fake_stripe(monkeypatch, clock):
    """Chooses Stripe, with writes on. The only source of a key, and it leaves the SDK no default host."""
    pytest.importorskip("stripe")
    for default in ("stripe.api_base", "stripe._stripe_client.DEFAULT_API_BASE"):
        monkeypatch.setattr(default, "nowhere:")
    monkeypatch.setattr("stripe.HTTPClient.INITIAL_DELAY", 0)
    monkeypatch.setattr("ledgerly.billing.stripe.connection.PAUSES", (0, 0, 0, 0))
    with StripeServer(clock) as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("LEDGERLY_STRIPE_URL", server.url)
        monkeypatch.setenv("LEDGERLY_BILLING", "stripe")
        monkeypatch.setenv("LEDGERLY_STRIPE_WRITES", "true")
        monkeypatch.setenv("STRIPE_API_KEY", KEY)
        yield server


@pytest.fixture
def open_backend(tmp_path, clock):
    """Opens the backend that the environment chooses, without the rest of the app."""
    with open_stores(tmp_path, []) as stores:
        yield lambda: open_billing(read_settings(), stores, clock)
