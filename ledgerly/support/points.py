"""Sorts findings for a model that writes the reply: points that it must tell, hand-overs, and notes that it may use.

Only decisions and money are points. Whether a question has an answer is the model's to judge, from the sources, so
it is not shown what the rules made of that.
"""

from collections.abc import Sequence

from ledgerly.support.findings import Finding

A_COLLEAGUE = ("human_request", "exception_request")
"""The intents for which a yes brings in a person."""
_DECISIONS = (
    *("not_covered", "out_of_window", "nothing_paid", "was_rejected", "withdrawn", "not_changed", "not_by_message"),
    *("refund_succeeded", "refund_pending", "refund_failed", "refund_unknown", "older_duplicates"),
    *("already_refunded", "already_credited", "rest_not_approved"),
)
_GUESSES = ("article", "suggestion", "no_record", "unclear", "out_of_scope", "small_talk", "not_explained")
"""What the rules say when they have only a search to go on, or nothing."""


def points(findings: Sequence[Finding]) -> list[Finding]:
    return [each for each in findings if _is_point(each)]


def hand_overs(findings: Sequence[Finding]) -> list[Finding]:
    return [each for each in findings if each.goes_to_a_person and not _is_point(each)]


def notes(findings: Sequence[Finding]) -> list[Finding]:
    """A tool's result is left out, since the model is shown it whole."""
    return [each for each in findings if not (is_fixed(each) or is_guess(each) or each.kind == "tool_result")]


def held_offer(findings: Sequence[Finding]) -> Finding | None:
    """The finding with an offer that a yes would accept, if any. An offer to bring in a person does not count."""
    return next((f for f in findings if f.question and f.question.on_yes not in (None, *A_COLLEAGUE)), None)


def is_fixed(finding: Finding) -> bool:
    """Whether the finding takes effect whatever the model's reply says."""
    return _is_point(finding) or finding.goes_to_a_person


def is_guess(finding: Finding) -> bool:
    return finding.tentative or finding.kind in _GUESSES


def _is_point(finding: Finding) -> bool:
    question = finding.question
    needs_consent = question and question.on_yes and not question.optional
    return (
        bool(finding.proposal or finding.waiting_on or finding.decision or needs_consent) or finding.kind in _DECISIONS
    )
