"""The schema. A change here needs a revision under `migrations/versions`; a test compares the two.

Columns exist for what SQL filters, orders or constrains. The rest of a record is its `body`,
the JSON form of its pydantic model. Every row that is about a customer carries `customer_id`.
"""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Index, Integer, LargeBinary, MetaData, String, Table

schema = MetaData()

SHARED = ""
"""The `customer_id` of rows that belong to no customer. No customer can have it as an id."""

home_facts = Table(
    "home_facts",
    schema,
    Column("name", String, primary_key=True),
    Column("value", JSON, nullable=False),
)

tickets = Table(
    "tickets",
    schema,
    Column("seq", Integer, primary_key=True),
    Column("id", String, nullable=False, unique=True),
    Column("customer_id", String, nullable=False, index=True),
    Column("status", String, nullable=False, index=True),
    Column("active_at", String, nullable=False, index=True),
    Column("body", JSON, nullable=False),
)

messages = Table(
    "messages",
    schema,
    Column("seq", Integer, primary_key=True),
    Column("id", String, nullable=False),
    Column("customer_id", String, nullable=False),
    Column("ticket_id", String, nullable=False, index=True),
    Column("body", JSON, nullable=False),
    Column("speaker", String, nullable=False),
    Column("outcome", JSON(none_as_null=True)),
    Column("trace", JSON(none_as_null=True)),
    Index("one_message_for_an_id", "customer_id", "id", unique=True),
)

approvals = Table(
    "approvals",
    schema,
    Column("seq", Integer, primary_key=True),
    Column("id", String, nullable=False, unique=True),
    Column("customer_id", String, nullable=False, index=True),
    Column("status", String, nullable=False, index=True),
    # The charge or plan at stake while the approval is pending, and NULL afterwards.
    Column("pending_subject", String),
    # Decided, and not yet carried out.
    Column("unfinished", Boolean, nullable=False, index=True),
    Column("body", JSON, nullable=False),
    Index("one_pending_approval_for_a_subject", "customer_id", "pending_subject", unique=True),
)

cases = Table(
    "cases",
    schema,
    Column("seq", Integer, primary_key=True),
    Column("id", String, nullable=False, unique=True),
    Column("customer_id", String, nullable=False, index=True),
    Column("ticket_id", String, nullable=False, index=True),
    Column("judged", Boolean, nullable=False, index=True),
    Column("body", JSON, nullable=False),
)

ledger = Table(
    "ledger",
    schema,
    Column("id", String, primary_key=True),
    Column("customer_id", String, nullable=False, index=True),
    Column("charge_id", String, nullable=False),
    Column("amount", BigInteger, nullable=False),
    Column("currency", String, nullable=False),
    Column("status", String, nullable=False, index=True),
    Column("refund_id", String),
    Column("reserved_at", String, nullable=False),
)

memories = Table(
    "memories",
    schema,
    Column("seq", Integer, primary_key=True),
    Column("id", String, nullable=False, unique=True),
    Column("customer_id", String, nullable=False, index=True),
    Column("kind", String, nullable=False),
    Column("body", JSON, nullable=False),
    # False until Chroma has the vector: the row is its own index job.
    Column("indexed", Boolean, nullable=False, index=True),
)

dropped_vectors = Table(
    "dropped_vectors",
    schema,
    Column("memory_id", String, primary_key=True),
    Column("kind", String, nullable=False),
)

scopes = Table(
    "scopes",
    schema,
    Column("customer_id", String, primary_key=True),
    # Changes with every write to the customer's memory, so that any process can tell a stale cache.
    Column("version", String, nullable=False),
    # What maintenance needs to know without reading the memories.
    Column("consolidated", Boolean, nullable=False, index=True),
    Column("ages_at", String, nullable=False, index=True),
    Column("cases", JSON, nullable=False),
)

links = Table(
    "links",
    schema,
    Column("customer_id", String, primary_key=True),
    Column("source", String, primary_key=True),
    Column("relation", String, primary_key=True),
    Column("target", String, primary_key=True),
)

refusals = Table(
    "refusals",
    schema,
    Column("seq", Integer, primary_key=True),
    Column("customer_id", String, nullable=False, index=True),
    Column("at", String, nullable=False),
    Column("body", JSON, nullable=False),
)

jobs = Table(
    "jobs",
    schema,
    Column("seq", Integer, primary_key=True),
    Column("customer_id", String, nullable=False, index=True),
    Column("body", JSON, nullable=False),
)

quarantine = Table(
    "quarantine",
    schema,
    Column("id", String, primary_key=True),
    Column("customer_id", String, nullable=False, index=True),
    Column("at", String, nullable=False),
    Column("body", JSON, nullable=False),
)

imported = Table(
    "imported",
    schema,
    Column("customer_id", String, primary_key=True),
    Column("id", String, primary_key=True),
)

store_items = Table(
    "store_items",
    schema,
    Column("seq", Integer, primary_key=True),
    # Random, and new with every put.
    Column("id", String, nullable=False),
    # A hash of the namespace and the key, which can be of any length.
    Column("place", String, nullable=False, unique=True),
    Column("customer_id", String, nullable=False, index=True),
    Column("namespace", String, nullable=False),
    Column("body", JSON, nullable=False),
    Column("created_at", String, nullable=False),
    Column("updated_at", String, nullable=False),
    Column("embedder", String),
    Column("vectors", LargeBinary),
)

questions = Table(
    "questions",
    schema,
    Column("seq", Integer, primary_key=True),
    Column("id", String, nullable=False, unique=True),
    Column("customer_id", String, nullable=False, index=True),
    Column("ticket_id", String, nullable=False),
    Column("recorded_at", String, nullable=False),
    Column("is_open", Boolean, nullable=False, index=True),
    Column("wording_of", String, index=True),
    Column("served", String, index=True),
    Column("body", JSON, nullable=False),
    # A hash of the embedder and of the texts that `vectors` were made from.
    Column("embedder", String),
    Column("vectors", LargeBinary),
)

erasures = Table(
    "erasures",
    schema,
    Column("seq", Integer, primary_key=True),
    Column("id", String, nullable=False, unique=True),
    Column("customer_id", String, nullable=False, index=True),
    Column("body", JSON, nullable=False),
)

tokens = Table(
    "tokens",
    schema,
    Column("name", String, primary_key=True),
    Column("role", String, nullable=False),
    Column("hash", String, nullable=False, unique=True),
)

sessions = Table(
    "sessions",
    schema,
    Column("hash", String, primary_key=True),
    Column("token_hash", String, nullable=False),
    Column("expires_at", String, nullable=False),
)

CUSTOMER_TABLES = [t for t in schema.tables.values() if "customer_id" in t.c and t not in (ledger, erasures)]
"""The tables from which erasure deletes a customer. `ledger` and `erasures` hold only ids, amounts and counts."""
