"""Memory on its own: the whole lifecycle, with nothing of the support desk."""

import asyncio
import json
import subprocess
import sys
from datetime import timedelta

import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_openai import ChatOpenAI

from ledgerly import Ledgerly
from ledgerly.errors import InvalidInputError, StorageError
from ledgerly.memory import open_memory
from ledgerly.upkeep.erasure import Eraser
from tests.model_server import ModelServer, prompt

SEAT = {"seat": {"label": "Seat", "examples": ["I prefer window seats."], "choices": ["window", "aisle"]}}


@pytest.fixture
def memory(home, clock):
    with open_memory(home, clock=clock) as memory:
        yield memory


def facts(memory, user="ana"):
    return [each.text for each in memory.list(user) if each.mentions]


def test_it_loads_no_billing_and_holds_no_runbook(home):
    program = """if True:
        import sys
        from ledgerly.memory import open_memory
        with open_memory(sys.argv[1]) as memory:
            memory.remember("ana", "I was charged twice at the gym.")
            print(memory.list(None), [r.memory.kind for r in memory.recall("ana", "refund a duplicate charge")])
        print([name for name in sys.modules if name.startswith(("ledgerly.billing", "ledgerly.agent"))])
    """
    done = subprocess.run([sys.executable, "-c", program, home], capture_output=True, text=True, check=True)

    assert done.stdout.splitlines() == ["[] ['episodic']", "[]"]
    assert not (home / "sandbox.sqlite").exists()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("We host on AWS.", "We migrated everything to GCP."),
        ("I live in Leeds.", "I've moved to Porto."),
        ("I work at Ostrava Glass.", "I work for Pellam Rail now."),
        ("I love sushi.", "I don't like sushi any more."),
        ("I like window seats.", "Actually, I prefer aisle seats."),
        ("I drink coffee.", "I've given up coffee."),
        ("My favourite colour is green.", "My favourite colour is orange."),
        ("I'm vegan.", "I'm vegetarian now."),
    ],
)
def test_a_change_replaces_the_fact_and_the_past_keeps_it(memory, clock, first, second):
    then = clock() - timedelta(days=30)
    memory.remember("ana", first, at=then)
    memory.remember("ana", second)

    assert [text in second for text in facts(memory)] == [True]
    assert first in [each.text for each in memory.list("ana", as_of=then + timedelta(days=1))]


@pytest.mark.parametrize(
    "said",
    [
        ["I love Italian food.", "I love Thai food."],
        ["I prefer short flights.", "I prefer morning flights."],
        ["I like cats.", "Actually I also like big cats."],
        ["I work at a coffee shop.", "I gave up coffee."],
        ["I'm allergic to peanuts.", "I have a shellfish allergy."],
        ["Mushrooms are a hard no for me.", "Our flat has no oven, only a hob."],
    ],
)
def test_what_can_be_true_together_stands_together(memory, said):
    for text in said:
        memory.remember("ana", text)

    assert facts(memory) == said


@pytest.mark.parametrize(
    "text", ["Book me a table for two.", "I love it!", "Do I like window seats?", "If I lived in Rome I'd walk more."]
)
def test_a_request_a_reaction_or_a_supposition_is_no_fact(memory, text):
    memory.remember("ana", text)

    assert facts(memory) == []


@pytest.mark.parametrize("text", ["I moved to Postgres.", "I moved to Porto in 2010.", "From now on, call me Sam."])
def test_what_only_looks_like_a_change_changes_nothing(memory, text):
    memory.remember("ana", "I live in Leeds.")
    memory.remember("ana", text)

    assert "I live in Leeds." in facts(memory) and memory.profile("ana") == {}


def test_an_erasure_warns_of_a_namespace_that_has_the_id_in_another_place(memory, caplog):
    memory.as_store().put(("memories", "7"), "k", {})

    memory.erase(7)

    assert "user_at=1" in caplog.text


def test_a_persons_address_is_no_billing_address(memory):
    memory.remember("ana", "My address is 12 Mill Lane, Leeds LS1 4AB. Please write to me in German.")

    assert memory.profile("ana") == {"language": "German"}
    assert "My address is 12 Mill Lane" in facts(memory)


def test_a_field_of_your_own_is_set_changed_and_denied(home, clock):
    own = SEAT | {"goal": {"label": "Goal", "examples": ["My goal is a marathon."]}, "tax_id": {"label": "VAT"}}
    with open_memory(home, profile=own, clock=clock) as memory:
        memory.remember("ana", "I like window seats. My goal is a fast 10k. Our VAT number is DE123456789.")
        assert memory.profile("ana") == {"seat": "window", "goal": "a fast 10k", "tax_id": "DE123456789"}

        for text, seat in [("I love window shopping.", "window"), ("I prefer the aisle.", "aisle")]:
            memory.remember("ana", text)
            assert memory.profile("ana")["seat"] == seat
        memory.remember("ana", "I hate aisle seats.")
        assert "seat" not in memory.profile("ana")


