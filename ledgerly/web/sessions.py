"""The console's sessions. The cookie is not the token, so signing out ends it, and so does revoking the token."""

from datetime import UTC, datetime, timedelta
from secrets import token_urlsafe

from sqlalchemy import delete, insert, select

from ledgerly.storage.database import Database
from ledgerly.storage.tables import sessions
from ledgerly.tokens import Token, Tokens, hash_of

LIFETIME = timedelta(days=30)


class Sessions:
    def __init__(self, database: Database, tokens: Tokens) -> None:
        self._database = database
        self._tokens = tokens

    def start(self, token: str) -> str:
        cookie, now = token_urlsafe(32), datetime.now(UTC)
        row = {"hash": hash_of(cookie), "token_hash": hash_of(token), "expires_at": (now + LIFETIME).isoformat()}
        self._database.run(
            delete(sessions).where(sessions.c.expires_at < now.isoformat()), insert(sessions).values(row)
        )
        return cookie

    def holder(self, cookie: str) -> Token | None:
        alive = sessions.c.expires_at > datetime.now(UTC).isoformat()
        token_hash = self._database.value(select(sessions.c.token_hash).filter_by(hash=hash_of(cookie)).where(alive))
        return self._tokens.with_hash(token_hash) if token_hash else None

    def end(self, cookie: str) -> None:
        self._database.run(delete(sessions).filter_by(hash=hash_of(cookie)))
