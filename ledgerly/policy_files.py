"""Finds and reads the files that an operator edits.

An operator's folder need only hold what differs: whatever it lacks comes from the shipped copy.
That is also what keeps an edited folder working when a release adds a file or a setting.
"""

import codecs
import io
import re
import unicodedata
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TextIO, TypeVar

import yaml
from charset_normalizer import from_bytes

from ledgerly.errors import InvalidInputError, PolicyError
from ledgerly.values import checked

T = TypeVar("T")

LONGEST_FILE = 10_000_000
"""The most characters in a file that is read whole."""
DEEPEST = 100
"""The most levels of nesting in JSON, YAML and MIME."""
MOST_VALUES = 200_000
"""The most values in a YAML file, with its aliases written out."""

CHOSEN_FOLDER = ContextVar[Path | None]("chosen_policy_folder", default=None)
"""The simulator sets it, and it comes before the settings. An argument could not pass through `LEDGERLY_APP`."""

STRAY_BYTES = "windows-1252-if-not-utf-8"
"""An error handler for `decode`. A stream cannot go back and start again in another encoding."""
codecs.register_error(STRAY_BYTES, lambda e: (e.object[e.start : e.end].decode("cp1252", "replace"), e.end))  # type: ignore[union-attr]

_WIDE = {"utf-16": rb"\xff\xfe|\xfe\xff", "utf-16-le": rb"(?:[\t-~]\0){4}", "utf-16-be": rb"(?:\0[\t-~]){4}"}
_NOT_TEXT = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook or a zip archive. Save the sheet as CSV, or unpack the archive",
    (b"\x1f\x8b",): "compressed with gzip. Unpack it first",
}


def shipped(name: str) -> Path:
    """A folder that the wheel carries inside the package and a checkout keeps beside it."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """A file as text with Unix line ends, whether it was saved as UTF-8, UTF-16 or Windows-1252."""
    try:
        raw = io.BufferedReader(io.FileIO(path), 65536)
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from None
    with raw:
        encoding = _encoding(raw.peek(), path)
        yield io.TextIOWrapper(raw, encoding, STRAY_BYTES if encoding == "utf-8-sig" else "replace")


def _encoding(head: bytes, path: Path) -> str:
    for marks, what in _NOT_TEXT.items():
        if head.startswith(marks):
            raise InvalidInputError(f"{path} is {what}.")
    for encoding, start in _WIDE.items():
        if re.match(start, head):
            return encoding
    is_utf8 = "\ufffd" not in head.decode(errors="replace")[:-1]  # the head may end inside a character
    if head.count(0) * 10 <= len(head) and (is_utf8 or from_bytes(head, threshold=0.5, cp_isolation=["cp1252"]).best()):
        return "utf-8-sig"
    raise InvalidInputError(f"{path} is not a text file in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")


def read_text(path: Path, longest: int = LONGEST_FILE) -> str:
    with open_text(path) as file:
        text = file.read(longest + 1)
    if len(text) > longest:
        raise InvalidInputError(f"{path} is over the limit of {longest:,} characters. Split it, or shorten it.")
    return text


def composed(text: str) -> str:
    """The text in Unicode NFC, without no-break spaces. It goes piece by piece, as a long run of accents is slow."""
    spaced = text.replace("\N{NO-BREAK SPACE}", " ")
    return spaced if spaced.isascii() else re.sub(r"\S{1,200}", lambda w: unicodedata.normalize("NFC", w[0]), spaced)


class PolicyFiles:
    def __init__(self, folder: Path | None = None) -> None:
        if folder and not folder.is_dir():
            raise PolicyError(f"There is no policy folder at {folder}. `ledgerly init` makes one.")
        self._shipped = shipped("policies")
        self.folder = folder or self._shipped

    def path(self, name: str) -> Path:
        return self.folder / name if (self.folder / name).exists() else self._shipped / name

    def load(self, name: str, shape: type[T]) -> T:
        """One file, which replaces the shipped one whole."""
        return load_yaml(self.path(name), shape)

    def load_each(self, folder: str, shape: type[T]) -> dict[str, T]:
        paths = sorted(self.path(folder).glob("[!.]*.[yY]*[mM][lL]"))
        return {path.stem: load_yaml(path, shape) for path in paths}

    def load_merged(self, name: str, shape: type[T]) -> T:
        """The operator's file merged into the shipped one, key by key. A list replaces the shipped list whole."""
        values = _parse(self._shipped / name)
        if self.path(name) != self._shipped / name:
            values = _overlay(values, _parse(self.path(name)) or {})
        return checked(shape, values, str(self.path(name)), PolicyError)


def policy_files_for(home: Path, named: Path | None) -> PolicyFiles:
    """The folder that the settings name, or else the data folder's own, if it has one."""
    named = CHOSEN_FOLDER.get() or named
    return PolicyFiles(named or (home / "policies" if (home / "policies").is_dir() else None))


def load_yaml(path: Path, shape: type[T]) -> T:
    values = _parse(path)
    return checked(shape, values, f"{path} is empty" if values is None else str(path), PolicyError)


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Refuses a repeated key, which YAML would settle silently, and leaves dates for pydantic to judge."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                continue
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return dict(super().construct_mapping(node, deep))


_Loader.add_constructor("tag:yaml.org,2002:timestamp", yaml.SafeLoader.construct_yaml_str)


def _parse(path: Path) -> Any:
    text = composed(read_text(path))
    try:
        _measure(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        found = text[error.problem_mark.index :][:1] if error.problem_mark else ""
        way_out = {"\t": " Indent with spaces, not tabs.", "`": " Remove the backticks."}.get(found, "")
        raise PolicyError(f"{path}{line}: {error.problem}.{way_out}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise PolicyError(f"{path}: {error}") from None


def _measure(text: str) -> None:
    """Refuse what is too deep or too large before building it. A few aliases can stand for billions of values."""
    total, sizes = 0, dict[str | None, int]()
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else isinstance(event, yaml.NodeEvent)
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, total - 1))
            sizes[event.anchor] = MOST_VALUES  # until it closes, an alias of it would never end
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unclosed.pop()
            sizes[anchor] = total - before
        if len(unclosed) > DEEPEST:
            raise ValueError(f"it is nested more than {DEEPEST} levels deep. Check its brackets and indentation.")
        if total > MOST_VALUES:
            raise ValueError(f"it has over {MOST_VALUES:,} values once its aliases are written out. Use fewer.")


def _overlay(base: Any, own: Any) -> Any:
    if isinstance(base, dict) and isinstance(own, dict):
        return base | {key: _overlay(base.get(key), value) for key, value in own.items()}
    return own
