"""What an erasure looks for once it is done. It is noted beforehand, so an erasure that resumes still has it."""

import json
import re
from collections.abc import Iterator

from sqlalchemy import select

from ledgerly.policy_files import shipped
from ledgerly.storage.stores import RECORDS, SANDBOX, THREADS, Stores
from ledgerly.storage.tables import memories, messages, store_items, tickets
from ledgerly.upkeep.scan import Needle, files_holding, needle
from ledgerly.values import Frozen

IDS, PIECES = 20, 300
"""The search is for a sample: this many ids from each table, and about this many pieces of text."""

_PIECE = re.compile(r"\w[\w ,.?!@-]{18,34}\w")
"""A piece of text that CSV and HTML do not escape. It is short, so a mail's line breaks leave some pieces whole."""
_STORES = [f"{name}{suffix}" for name in (RECORDS, THREADS, SANDBOX) for suffix in ("", "-wal", "-shm")] + ["chroma/*"]
"""Another customer may use the same words, so these are searched for the ids alone."""


class Traces(Frozen):
    ids: list[Needle]
    """Random ids that stood beside the customer's text."""
    words: list[Needle]

    def found_in(self, stores: Stores) -> list[str]:
        files = {*files_holding(stores.home, self.ids), *files_holding(stores.home, self.words, _STORES)}
        return sorted(files)


def traces_of(customer_id: str, stores: Stores) -> Traces:
    rows, theirs = stores.database.rows, {"customer_id": customer_id}
    threads = (stores.checkpoints.ids(row.id) for row in rows(select(tickets.c.id).filter_by(**theirs).limit(IDS)))
    ids = [checkpoints[0][-12:] for checkpoints in threads if checkpoints]  # the rest is a time, and not random
    for table in (memories, store_items):
        ids += [row.id for row in rows(select(table.c.id).filter_by(**theirs).order_by(table.c.seq).limit(IDS))]
    said = [row.body for table in (messages, memories) for row in rows(select(table.c.body).filter_by(**theirs))]
    texts = [body["text"] for body in said if body.get("source") != "agent"]
    texts += [str(row.body["value"]) for row in rows(select(store_items.c.body).filter_by(**theirs))]
    pieces = list(dict.fromkeys(_pieces(texts)))
    spread = pieces[:: len(pieces) // PIECES + 1]
    as_json = (json.dumps(piece)[1:-1] for piece in spread)
    return Traces(ids=list(map(needle, ids)), words=list(map(needle, dict.fromkeys([*spread, *as_json]))))


def _pieces(texts: list[str]) -> Iterator[str]:
    """The pieces to search for, except those in the shipped examples, which `init` copies into the data folder."""
    examples = (*shipped("data").glob("*.jinja"), *shipped("policies").rglob("*.*"))
    ours = "\n".join(path.read_text("utf-8") for path in examples if path.is_file())
    return (piece for text in texts for piece in _PIECE.findall(text) if piece not in ours)
