"""Where `backup` and `restore` make their copies. It is in the data folder, so that erasure reaches what a kill leaves.

Whoever uses it or sweeps it holds the erasure lock.
"""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

from ledgerly.storage.stores import RECORDS

SCRATCH = ".ledgerly-scratch"
_ELSEWHERE = "elsewhere"
"""This file names a half-made copy on another disk."""


@contextmanager
def scratch(home: Path) -> Iterator[Path]:
    sweep(home)
    (folder := home / SCRATCH).mkdir(mode=0o700)
    try:
        yield folder
    finally:
        sweep(home)


def move_out(folder: Path, target: Path) -> None:
    """Move a folder out of the scratch folder. It appears at `target` whole, or not at all."""
    try:
        folder.replace(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        partial = target.absolute().with_name(f".{target.name}.{token_hex(4)}.partial")
        (folder.parent / _ELSEWHERE).write_bytes(bytes(partial))
        shutil.copytree(folder, partial).replace(target)


def sweep(home: Path) -> None:
    note = home / SCRATCH / _ELSEWHERE
    elsewhere = [Path(note.read_text(errors="surrogateescape"))] if note.exists() else []
    # The first release restored by way of a temporary folder with a name like these.
    old = [path.parent for path in home.glob(f"tmp????????/{RECORDS}") if not (path.parent / "locks").exists()]
    for folder in (*(path for path in elsewhere if path.suffix == ".partial"), *old, home / SCRATCH):
        shutil.rmtree(folder, ignore_errors=True)
