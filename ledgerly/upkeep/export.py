"""Everything held on one customer."""

from sqlalchemy import select

from ledgerly.agent.upgrade import working_memory
from ledgerly.storage.stores import Stores
from ledgerly.storage.tables import CUSTOMER_TABLES, erasures, ledger, scopes
from ledgerly.values import Json

_BOOKKEEPING = ("seq", "body", "indexed", "judged", "pending_subject", "unfinished", "place", "embedder", "vectors")


def export(customer_id: str, stores: Stores) -> dict[str, list[Json]]:
    """The records of each store. It reads the tables that erasure empties, so neither can miss one."""
    held: dict[str, list[Json]] = {}
    for table in (table for table in (*CUSTOMER_TABLES, ledger, erasures) if table is not scopes):
        query = select(table).filter_by(customer_id=customer_id).order_by(*table.primary_key)
        rows = [row._asdict() for row in stores.database.rows(query)]
        held[table.name] = [
            {k: v for k, v in row.items() if k not in _BOOKKEEPING} | row.get("body", {}) for row in rows
        ]
    latest = {t["id"]: stores.checkpoints.latest_values(t["id"]) for t in held["tickets"]}
    held["threads"] = [
        {"id": id, "working_memory": working_memory(values).to_json()} for id, values in latest.items() if values
    ]
    return held
