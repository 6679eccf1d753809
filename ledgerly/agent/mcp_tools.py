"""The agent's billing look-ups, made by an MCP server instead of in this process.

What comes back is untrusted. It must have the shape of billing records and belong to the customer, and
money never moves on it: after approval, the guards read the billing system themselves.
"""

import os
import shlex
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from threading import Lock

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import CallToolResult

from ledgerly.billing.records import Evidence
from ledgerly.errors import BillingError
from ledgerly.guards.redaction import redact
from ledgerly.support.look_ups import LOOK_UPS
from ledgerly.values import checked

TIMEOUT = 60


class RemoteTools:
    """The server is started at the first look-up, and again after a failure."""

    def __init__(self, command: str, home: Path) -> None:
        self._command = command
        self._home = home
        self._lock = Lock()
        self._opened = ExitStack()
        self._session: tuple[BlockingPortal, Client] | None = None

    def look_up(self, tool: str, customer_id: str) -> Evidence:
        result = self._call(tool, customer_id)
        if result.is_error or result.structured_content is None:
            said = redact(" ".join(getattr(part, "text", "") for part in result.content)[:300])
            raise BillingError(f"The MCP server's {tool} gave no records: {said!r}")
        records = checked(Evidence, result.structured_content, f"The MCP server's {tool}", BillingError)
        owned = (*records.subscriptions, *records.invoices, *records.charges, *records.migrations)
        owners = {dict(record)["customer_id"] for record in owned} | {records.customer and records.customer.id}
        if not owners <= {customer_id, None}:
            raise BillingError(f"The MCP server's {tool} gave another customer's records")
        return Evidence(**{field: getattr(records, field) for field in LOOK_UPS[tool].gives})

    def close(self) -> None:
        self._session = None
        with suppress(Exception):  # closing raises if the server has died
            self._opened.close()

    def _call(self, tool: str, customer_id: str) -> CallToolResult:
        with self._lock:
            try:
                portal, client = self._session = self._session or self._connect()
                return portal.call(partial(client.call_tool, tool, {"customer_id": customer_id}))
            except Exception as error:
                self.close()
                raise BillingError(
                    f"The MCP server `{self._command}` failed: {error!r}. Check LEDGERLY_TOOLS_MCP"
                ) from None

    def _connect(self) -> tuple[BlockingPortal, Client]:
        program, *args = shlex.split(self._command)
        # Left set, LEDGERLY_TOOLS_MCP would make `ledgerly mcp` start a server of its own.
        environment = os.environ | {"LEDGERLY_HOME": str(self._home), "LEDGERLY_TOOLS_MCP": ""}
        server = StdioServerParameters(command=program, args=args, env=environment)
        portal = self._opened.enter_context(start_blocking_portal())
        client = portal.wrap_async_context_manager(Client(server, read_timeout_seconds=TIMEOUT))
        return portal, self._opened.enter_context(client)
