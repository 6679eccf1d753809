"""Opens Ledgerly for a simulation, in a temporary data folder and under a chosen policy folder."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from hashlib import sha256
from itertools import groupby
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
ONLY_FOR_OPEN_MEMORY = ("personal.yaml", "personal_statements.yaml")


class Setup(Shown):
    """What a report says about the agent that it graded."""

    reasoner: str
    """The model's name, or a phrase that names the built-in reasoner."""
    embedder: str = ""
    policies: str = SHIPPED
    edited: list[str] = Field(default_factory=list)
    """The policy files that differ from the shipped ones."""
    fingerprints: dict[str, str] = Field(default_factory=dict, exclude=True)
    """A hash of each policy file in force."""
    not_used: list[str] = Field(default_factory=list, exclude=True)
    """The policy files and folders that this run does not read."""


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


def setup_of(app: Ledgerly, replaced: Sequence[str] = ()) -> Json:
    """The fields of a `Setup`. `replaced` names the policy files and folders for which the run brings its own."""
    files, reasoner = app._wiring.policies.files, app._context.reasoner
    names = {shipped("policies"): SHIPPED, app.home / "policies": "the policies that LEDGERLY_APP writes"}
    fingerprints = _fingerprints(files)
    return {
        "reasoner": reasoner.name,
        "embedder": app._memory_store.embedder.name,
        "policies": names.get(files.folder, str(files.folder)),
        "edited": differing(_fingerprints(PolicyFiles()), fingerprints),
        "fingerprints": fingerprints,
        "not_used": [*replaced, *ONLY_FOR_OPEN_MEMORY, *([] if reasoner.is_a_model else ["prompts"])],
    }


def differing(first: Mapping[str, str], second: Mapping[str, str]) -> list[str]:
    """The names of the files whose fingerprints differ, or that only one side has."""
    return sorted(name for name in first.keys() | second.keys() if first.get(name) != second.get(name))


def in_brief(names: Sequence[str]) -> str:
    """Files' names for a sentence. Many of one folder are only counted."""
    folders = groupby(names, key=lambda name: name.partition("/")[0])
    grouped = ((folder, list(some)) for folder, some in folders)
    return ", ".join(f"{len(some)} files in {folder}/" if some[3:] else ", ".join(some) for folder, some in grouped)


def check_holds_policies(folder: Path) -> None:
    """Whatever a folder lacks comes from the shipped one, so any folder at all would load, and change nothing."""
    names = sorted(path.name for path in shipped("policies").iterdir())
    if not folder.is_dir():
        raise PolicyError(f"There is no policy folder at {folder}. Copy yours, or make one with the files that differ.")
    if not any((folder / name).exists() for name in names):
        nested = (folder / "policies").is_dir()
        way_out = f"Did you mean {folder / 'policies'}?" if nested else f"It needs one of {', '.join(names)}."
        raise PolicyError(f"{folder} holds no policy file. {way_out}")


def _fingerprints(files: PolicyFiles) -> dict[str, str]:
    """Line ends do not count. Each prompt replaces a shipped one, while the other folders are replaced whole."""
    paths = {
        f"prompts/{path.name}": files.path(f"prompts/{path.name}") for path in shipped("policies").glob("prompts/*")
    }
    for name in (path.name for path in shipped("policies").iterdir() if path.name != "prompts"):
        top = files.path(name)
        paths |= {path.relative_to(top.parent).as_posix(): path for path in (top, *top.rglob("[!.]*"))}
    contents = {name: b"\n".join(path.read_bytes().splitlines()) for name, path in paths.items() if path.is_file()}
    return {name: sha256(content).hexdigest() for name, content in contents.items()}
