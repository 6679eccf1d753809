"""What an erasure looks for once it is done. It is noted beforehand, so an erasure that resumes still has it."""

import re

from sqlalchemy import select

from ledgerly.storage.stores import RECORDS, SANDBOX, THREADS, Stores
from ledgerly.storage.tables import memories, messages, tickets
from ledgerly.upkeep.scan import files_holding
from ledgerly.values import Frozen

IDS, TEXTS = 20, 200
"""How many of each kind are taken."""

_PLAIN_RUN = re.compile(r"[A-Za-z0-9][A-Za-z0-9 ,.?!@-]{14,78}[A-Za-z0-9]")
"""Words that JSON, CSV and HTML all leave as they are."""
_MAY_SHARE_WORDS = [
    *(f"{name}{suffix}" for name in (RECORDS, THREADS, SANDBOX) for suffix in ("", "-wal", "-shm")),
    *("chroma/*", "chroma.new/*", "policies/*", "samples/billing.json", "samples/tickets.csv"),
]
"""Another customer or an example may use the same words, so these files are searched for the ids alone."""


class Traces(Frozen):
    backwards: list[str]
    """Random ids that stood beside the customer's text, spelt backwards so that the search cannot find this note."""
    copies: list[str]
    """The other files in the data folder that held their words."""

    @property
    def ids(self) -> list[str]:
        return [id[::-1] for id in self.backwards]


def traces_of(customer_id: str, stores: Stores) -> Traces:
    rows, theirs = stores.database.rows, {"customer_id": customer_id}
    threads = (stores.checkpoints.ids(row.id) for row in rows(select(tickets.c.id).filter_by(**theirs).limit(IDS)))
    ids = [checkpoints[0] for checkpoints in threads if checkpoints]
    ids += [row.id for row in rows(select(memories.c.id).filter_by(**theirs).order_by(memories.c.seq).limit(IDS))]
    said = [row.body for table in (messages, memories) for row in rows(select(table.c.body).filter_by(**theirs))]
    texts = [body["text"] for body in said if body.get("source") != "agent"]
    runs = list(dict.fromkeys(max(found, key=len) for text in texts if (found := _PLAIN_RUN.findall(text))))
    spread = runs[:: len(runs) // TEXTS + 1]
    return Traces(backwards=[id[::-1] for id in ids], copies=files_holding(stores.home, spread, _MAY_SHARE_WORDS))


def files_with(traces: list[Traces], stores: Stores) -> list[str]:
    copies = {name for each in traces for name in each.copies if (stores.home / name).exists()}
    return sorted(copies.union(files_holding(stores.home, [id for each in traces for id in each.ids])))
