"""Locks that hold across threads and processes, and that a killed process gives up."""

from pathlib import Path

from filelock import BaseFileLock, FileLock

from ledgerly.values import digest


class Locks:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self._folder = folder

    def hold(self, purpose: str, key: str = "") -> BaseFileLock:
        """Keys share 4,096 files for each purpose, so the folder stays small and names no customer.

        A thread must therefore never hold two locks of one purpose at once.
        """
        return FileLock(self._folder / f"{purpose}-{digest(key)[:3]}", poll_interval=0.005)
