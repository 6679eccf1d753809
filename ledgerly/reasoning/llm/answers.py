"""What of a model's answer can be used: never its reasoning, a refusal, or a text that was cut off."""

import re

from langchain_core.messages import AIMessage

from ledgerly.values import storable

_STOPS = {
    "was cut off at its length limit": "length max_tokens max_output_tokens model_length model_context_window_exceeded",
    "was stopped by a content filter": "content_filter content_filtered guardrail_intervened safety recitation"
    " prohibited_content spii blocklist",
    "broke off": "error language other malformed_function_call malformed_response unexpected_tool_call"
    " too_many_tool_calls missing_thought_signature schema_enforcement_failed",
}
_THOUGHT = r"(?:think|thinking|thought|reasoning)"
_UP_TO_THE_END_OF_A_THOUGHT = re.compile(rf"(?is)\A.*(?:</{_THOUGHT}>|\[/THINK\])")
_AN_UNFINISHED_THOUGHT = re.compile(rf"(?is)(?:<{_THOUGHT}>|\[THINK\]).*")


def fault_in(answer: AIMessage) -> str | None:
    """Why the answer is not whole, if it is not. Each provider has its own name for the reason that it stopped."""
    told = answer.response_metadata
    reasons = [told.get(name) for name in ("finish_reason", "stop_reason", "stopReason", "done_reason")]
    reasons.append((told.get("incomplete_details") or {}).get("reason"))
    for fault, names in _STOPS.items():
        if reason := next((str(each).lower() for each in reasons if str(each).lower() in names.split()), None):
            return f"{fault} ({reason})"
    if blocked := (told.get("prompt_feedback") or {}).get("block_reason"):
        return f"was stopped by a content filter ({blocked})"
    blocks = [block for block in answer.content if isinstance(block, dict)]
    refusals = [answer.additional_kwargs.get("refusal"), *(block.get("refusal") for block in blocks)]
    refusal = next(filter(None, refusals), "refusal" in reasons and "no reason was given")
    return f"refused to answer: {storable(str(refusal))[:200]}" if refusal else None


def text_of(answer: AIMessage) -> str:
    """The answer's text, without the model's reasoning.

    Some chat templates open the reasoning themselves, so only its closing tag may be in the answer.
    """
    if isinstance(answer.content, list):  # OpenAI's models also think aloud, in what they call commentary
        said = [block for block in answer.content if isinstance(block, str) or block.get("phase") != "commentary"]
        answer = answer.model_copy(update={"content": said})
    text = _UP_TO_THE_END_OF_A_THOUGHT.sub("", storable(str(answer.text)))
    return _AN_UNFINISHED_THOUGHT.sub("", text).strip()
