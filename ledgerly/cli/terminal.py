"""What every command shares: its common options, where output goes, and how a failure ends it."""

import csv
import io
import json
import logging
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console, RenderableType
from rich.text import Text

from ledgerly.errors import InvalidInputError, LedgerlyError

if TYPE_CHECKING:
    from ledgerly import Ledgerly
    from ledgerly.billing.timestamps import DateOrder

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines, and all else on standard error.")]
Home = Annotated[Path | None, typer.Option(help="The data folder. Default: $LEDGERLY_HOME, then ./.ledgerly.")]
Billing = Annotated[
    Path | None,
    typer.Option(help="A billing file, a Stripe CSV export or a folder of exports, to add to the sandbox first."),
]


def plain(text: object, style: str = "") -> Text:
    """Anyone's words as mere text: no Rich markup, and no control codes for the terminal to obey."""
    return Text(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "", str(text)), style)


class Terminal:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a terminal that lacks a character must not end the run
        self.console = Console(stderr=as_json, highlight=False)

    def show(self, value: Any, view: RenderableType | None = None) -> None:
        """One result: as a line of JSON, or as its view."""
        if self.as_json:
            print(json.dumps(value.to_json() if hasattr(value, "to_json") else value), flush=True)
        elif view is not None:
            self.console.print(view)

    def show_all(self, values: list[Any], view: RenderableType, if_none: str) -> None:
        for value in values:
            self.show(value)
        if not values:
            self.say(if_none)
        elif not self.as_json:
            self.console.print(view)

    def spreadsheet(self, header: list[str], rows: Iterable[Iterable[object]]) -> None:
        """CSV in which no cell can run as a formula."""
        writer = csv.writer(sys.stdout)
        for row in (header, *rows):
            writer.writerow(re.sub(r"^(?=\s*[=+@-])", "'", plain(cell).plain) for cell in row)

    def say(self, text: str, style: str = "") -> None:
        self.console.print(plain(text, style), soft_wrap=True)

    def complain(self, error: object) -> None:
        Console(stderr=True).print(plain(error, "red"), soft_wrap=True)


@contextmanager
def terminal(as_json: bool) -> Iterator[Terminal]:
    """An expected failure ends the command with its message and status 1."""
    output = Terminal(as_json)
    try:
        yield output
    except BrokenPipeError:
        raise
    except (LedgerlyError, OSError) as error:
        output.complain(error)
        raise typer.Exit(1) from None


@contextmanager
def opened(
    home: Path | None, as_json: bool, billing: Path | None = None, dates: "DateOrder | None" = None
) -> Iterator[tuple["Ledgerly", Terminal]]:
    with terminal(as_json) as output:
        from ledgerly.opening import open_app

        with open_app(home) as app:
            if billing:
                load_billing(app, billing, dates)
            yield app, output


def load_billing(app: "Ledgerly", path: Path, dates: "DateOrder | None" = None) -> None:
    if not hasattr(app.billing, "load"):
        raise InvalidInputError(f"--billing fills the sandbox, and LEDGERLY_APP uses {type(app.billing).__name__}.")
    logging.getLogger("ledgerly.billing.sandbox").addHandler(logging.NullHandler())  # or each would be printed twice
    for left_out in app.billing.load(path, dates=dates) or ():
        Console(stderr=True).print(plain(left_out, "yellow"), soft_wrap=True)
