"""Findings about the account: its invoices, payments, plan and details."""

from ledgerly.language.dates import period_in
from ledgerly.language.sentences import pattern
from ledgerly.memory.model import PROFILE
from ledgerly.memory.update.retraction import takes_back
from ledgerly.reasoning.protocol import Briefing
from ledgerly.support.findings import Finding, Proposal, Question, found
from ledgerly.support.handlers import records as mentions
from ledgerly.support.handlers.conversation import ask, offer_person
from ledgerly.support.handlers.memory_questions import details_named
from ledgerly.support.intents import Part

_WANTS_CHANGE = pattern(r"chang\w+|updat\w+|correct|edit|set|add|new|wrong|fix")
_DETAILS = pattern(r"details|info(?:rmation)?")
_OUR = "For the record, our "
_PRICE = pattern(r"how much|costs?|prices?|pricing")
_LATER = pattern(
    r"(?:from|starting|as of|effective|beginning)(?: on| in)? (?:the )?(?:\d\w*|next|\w+ \d\w*|\w+(?:ber|ary))"
)
_ON_INVOICES = ("billing_email", "billing_address", "tax_id")


def failed_payment(part: Part, briefing: Briefing) -> list[Finding]:
    charges = briefing.evidence.charges
    failed = [charge for charge in charges if charge.status == "failed"]
    if not failed:
        return [offer_person(found("no_failed_payment", charges=charges[-1:]), part)]
    charge = (mentions.named(failed, part.text, briefing.at) or failed)[-1]
    retries = [c for c in charges if c.invoice_id and c.invoice_id == charge.invoice_id and c.status != "failed"]
    return [found("failed_payment", charge=charge, retry=retries[-1] if retries else None)]


def invoice_question(part: Part, briefing: Briefing) -> list[Finding]:
    evidence = briefing.evidence
    chosen = mentions.named(evidence.invoices, part.text, briefing.at)
    if not evidence.invoices or (not chosen and mentions.unknown_ids(part.text, evidence)):
        finding = found("no_such_invoice", invoices=evidence.invoices[-3:])
        return [ask(finding, part, "the customer asks about an invoice that the records do not show")]
    listed = [invoice.to_json() | {"paid": evidence.is_paid(invoice)} for invoice in (chosen or evidence.invoices)[-3:]]
    return [offer_person(found("invoices", invoices=listed), part)]


def subscription_question(part: Part, briefing: Briefing) -> list[Finding]:
    evidence = briefing.evidence
    plan = evidence.customer and evidence.customer.plan
    if _PRICE.search(part.text):
        no_prices = found("handed_over").replace(escalation="the customer asks for prices, and billing lists no plans")
        return [found("prices", plans=evidence.plans, current=plan) if evidence.plans else no_prices]
    finding = found(
        "subscription",
        plan=plan,
        ended=evidence.subscriptions and not any(subscription.wanted for subscription in evidence.subscriptions),
        latest=evidence.invoices[-1] if evidence.invoices else None,
        unpaid=[invoice for invoice in evidence.invoices if not evidence.is_paid(invoice)][-3:],
    )
    return [finding]


def plan_change(part: Part, briefing: Briefing) -> list[Finding]:
    evidence = briefing.evidence
    current = evidence.customer and evidence.customer.plan
    # A reasoner may read "the next one up" better than a rule can, but only the catalogue can name a plan.
    catalogue = [plan.id for plan in evidence.plans]
    suggested = [call.args.get("plan") for call in briefing.called("change_plan")]
    plan = mentions.plan_named(part.text.rpartition("\n")[2], evidence) or mentions.plan_named(part.text, evidence)
    plan = plan or next((str(name) for name in reversed(suggested) if name in catalogue), None)
    if (
        _LATER.search(part.text)
        and (start := period_in(part.text, briefing.at, ahead=True))
        and start.start > briefing.at
    ):
        return [found("scheduled_change").replace(escalation=f"the customer wants a plan change from {start.phrase}")]
    if plan is None:
        part = part.replace(asked=part.asked and "?" not in briefing.message)  # "what are the options?"
        return [ask(found("which_plan", current=current, plans=evidence.plans), part, "no plan could be agreed on")]
    if plan.lower() == (current or "").lower():
        return [found("same_plan", plan=current)]
    if briefing.profile.get("ask_first") == "yes" and not part.confirmed:
        question = Question(intent="plan_change", text=f"to the {plan} plan", on_yes="plan_change")
        return [found("confirm_plan", plan=plan).replace(question=question)]
    unlisted = "" if catalogue else " The billing records list no plans, so the name is the customer's own."
    diagnosis = f"The customer asks to move from {current or 'their plan'} to {plan}.{unlisted}"
    proposal = Proposal(action="change_plan", args={"plan": plan}, diagnosis=diagnosis)
    return [found("plan_change", plan=plan).replace(proposal=proposal)]


def cancellation(part: Part, briefing: Briefing) -> list[Finding]:
    subscriptions = briefing.evidence.subscriptions
    if subscriptions and not any(subscription.wanted for subscription in subscriptions):
        return [offer_person(found("already_cancelled"), part)]
    return [found("cancellation").replace(escalation="the customer asks to cancel")]


def account_update(part: Part, briefing: Briefing) -> list[Finding]:
    """Facts that were stated are acknowledged by `noted`, whatever the message was mainly about."""
    if takes_back(briefing.message):
        return [found("taken_back")]
    if briefing.claims:
        return []
    if part.asked and part.text.startswith(_OUR):
        return [found("handed_over").replace(escalation="the customer's new detail could not be read")]
    if _WANTS_CHANGE.search(part.text) and (details := details_named(part.text)):
        # The answer is often the bare value, so the question's text is the start of a sentence for it to finish.
        label = PROFILE[details[0]].lower()
        return [
            found("which_value", label=label).replace(question=Question(intent=part.intent, text=f"{_OUR}{label} is"))
        ]
    if _WANTS_CHANGE.search(part.text) and _DETAILS.search(part.text):
        return [ask(found("which_detail"), part, "the detail to change is not one that the agent keeps")]
    return [offer_person(found("kept_on_file"), part)]


def noted(briefing: Briefing) -> list[Finding]:
    if not briefing.claims:
        return []
    details = [
        f"{PROFILE[claim.key]}: {'no longer ' * claim.denies}{claim.value}" if claim.key else f'"{claim.value}"'
        for claim in briefing.claims
    ]
    on_invoices = any(claim.key in _ON_INVOICES for claim in briefing.claims)
    return [found("noted", details=details, on_invoices=on_invoices).replace(quotes=details)]
