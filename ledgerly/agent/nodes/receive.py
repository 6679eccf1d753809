"""A message comes in."""

from langgraph.config import get_config
from langgraph.types import Overwrite

from ledgerly.agent.context import Services
from ledgerly.agent.state import State
from ledgerly.support.tickets import new_message
from ledgerly.values import Json

NEW_REPLY: Json = {
    "drafts": 0,
    "objections": [],
    "failure": Overwrite(""),
    "usage": {},
    "refused_answer": None,
}


def receive(state: State, services: Services) -> Json:
    """Keep the message, and clear what the last turn left."""
    ticket_id, at = str(get_config()["configurable"]["thread_id"]), state.get("at") or services.clock()
    message = new_message(state.get("customer_id"), state.get("text"), ticket_id, state.get("message_id"), at)
    services.admit(message)
    services.tickets.receive(message)
    return {
        "message": message.to_json(),
        "ticket_id": message.ticket_id,
        "text": message.text,
        "message_id": None,
        "at": None,
        "parts": [],
        "calls": Overwrite([]),
        "evidence": Overwrite({}),
        "findings": [],
        "decided": [],
        **services.standing(message),
        **NEW_REPLY,
    }
