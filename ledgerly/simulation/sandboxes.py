"""Opens Ledgerly for a simulation, in a temporary data folder and under a chosen policy folder."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import Field

from ledgerly.app import Ledgerly
from ledgerly.display import Shown
from ledgerly.errors import PolicyError
from ledgerly.help_centre.search import HelpCentre
from ledgerly.opening import open_app
from ledgerly.policy_files import CHOSEN_FOLDER, PolicyFiles, shipped
from ledgerly.storage.embedded_index import open_index
from ledgerly.storage.index import HELP_CENTRE
from ledgerly.values import Clock, Json

SHIPPED = "the shipped policies"


class Setup(Shown):
    """What a report says about the agent that it graded."""

    reasoner: str
    """The model's name, or a phrase that names the built-in reasoner."""
    embedder: str = ""
    policies: str = SHIPPED
    edited: list[str] = Field(default_factory=list)
    """The policy files that differ from the shipped ones."""


@contextmanager
def open_sandbox(
    policies: Path | None, clock: Clock, *, novice: bool = False, inside: Path | None = None
) -> Iterator[Ledgerly]:
    """`policies` comes before LEDGERLY_POLICIES, or both sides of a comparison would get the same folder."""
    with TemporaryDirectory(prefix="ledgerly-sandbox-", dir=inside) as home:
        token = CHOSEN_FOLDER.set(policies)
        try:
            app = open_app(home, clock=clock, novice=novice, sandbox=True)
        finally:
            CHOSEN_FOLDER.reset(token)
        with app:
            yield app


@contextmanager
def other_help_centre(app: Ledgerly, articles: Path) -> Iterator[HelpCentre]:
    """A help centre beside the app's own, with an index of its own."""
    with closing(open_index(app.home / "other-help-index", [HELP_CENTRE])) as index:
        yield app._wiring.help_centre(articles, index, app._memory_store.embedder)


def setup_of(app: Ledgerly) -> Json:
    """The fields of a `Setup`."""
    files = app._wiring.policies.files
    return {
        "reasoner": app._context.reasoner.name,
        "embedder": app._memory_store.embedder.name,
        "policies": SHIPPED if files.folder == shipped("policies") else str(files.folder),
        "edited": differing(PolicyFiles(), files),
    }


def differing(first: PolicyFiles, second: PolicyFiles) -> list[str]:
    """The names of the files in force that differ between two policy folders, apart from their line ends."""
    ours, theirs = _contents(first), _contents(second)
    return sorted(name for name in ours.keys() | theirs.keys() if ours.get(name) != theirs.get(name))


def check_holds_policies(folder: Path) -> None:
    """Whatever a folder lacks comes from the shipped one, so any folder at all would load, and change nothing."""
    names = sorted(path.name for path in shipped("policies").iterdir())
    if not folder.is_dir():
        raise PolicyError(f"There is no policy folder at {folder}. Copy yours, or make one with the files that differ.")
    if not any((folder / name).exists() for name in names):
        nested = (folder / "policies").is_dir()
        way_out = f"Did you mean {folder / 'policies'}?" if nested else f"It needs one of {', '.join(names)}."
        raise PolicyError(f"{folder} holds no policy file. {way_out}")


def _contents(files: PolicyFiles) -> dict[str, list[bytes]]:
    paths = {
        f"prompts/{path.name}": files.path(f"prompts/{path.name}") for path in shipped("policies").glob("prompts/*")
    }
    for name in (path.name for path in shipped("policies").iterdir() if path.name != "prompts"):
        top = files.path(name)
        paths |= {path.relative_to(top.parent).as_posix(): path for path in (top, *top.rglob("[!.]*"))}
    return {name: path.read_bytes().splitlines() for name, path in paths.items() if path.is_file()}
