"""What of a model's answer can be used: never its reasoning, a refusal, or a text that was cut off."""

import re

from langchain_core.messages import AIMessage

from ledgerly.values import storable

_CUT_OFF = ("length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded")
_FILTERED = ("content_filter", "content_filtered", "guardrail_intervened", "safety", "recitation", "prohibited_content")
_THOUGHT = r"(?:think|thinking|thought|reasoning)"
_UP_TO_THE_END_OF_A_THOUGHT = re.compile(rf"(?is)\A.*(?:</{_THOUGHT}>|\[/THINK\])")
_AN_UNFINISHED_THOUGHT = re.compile(rf"(?is)(?:<{_THOUGHT}>|\[THINK\]).*")


def fault_in(answer: AIMessage) -> str | None:
    """Why the answer is not whole, if it is not. Each provider has its own name for the reason that it stopped."""
    told = answer.response_metadata
    reasons = [told.get(name) for name in ("finish_reason", "stop_reason", "stopReason", "done_reason")]
    reasons.append((told.get("incomplete_details") or {}).get("reason"))
    for reason in (str(reason).lower() for reason in reasons):
        if reason in _CUT_OFF:
            return f"was cut off at its length limit ({reason})"
        if reason in _FILTERED:
            return f"was stopped by a content filter ({reason})"
    blocks = [block for block in answer.content if isinstance(block, dict)]
    refusals = [answer.additional_kwargs.get("refusal"), *(block.get("refusal") for block in blocks)]
    refusal = next(filter(None, refusals), "refusal" in reasons and "no reason was given")
    return f"refused to answer: {storable(str(refusal))[:200]}" if refusal else None


def text_of(answer: AIMessage) -> str:
    """Some chat templates open the reasoning themselves, so only its closing tag is in the answer."""
    text = _UP_TO_THE_END_OF_A_THOUGHT.sub("", storable(str(answer.text)))
    return _AN_UNFINISHED_THOUGHT.sub("", text).strip()
