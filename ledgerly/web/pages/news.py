"""Tells a reviewer what their rejection or their feedback has changed in the shared knowledge."""

from collections.abc import Callable

from ledgerly import Ledgerly, Memory


def news_of(app: Ledgerly, action: Callable[[], object]) -> str:
    before = {memory.id: _standing(memory) for memory in app.memory.list(None, history=True)}
    action()
    changed = (memory for memory in app.memory.list(None, history=True) if before.get(memory.id) != _standing(memory))
    return " ".join(filter(None, map(_told, changed)))


def _standing(memory: Memory) -> tuple[str, bool]:
    return memory.status, bool(memory.data.get("demoted"))


def _told(memory: Memory) -> str:
    if "lesson" in memory.data:
        return f"{'Learned' if memory.status == 'current' else 'Retired'}: {memory.text}"
    if memory.data.get("demoted") and memory.status == "current":
        return f'The runbook "{memory.data["runbook"]["title"]}" keeps failing, and is demoted.'
    if "answer" in memory.data and memory.status == "disabled":
        return f'The answer to "{memory.data["answer"]["question"]}" keeps failing, and has gone back for review.'
    return ""
