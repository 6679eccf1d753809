"""The checkpointer that holds each thread's working memory."""

from pathlib import Path

from langgraph.checkpoint.sqlite import SqliteSaver

from ledgerly.storage.database import connect


class Checkpoints(SqliteSaver):
    def __init__(self, path: Path) -> None:
        super().__init__(connect(path))

    def keep_latest(self, thread_id: str, count: int) -> None:
        """Drop older checkpoints. Each one holds the whole state, so the latest needs none of them."""
        with self.cursor() as cursor:
            oldest_kept = cursor.execute(
                "SELECT checkpoint_id FROM checkpoints WHERE thread_id = ?"
                " ORDER BY checkpoint_id DESC LIMIT 1 OFFSET ?",
                (thread_id, count - 1),
            ).fetchone()
            for table in ("checkpoints", "writes") if oldest_kept else ():
                cursor.execute(
                    f"DELETE FROM {table} WHERE thread_id = ? AND checkpoint_id < ?",
                    (thread_id, *oldest_kept),
                )

    def close(self) -> None:
        self.conn.close()