def test_your_model_reads_the_facts_and_is_told_nothing_of_billing(home):
    fact = {"quote": "am Gang", "key": "seat", "value": "aisle"}
    with ModelServer() as server:
        server.script["extract"] = [json.dumps({"facts": [fact]})]
        model = ChatOpenAI(model="scripted", base_url=server.url, api_key="none")
        with open_memory(home, model=model, profile=SEAT | {"seat": SEAT["seat"] | {"verbatim": False}}) as memory:
            memory.remember("ana", "Ich sitze am liebsten am Gang.")

            assert memory.profile("ana") == {"seat": "aisle"}
    assert "illing" not in prompt(server.requests["extract"][0])


def test_your_embeddings_index_it_and_others_are_refused(home):
    with open_memory(home, embeddings=DeterministicFakeEmbedding(size=24)) as memory:
        memory.remember("ana", "The kayak is in locker 17.")
        assert "locker 17" in memory.recall("ana", "kayak locker")[0].memory.text

    with pytest.raises(StorageError, match="another model"):
        open_memory(home)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"model": "gpt-5"}, "model: 'gpt-5' is not a LangChain BaseChatModel"),
        ({"embeddings": object()}, "lacks embed_documents"),
        ({"profile": {"seat": {"examples": ["x"]}}}, "profile: seat.label"),
        ({"profile": ["seat"]}, "profile: Input should be a valid dictionary"),
        ({"clock": lambda: "today"}, "The clock returned"),
    ],
)
def test_a_bad_argument_is_named_before_anything_is_made(home, arguments, error):
    with pytest.raises(InvalidInputError, match=error):
        open_memory(home, **arguments)

    assert not home.exists()


def test_it_can_be_awaited(memory):
    async def both():
        await memory.aremember("ana", "The kayak is in locker 17.", ticket_id="t")
        return await memory.arecall("ana", "Where is the kayak?", k=1)

    assert [entry.memory.ticket_id for entry in asyncio.run(both())] == ["t"]


def test_maintenance_lets_an_episode_fade_and_keeps_a_taste(memory, clock):
    for text in ("Find me a flight to Lisbon.", "I like window seats."):
        memory.remember("ana", text, at=clock() - timedelta(days=200))

    memory.maintain()

    assert [each.text for each in memory.list("ana")] == ["I like window seats."]


@pytest.mark.contract
def test_erasure_takes_the_memories_and_the_namespaces_of_one_user(memory, home):
    for user, pet in (("ana", "Quillibert"), ("ben", "Zorbanox")):
        memory.remember(user, f"My ferret's name is {pet}.")
        memory.as_store().put((user, "notes"), "k", {"text": f"Feed {pet} twice on each of the days"})
        memory.as_store(user_at=1).put(("memories", user), "k", {"pet": pet})

    receipt = memory.erase("ana")

    assert receipt.verified_at and receipt.erased["store_items"] == 2
    assert (memory.list("ana", history=True), len(memory.list("ben"))) == ([], 2)
    assert memory.as_store().list_namespaces() == [("ben", "notes"), ("memories", "ben")]
    memory.close()
    assert not [path for path in home.rglob("*") if path.is_file() and b"Quillibert" in path.read_bytes()]


def test_an_erasure_fails_while_a_copy_of_a_stored_value_lies_in_the_folder(memory, home):
    memory.as_store().put(("ana",), "k", {"text": (said := "Feed Quillibert twice on each of the days")})
    (home / "dump.txt").write_text(said)

    with pytest.raises(StorageError, match=r"dump\.txt still holds"):
        memory.erase("ana")


def test_an_erasure_that_was_cut_short_is_finished_on_opening(home, monkeypatch):
    with open_memory(home) as memory, monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        memory.remember("ana", "I like window seats.")
        patch.setattr(Eraser, "delete_rows", lambda *_: exec("raise KeyboardInterrupt"))
        memory.erase("ana")

    with open_memory(home) as memory:
        assert memory.list("ana") == []


def test_the_commands_can_look_after_the_folder_and_bring_no_runbook_into_recall(home, clock):
    with open_memory(home, clock=clock) as memory:
        memory.as_store().put(("ana",), "k", {"n": 1})
    with Ledgerly(home, clock=clock) as app:
        assert [item["value"] for item in app.export("ana")["store_items"]] == [{"n": 1}]

    with open_memory(home, clock=clock) as memory:
        assert memory.recall("ana", "Investigate a duplicate charge after a plan migration") == []
        assert memory.erase("ana").bytes_gone


def test_a_support_desks_customer_must_be_erased_through_the_desk(app, customer, home, clock):
    app.handle(customer, "Our VAT number is DE123456789.")

    with open_memory(home, clock=clock) as memory, pytest.raises(InvalidInputError, match="ledgerly erase"):
        assert "DE123456789" in memory.recall(customer, "VAT number")[0].memory.text
        memory.erase(customer)
