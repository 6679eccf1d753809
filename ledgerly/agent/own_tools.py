"""Runs a user's LangChain tool for the ticket's customer."""

import json

from anyio.from_thread import start_blocking_portal
from langchain_core.tools import BaseTool

from ledgerly.guards.redaction import redact
from ledgerly.values import Json, storable


def run(tool: BaseTool, args: Json, customer_id: str) -> str:
    """The tool's result as text, without secrets. Whatever `customer_id` the model gave is thrown away."""
    given = {name: value for name, value in args.items() if name in tool.args and name != "customer_id"}
    if "customer_id" in arguments_of(tool):
        given["customer_id"] = customer_id
    if getattr(tool, "coroutine", None) and not getattr(tool, "func", None):
        with start_blocking_portal() as portal:
            result = portal.call(tool.ainvoke, given)
    else:
        result = tool.invoke(given)
    text = result if isinstance(result, str) else "" if result is None else json.dumps(result, default=str)
    return redact(storable(text))


def arguments_of(tool: BaseTool) -> dict[str, bool]:
    """Whether each argument is required, including those that are injected and that a model is not shown."""
    if isinstance(tool.args_schema, dict):
        return {name: name in tool.args_schema.get("required", ()) for name in tool.args}
    fields = getattr(tool.get_input_schema(), "model_fields", {})
    return {name: field.is_required() for name, field in fields.items()}
