"""A message comes in."""

from uuid import uuid4

from langgraph.config import get_config
from langgraph.types import Overwrite

from ledgerly.agent.services import Services
from ledgerly.agent.state import State
from ledgerly.agent.tickets import Message
from ledgerly.values import Json, checked

NEW_REPLY: Json = {
    "drafts": 0,
    "objections": [],
    "failure": Overwrite(""),
    "usage": {},
    "refused_answer": None,
}


def receive(state: State, services: Services) -> Json:
    """Keep the message, and clear what the last turn left."""
    given = {
        "id": state.get("message_id") or f"msg_{uuid4().hex}",
        "ticket_id": str(get_config()["configurable"]["thread_id"]),
        "customer_id": state.get("customer_id"),
        "text": state.get("text"),
        "at": state.get("at") or services.clock(),
    }
    message = checked(Message, given, "The message")
    services.admit(message)
    services.tickets.receive(message)
    return {
        "message": message.to_json(),
        "ticket_id": message.ticket_id,
        "message_id": None,
        "at": None,
        "parts": [],
        "calls": Overwrite([]),
        "evidence": Overwrite({}),
        "findings": [],
        "decided": [],
        **NEW_REPLY,
    }
