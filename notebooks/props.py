"""What the notebooks need beside Ledgerly: embeddings for the baselines, a scripted model, and a picture of a graph."""

from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.graph.state import CompiledStateGraph
from pydantic import Field

from ledgerly.language.embedder import shared_embedder
from ledgerly.settings import read_settings

PLACES: dict[str, tuple[float, float]] = {
    "__start__": (0, 0), "receive": (1, 0), "read_memory": (2, 0), "route": (3, 0), "gather": (4, 0), "act": (5, 1),
    "answer": (2.6, 1.3), "validate": (3.7, 2.3), "tools": (5.2, 2.9), "draft": (4, 4), "evaluate": (3.2, 5),
    "write_memory": (1.8, 5), "record": (0.5, 4.4), "human_approval": (1.3, 2.5), "execute": (2.5, 3.4),
    "__end__": (0, 2),
}  # fmt: skip
"""Where the nodes of Ledgerly's graph are drawn, as a column and a row."""


class LocalEmbeddings(Embeddings):
    """The small local model that Ledgerly uses, so that no baseline loses because of a weaker one."""

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text: str) -> list[float]:
        return [float(number) for number in shared_embedder(read_settings().embedder).embed(text)]


class ScriptedModel(BaseChatModel):
    """Stands in for an LLM, so that a notebook needs no key. It keeps every prompt that it is sent.

    `script` gets the prompt and the names of the tools on offer. It returns text, or a tool's name with its arguments.
    """

    script: Callable[[str, list[str]], str | tuple[str, dict[str, Any]]]
    prompts: list[str] = Field(default_factory=list)

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Any], **_: Any) -> Runnable[Any, AIMessage]:
        return self.bind(
            offered=[convert_to_openai_tool(tool)["function"]["name"] for tool in tools]
        )

    def _generate(self, messages: list[BaseMessage], *_: Any, **options: Any) -> ChatResult:
        self.prompts.append("\n\n".join(message.text for message in messages))
        answer = self.script(self.prompts[-1], options.get("offered", []))
        if isinstance(answer, str):
            message = AIMessage(answer)
        else:
            message = AIMessage(
                "",
                tool_calls=[
                    {"name": answer[0], "args": answer[1], "id": f"call{len(self.prompts)}"}
                ],
            )
        return ChatResult(generations=[ChatGeneration(message=message)])


def draw(graph: CompiledStateGraph[Any, Any, Any, Any], marked: Sequence[str] = ()) -> None:
    """Draw a compiled graph's own nodes and edges. A dashed arrow is a choice. Any graph but Ledgerly's is one row."""
    names = graph.get_graph().nodes
    places = (
        PLACES
        if names.keys() == PLACES.keys()
        else {name: (column, 0) for column, name in enumerate(names)}
    )
    columns, rows = (max(each) - min(each) + 1 for each in zip(*places.values(), strict=True))
    _, axes = plt.subplots(figsize=(1.55 * columns, 0.85 * rows), layout="constrained")
    boxes = {}
    for name in names:
        style = {
            "boxstyle": "round,pad=0.4",
            "fc": "#fde3c0" if name in marked else "#e3eef7",
            "ec": "#777777",
        }
        x, y = places[name]
        boxes[name] = axes.text(
            x, y, name.strip("_"), ha="center", va="center", bbox=style
        ).get_bbox_patch()
    for edge in (edge for edge in graph.get_graph().edges if edge.source != edge.target):
        arrow = {"arrowstyle": "-|>", "color": "#555555", "ls": "--" if edge.conditional else "-"}
        ends = {
            "patchA": boxes[edge.source],
            "patchB": boxes[edge.target],
            "connectionstyle": "arc3,rad=0.12",
        }
        axes.annotate("", places[edge.target], places[edge.source], arrowprops=arrow | ends)
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    axes.axis("off")
