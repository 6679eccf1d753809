"""Opens the app for the commands, the server, the simulator and Studio, through `LEDGERLY_APP` if that is set."""

import sys
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from ledgerly.app import Ledgerly
from ledgerly.errors import InvalidInputError, LedgerlyError
from ledgerly.settings import read_settings


def open_app(home: str | PathLike[str] | None = None, **arguments: Any) -> Ledgerly:
    """`arguments` are those of `Ledgerly`."""
    settings = read_settings()
    if (name := settings.app) is None:
        return Ledgerly(home, **arguments)
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))  # an installed command does not look in the working folder by itself
    try:
        if ":" not in name:
            raise ValueError("expected module:function")
        app = resolve_name(name)(home=home, **arguments)
    except LedgerlyError:
        raise
    except Exception as error:
        raise InvalidInputError(f"LEDGERLY_APP={name} cannot be used: {type(error).__name__}: {error}") from error
    if not isinstance(app, Ledgerly):
        raise InvalidInputError(f"LEDGERLY_APP={name} returned {type(app).__name__}. It must return a Ledgerly.")
    # The simulator approves by itself, so a function that drops these would have it run real actions on real data.
    if (home and app.home != settings.folder(home)) or (arguments.get("sandbox") and not app._context.sandbox):
        app.close()
        raise InvalidInputError(f"LEDGERLY_APP={name} must pass home, sandbox and its other arguments on to Ledgerly.")
    return app
