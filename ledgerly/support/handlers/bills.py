"""Questions about a bill: what is on it, and why it differs from the one before."""

from ledgerly.billing.comparison import changes, is_proration, regular_bills
from ledgerly.billing.records import Charge, Evidence, Invoice
from ledgerly.support.findings import Finding, found, unanswered
from ledgerly.support.handlers import records, refunds
from ledgerly.support.handlers.questions import ask, offer_person
from ledgerly.support.interpretation import Request
from ledgerly.support.turn import TurnContext

MOST_LINES = 12
"""A longer invoice has its other lines told as one sum."""


def invoice_question(request: Request, turn: TurnContext) -> list[Finding]:
    evidence, about = turn.evidence, request.about
    chosen = records.named(evidence.invoices, about, evidence) or records.with_a_line_of(about, evidence)[-1:]
    exported = [each for each in evidence.charges if each.source == "export" and not evidence.invoice_of(each)]
    if not chosen and (paid := records.named(exported, about, evidence)):
        return without_its_invoice(paid[-1], evidence)
    if not evidence.invoices or records.names_a_stranger(about, evidence):
        finding = found("no_such_invoice", invoices=evidence.invoices[-3:])
        return [ask(finding, request, "the customer asks about an invoice that the records do not show")]
    if request.aspect == "difference":
        return with_an_offer(why_it_differs(request, evidence), request)
    shown = (chosen or evidence.invoices)[-3:]
    listed = found("invoices", invoices=[each.to_json() | {"paid": evidence.is_paid(each)} for each in shown])
    return [*itemised(shown[-1], evidence), offer_person(listed, request)]


def without_its_invoice(charge: Charge, evidence: Evidence) -> list[Finding]:
    """A payments export shows that an invoice was paid, and not what was on it."""
    cause = "asks what it is for, and its invoice is not on record"
    return [refunds.what_it_paid_for(charge, evidence), refunds.for_a_person(charge, cause)]


def itemised(invoice: Invoice, evidence: Evidence, charge: Charge | None = None) -> list[Finding]:
    """What an invoice is made of, and how it differs from the last. Empty if it is only a total."""
    if not (invoice.lines or invoice.tax or invoice.discount):
        return []
    before = _before(invoice, evidence)
    found_changes = changes(before, invoice) if before else []
    clear = found_changes and all(change.kind != "unexplained" for change in found_changes)
    return [bill(invoice, evidence, charge), *([_compared(before, invoice, evidence)] if before and clear else [])]


def why_it_differs(request: Request, evidence: Evidence) -> list[Finding]:
    """The bill that is meant beside the one before it, and the prorations since. A person explains what they do not."""
    invoice = _meant(request, evidence)
    if is_proration(invoice, evidence):
        since = [each for each in _series(invoice, evidence) if each.created_at > invoice.created_at]
        return [bill(each, evidence) for each in (invoice, *since[:1])]
    if (before := _before(invoice, evidence)) is None:
        cause = f"the customer asks why {invoice.id} differs, and no earlier invoice in its currency is on record"
        return [bill(invoice, evidence), unanswered(cause, "needs_review")]
    later = (each.created_at for each in _series(invoice, evidence) if each.created_at > invoice.created_at)
    until = next(later, None)
    prorations = [
        each
        for each in evidence.invoices
        if before.created_at < each.created_at and not (until and each.created_at >= until)
        if each.subscription_id in (invoice.subscription_id, None) and each.status != "void"
        if is_proration(each, evidence)
    ]
    findings = [_compared(before, invoice, evidence), *(bill(each, evidence) for each in (invoice, *prorations[-2:]))]
    if any(change.kind == "unexplained" for change in changes(before, invoice)):
        cause = f"the records do not explain all of the difference between {before.id} and {invoice.id}"
        findings.append(unanswered(cause, "needs_review"))
    return findings


def with_an_offer(findings: list[Finding], request: Request) -> list[Finding]:
    taken_over = any(finding.escalation for finding in findings)
    return findings if taken_over else [*findings, offer_person(found("not_explained"), request)]


def bill(invoice: Invoice, evidence: Evidence, charge: Charge | None = None) -> Finding:
    names = evidence.plan_names
    lines = [
        {"what": line.description or names.get(line.plan, line.plan), "amount": line.amount, "quantity": line.quantity}
        for line in invoice.lines[:MOST_LINES]
    ]
    finding = found(
        "bill",
        invoice=invoice.replace(lines=[], metadata={}),
        charge=charge,
        lines=lines,
        other_lines=sum(line.amount for line in invoice.lines[MOST_LINES:]),
        tax_is_included=invoice.tax_is_included,
        proration=is_proration(invoice, evidence),
    )
    return finding.replace(quotes=own_words(invoice), charges=[charge.id] if charge else [])


def _compared(before: Invoice, invoice: Invoice, evidence: Evidence) -> Finding:
    finding = found(
        "bill_compared",
        before=before.replace(lines=[], metadata={}),
        invoice=invoice.replace(lines=[], metadata={}),
        changes=changes(before, invoice),
        names=evidence.plan_names,
    )
    return finding.replace(quotes=own_words(before) + own_words(invoice))


def _meant(request: Request, evidence: Evidence) -> Invoice:
    """The bill that changed. A customer often names only the one that they were used to, and means the next."""
    about, invoices = request.about, evidence.invoices
    if exact := records.by_id(invoices, about, evidence):
        return exact[-1]
    if paid := [i for c in records.by_id(evidence.charges, about, evidence) if (i := evidence.invoice_of(c))]:
        return paid[-1]
    named = records.named(invoices, about.replace(latest=False), evidence)
    regular = [each for each in named or invoices if each.status != "void" and not is_proration(each, evidence)]
    if not regular or (named and about.amounts and named[-1] is not regular[-1]):
        return (named or invoices)[-1]
    newest = {each.subscription_id: each for each in regular}
    latest = sorted(newest.values(), key=lambda each: each.created_at, reverse=True)
    running = [each for each in latest if not each.period_end or each.period_end >= latest[0].created_at.date()]
    successors = [each for each in _series(latest[0], evidence) if each.created_at > latest[0].created_at]
    if changed := next((each for each in running if _differs(each, evidence)), None):
        return changed
    return next((each for each in successors if each.amount != latest[0].amount), latest[0])


def _differs(invoice: Invoice, evidence: Evidence) -> bool:
    return (before := _before(invoice, evidence)) is not None and before.amount != invoice.amount


def _series(invoice: Invoice, evidence: Evidence) -> list[Invoice]:
    return regular_bills(evidence, invoice.subscription_id)


def _before(invoice: Invoice, evidence: Evidence) -> Invoice | None:
    """The regular bill for the period before. A new subscription is compared with the one that it replaced."""
    if is_proration(invoice, evidence):
        return None
    ended = [each for each in evidence.subscriptions if each.is_over(invoice.created_at)]
    for series in (_series(invoice, evidence), *(regular_bills(evidence, each.id) for each in ended[-1:])):
        earlier = [each for each in series if each.created_at < invoice.created_at]
        if earlier := [each for each in earlier if not each.period_start or each.period_start != invoice.period_start]:
            return earlier[-1] if earlier[-1].currency == invoice.currency else None
    return None


def own_words(invoice: Invoice) -> list[str]:
    """What billing has written on it. A line such as "Credit issued" is no claim of ours."""
    return list(filter(None, [invoice.description, *(line.description for line in invoice.lines[:MOST_LINES])]))
