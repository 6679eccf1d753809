"""Environment variables. A field is read from `LEDGERLY_` plus its name in capitals, except for `STRIPE_API_KEY`."""

from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, Json, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from ledgerly.errors import InvalidInputError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LEDGERLY_", env_ignore_empty=True, frozen=True)

    home: Path = Path(".ledgerly")
    app: str | None = None
    policies: Path | None = None
    help_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    embedder: str = "Xenova/all-MiniLM-L6-v2"
    memory_writes: Literal["background", "hot"] = "background"
    model: str | None = None
    model_provider: str | None = None
    model_options: Json[dict[str, Any]] | dict[str, Any] = Field(default_factory=dict)
    model_timeout: float = Field(default=30, gt=0)
    model_retries: int = Field(default=2, ge=0)
    database_url: SecretStr | None = None
    chroma_url: str | None = None
    billing: Literal["sandbox", "stripe"] = "sandbox"
    stripe_api_key: SecretStr | None = Field(default=None, validation_alias="STRIPE_API_KEY")
    stripe_writes: bool = False
    stripe_timeout: float = Field(default=20, gt=0)
    stripe_url: str | None = None
    api_token: SecretStr | None = None
    rate_limit: int = Field(default=1200, gt=0)
    tickets_at_once: int = Field(default=16, gt=0)
    queue_limit: int = Field(default=200, gt=0)
    tools_mcp: str | None = None

    def folder(self, given: str | PathLike[str] | None) -> Path:
        """The data folder: the one given, or else this one."""
        return Path(given or self.home).expanduser().absolute()


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        name = f"LEDGERLY_{fault['loc'][0]}".upper()
        raise InvalidInputError(f"{name}={fault['input']}: {fault['msg']}.") from None


def require_extra(extra: str, wanted_for: str, module: str | None = None) -> None:
    if find_spec(module or extra) is None:
        raise InvalidInputError(f'{wanted_for} needs the {extra} extra. In a clone, run: pip install ".[{extra}]"')
