"""Looks for bytes in every file of a folder.

It runs in a process of its own: a process that closes any handle on a SQLite file loses all its locks on it.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

CHUNK = 1 << 24
HEAD = 5


class Needle(NamedTuple):
    """A text's first bytes, length and hash. That finds it without revealing it, so an erasure can store it."""

    head: str
    length: int
    hash: str


def needle(text: str) -> Needle:
    raw = text.encode()
    return Needle(raw[:HEAD].hex(), len(raw), _hash(raw))


def files_holding(folder: Path, needles: Sequence[Needle], leaving_out: Sequence[str] = ()) -> list[str]:
    """`leaving_out` holds patterns for paths. A file of ours that cannot be read counts as holding them."""
    if not needles:
        return []
    command = [sys.executable, "-I", "-S", __file__, str(folder), *leaving_out]
    found = subprocess.run(command, input=json.dumps(needles), capture_output=True, text=True, check=True)
    return sorted(json.loads(found.stdout))


def _hash(raw: bytes) -> str:
    return sha256(raw).hexdigest()[:16]


def _stands_in(window: bytes, wanted: Needle) -> bool:
    head, at = bytes.fromhex(wanted.head), -1
    while (at := window.find(head, at + 1)) >= 0:
        if _hash(window[at : at + wanted.length]) == wanted.hash:
            return True
    return False


def _files(folder: Path) -> Iterator[Path]:
    """Links to other folders are not followed, and a pipe or a socket is not opened."""
    for parent, _, names in os.walk(folder):
        yield from (Path(parent, name) for name in names if Path(parent, name).is_file())


def _holds(path: Path, needles: list[Needle]) -> bool:
    try:
        with path.open("rb") as file:
            window = b""
            while chunk := file.read(CHUNK):
                window = window[-max(each.length for each in needles) :] + chunk
                if any(_stands_in(window, each) for each in needles):
                    return True
    except FileNotFoundError:
        return False
    except OSError:
        return os.name != "posix" or path.stat().st_uid == os.getuid()
    return False


if __name__ == "__main__":
    home, left_out, wanted = Path(sys.argv[1]), sys.argv[2:], [Needle(*each) for each in json.load(sys.stdin)]
    paths = (path.relative_to(home).as_posix() for path in _files(home))
    searched = (path for path in paths if not any(fnmatch(path, pattern) for pattern in left_out))
    json.dump([path for path in searched if _holds(home / path, wanted)], sys.stdout)
