"""Our `BaseStore` beside LangGraph's `InMemoryStore`: the same operations must give the same results."""

import asyncio
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.embeddings import DeterministicFakeEmbedding
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.base import GetOp, InvalidNamespaceError, ListNamespacesOp, MatchCondition, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore

from ledgerly.errors import InvalidInputError
from ledgerly.memory import open_memory

EMBEDDINGS = DeterministicFakeEmbedding(size=16)

labels = st.sampled_from(["a", "A", "ab", "%", 'q"é'])
namespaces = st.lists(labels, min_size=1, max_size=3).map(tuple)
keys = st.sampled_from(["k", "K", "", "\0\ud800"])
numbers = st.sampled_from([0, 1, 2.5, "3", True, 10**30])
anything = st.sampled_from([None, "x", "4242 4242 4242 4242", 1, [1, "x"], {"b": 1}, {"b": {"c": 2}, "d": []}])
values = st.fixed_dictionaries({"n": numbers, "text": st.text("abc é", min_size=1)}, optional={"any": anything})
operators = st.dictionaries(st.sampled_from(["$eq", "$ne", "$gt", "$gte", "$lt", "$lte"]), numbers, min_size=1)
filters = st.fixed_dictionaries({}, optional={"n": numbers | operators, "any": anything})
prefixes = st.lists(labels, max_size=2).map(tuple)
patterns = st.lists(labels | st.just("*"), min_size=1, max_size=2).map(tuple)
conditions = st.lists(st.builds(MatchCondition, st.sampled_from(["prefix", "suffix"]), patterns), max_size=2)
puts = st.builds(PutOp, namespaces, keys, values, index=st.sampled_from([None, ["text"], False]), ttl=st.none())
operations = st.one_of(
    puts,
    puts,
    st.builds(PutOp, namespaces, keys, st.none(), index=st.none(), ttl=st.none()),
    st.builds(GetOp, namespaces, keys),
    st.builds(SearchOp, prefixes, filters, st.just(100), st.just(0), st.sampled_from([None, "abc", "c"])),
    st.builds(
        ListNamespacesOp, conditions.map(tuple), st.none() | st.integers(1, 3), st.integers(1, 5), st.integers(0, 2)
    ),
)


@pytest.fixture
def memory(home, clock):
    with open_memory(home, embeddings=EMBEDDINGS, clock=clock) as memory:
        yield memory


def holding(items):
    """A new `InMemoryStore`, since a used one keeps empty namespaces and the vectors of replaced values."""
    store = InMemoryStore(index={"dims": 16, "embed": EMBEDDINGS})
    for op in items.values():
        store.batch([op])
    return store


def comparable(op, result):
    if isinstance(op, GetOp):
        return result and (result.namespace, result.key, repr(result.value))
    if isinstance(op, SearchOp):
        scores = [item.score and pytest.approx(item.score, abs=1e-4) for item in result]
        return scores, sorted((item.namespace, item.key, repr(item.value)) for item in result)
    return result


@pytest.mark.contract
def test_any_batches_give_what_they_give_in_langgraphs_own_store(memory):
    store = memory.as_store()

    @settings(max_examples=80)
    @given(st.lists(puts, min_size=3, max_size=10), st.lists(st.lists(operations, max_size=6), min_size=2, max_size=6))
    def compare(first, batches):
        store.batch([PutOp(item.namespace, item.key, None) for item in store.search((), limit=1000)])
        held = {}
        for number, ops in enumerate([first, *batches, [SearchOp((), limit=100)]]):
            ours = asyncio.run(store.abatch(ops)) if number % 2 else store.batch(iter(ops))
            reads = [op for op in ops if not isinstance(op, PutOp)]
            theirs = [comparable(op, holding(held).batch([op])[0]) for op in reads]
            mine = [(op, result) for op, result in zip(ops, ours, strict=True) if not isinstance(op, PutOp)]
            for (op, result), expected in zip(mine, theirs, strict=True):
                got = comparable(op, result)
                assert (([item.score for item in result], got[1]) if isinstance(op, SearchOp) else got) == expected
            held |= {(op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}
            held = {place: op for place, op in held.items() if op.value is not None}

    compare()


@pytest.mark.parametrize("query", [None, "note 3"])
def test_pages_are_those_of_langgraphs_own_store(memory, query):
    stores = memory.as_store(), InMemoryStore(index={"dims": 16, "embed": EMBEDDINGS})
    for store in stores:
        for number in (*range(7), 2):
            store.put(("ana", f"n{number % 3}"), str(number), {"text": f"note {number}"})

    ours, theirs = (
        [[item.key for item in store.search(("ana",), query=query, limit=3, offset=start)] for start in (0, 3, 6, 9)]
        for store in stores
    )

    assert ours == theirs


def test_a_value_is_found_by_meaning_after_reopening_and_keeps_its_first_date(home):
    ticks = count()
    with open_memory(home, clock=lambda: datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=next(ticks))) as memory:
        store = memory.as_store()
        for key, text in [("pet", "Has a dog"), ("food", "Loves pizza"), ("pet", "Has two cats")]:
            store.put(("ana",), key, {"text": text})

    with open_memory(home) as memory:
        best, _ = memory.as_store().search(("ana",), query="Which animals?")

    assert best.value == {"text": "Has two cats"} and best.created_at < best.updated_at


def test_dates_are_compared_as_text_and_a_missing_field_matches_no_bound(memory):
    store = memory.as_store()
    for key, value in {"old": {"day": "2025-01-01"}, "new": {"day": "2026-03-01"}, "none": {}}.items():
        store.put(("ana",), key, value)

    assert [item.key for item in store.search(("ana",), filter={"day": {"$gt": "2026-01-01"}})] == ["new"]
    assert store.get(("ana",), "none").value == {}
    with pytest.raises(InvalidInputError, match=r"no operator \$in"):
        store.search(("ana",), filter={"day": {"$in": []}})


@pytest.mark.parametrize(
    ("bad", "error", "message"),
    [
        (PutOp(("shared",), "k", {}), InvalidInputError, "no user at position 1"),
        (PutOp(("notes", "ana"), "k", {"at": object()}), InvalidInputError, "not a dict of JSON"),
        (PutOp(("notes", "a.b"), "k", {}), InvalidNamespaceError, "periods"),
    ],
)
def test_a_batch_with_a_bad_write_writes_nothing(memory, bad, error, message):
    store = memory.as_store(user_at=1)

    with pytest.raises(error, match=message):
        store.batch([PutOp(("notes", "ana"), "good", {}), bad])

    assert store.list_namespaces() == []


def test_a_graph_finds_it_in_its_runtime(memory):
    async def keep(state, runtime):
        await runtime.store.aput(("ana", "notes"), "last", {"text": state["messages"][-1].text})

    graph = StateGraph(MessagesState).add_node(keep).add_edge(START, "keep").compile(store=memory.as_store())
    asyncio.run(graph.ainvoke({"messages": ["Hello"]}))

    assert memory.as_store().get(("ana", "notes"), "last").value == {"text": "Hello"}
