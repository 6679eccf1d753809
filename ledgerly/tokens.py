"""Who may use the server. A token has a name, which the audit trail records, and a role. Only its hash is kept."""

import hashlib
import secrets
from typing import Annotated, Literal

from pydantic import Field
from sqlalchemy import delete, insert, select
from sqlalchemy.exc import IntegrityError

from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.storage.database import Database
from ledgerly.storage.tables import tokens
from ledgerly.values import Frozen, checked

Role = Literal["submit", "review"]

FROM_THE_ENVIRONMENT = "api"
"""The name of the token in `LEDGERLY_API_TOKEN`."""


class Token(Frozen):
    name: Annotated[str, Field(pattern=r"^\w[\w .@-]{0,79}$")]
    role: Role


class Tokens:
    def __init__(self, database: Database, from_environment: str | None) -> None:
        self._database = database
        self._from_environment = from_environment

    def create(self, name: str, *, role: Role) -> str:
        """Returns the secret, which cannot be read again."""
        token, secret = checked(Token, {"name": name, "role": role}, "The token"), f"ldg_{secrets.token_urlsafe(32)}"
        if name == FROM_THE_ENVIRONMENT:
            raise InvalidInputError(f"The name {name} belongs to LEDGERLY_API_TOKEN. Choose another.")
        try:
            self._database.run(insert(tokens).values(**token.model_dump(), hash=hash_of(secret)))
        except IntegrityError:
            raise InvalidInputError(f"A token is named {name} already. Revoke it, or choose another name.") from None
        return secret

    def holder(self, secret: str) -> Token | None:
        return self.with_hash(hash_of(secret))

    def with_hash(self, hash: str) -> Token | None:
        if self._from_environment and secrets.compare_digest(hash, hash_of(self._from_environment)):
            return Token(name=FROM_THE_ENVIRONMENT, role="review")
        rows = self._database.rows(select(tokens).filter_by(hash=hash))
        return Token(name=rows[0].name, role=rows[0].role) if rows else None

    def revoke(self, name: str) -> None:
        if all(token.name != name for token in self.list()):
            raise NotFoundError(f"No token is named {name}. `ledgerly tokens list` shows them.")
        self._database.run(delete(tokens).filter_by(name=name))

    def list(self) -> list[Token]:
        return [Token(name=row.name, role=row.role) for row in self._database.rows(select(tokens).order_by("name"))]


def hash_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
