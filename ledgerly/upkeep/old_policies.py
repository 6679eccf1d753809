"""Finds the files that `init` copied from an earlier release and that nobody has edited, and refreshes them."""

import json
import shutil
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from ledgerly.errors import StorageError
from ledgerly.policy_files import PolicyFiles, read_text, shipped


def fingerprint(path: Path) -> str:
    """A hash of a file's text, whatever its line ends and encoding."""
    return sha256(read_text(path).strip().encode()).hexdigest()[:16]


def unedited(files: PolicyFiles) -> list[str]:
    """The names of the operator's files that are as some release shipped them, and that differ from today's."""
    released: dict[str, list[str]] = json.loads((shipped("data") / "released-policies.json").read_text())
    return [
        name
        for name, fingerprints in released.items()
        if (own := fingerprint(files.path(name))) in fingerprints and own != fingerprint(shipped("policies") / name)
    ]


def refresh(files: PolicyFiles, names: Iterable[str]) -> None:
    for name in names:
        own = files.path(name)
        try:
            Path(shutil.copy(shipped("policies") / name, own.with_name(f".{own.name}.new"))).replace(own)
        except OSError as error:
            raise StorageError(f"Cannot refresh {own}: {error.strerror}.") from None
