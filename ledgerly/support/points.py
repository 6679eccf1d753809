"""Sorts findings for a model that writes the reply: points that it must tell, and notes that it may use.

Only decisions and money are points. Whether a question has an answer is the model's to judge, from the sources, so
it is not shown what the rules made of that.
"""

from collections.abc import Sequence

from ledgerly.support.findings import Finding

_DECISIONS = (
    *("not_covered", "out_of_window", "nothing_paid", "was_rejected", "withdrawn", "not_changed", "not_by_message"),
    *("refund_succeeded", "refund_pending", "already_refunded", "already_credited", "rest_not_approved"),
)
_GUESSES = ("article", "suggestion", "no_record", "unclear", "out_of_scope", "small_talk", "not_explained")
"""What the rules say when they have only a search to go on, or nothing."""


def is_point(finding: Finding) -> bool:
    question = finding.question
    needs_consent = question and question.on_yes and not question.optional
    decided = finding.proposal or finding.waiting_on or finding.decision or finding.kind in _DECISIONS
    return bool(decided or needs_consent or finding.goes_to_a_person)


def points(findings: Sequence[Finding]) -> list[Finding]:
    """Two hand-overs are told as one."""
    return list({(each.kind, str(each.facts)): each for each in findings if is_point(each)}.values())


def notes(findings: Sequence[Finding]) -> list[Finding]:
    return [each for each in findings if not (is_point(each) or is_guess(each) or each.kind == "tool_result")]


def is_guess(finding: Finding) -> bool:
    return finding.tentative or finding.kind in _GUESSES
