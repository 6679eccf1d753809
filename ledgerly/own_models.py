"""Checks the chat model and the embeddings that a user brings. A bad one is refused with its name and the cause."""

from collections.abc import Sequence

from ledgerly.errors import InvalidInputError


def check_models(model: object, embeddings: object) -> None:
    if model is not None:
        _check_model(model)
    if embeddings is not None:
        check_methods("embeddings", embeddings, ["embed_documents", "embed_query"], "a LangChain Embeddings")


def _check_model(model: object) -> None:
    from langchain_core.language_models import BaseChatModel  # slow to import, and the built-in reasoner needs none

    if not isinstance(model, BaseChatModel):
        hint = " To name a model, set LEDGERLY_MODEL." * isinstance(model, str)
        raise InvalidInputError(f"model: {named(model)} is not a LangChain BaseChatModel.{hint}")


def check_methods(argument: str, part: object, methods: Sequence[str], kind: str) -> None:
    if isinstance(part, type):
        raise InvalidInputError(f"{argument}: {named(part)} is a class. Give an instance of it.")
    if missing := [name for name in methods if not callable(getattr(part, name, None))]:
        raise InvalidInputError(f"{argument}: {named(part)} is not {kind}. It lacks {', '.join(missing)}.")


def named(part: object) -> str:
    if isinstance(part, str):
        return repr(part[:60])
    return str(getattr(part, "__name__", None) or getattr(part, "name", None) or type(part).__name__)
