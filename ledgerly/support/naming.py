"""What a customer calls their records. A reply uses these names, and the ids stay with the reviewer and with memory."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from ledgerly.billing.money import money
from ledgerly.billing.records import Charge, Evidence
from ledgerly.support.findings import Finding

_ORDINALS = ("first ", "second ", "third ", "fourth ", "fifth ", "sixth ")


def day_name(day: date) -> str:
    """Such as "8 March 2026"."""
    return f"{day.day} {day:%B %Y}"


def with_names(finding: Finding, evidence: Evidence) -> Finding:
    """The finding, with a name for each charge and plan among its facts, and the number of each charge's invoice."""
    mentioned = set(_texts(finding.facts))
    names = {id: name for id, name in evidence.plan_names.items() if id and id in mentioned}
    alike: dict[str, list[Charge]] = defaultdict(list)
    for charge in evidence.charges if mentioned else ():
        alike[f"{charge.amount} {charge.currency} {charge.created_at.date()}"].append(charge)
    numbers = {}
    for charges in alike.values():
        for place, charge in enumerate(charges):
            if charge.id in mentioned:
                which = _ORDINALS[place] if 1 < len(charges) <= len(_ORDINALS) else ""
                day = day_name(charge.created_at)
                names[charge.id] = f"the {which}charge of {money(charge.amount, charge.currency)} on {day}"
                invoice = evidence.invoice_of(charge)
                if number := invoice.number if invoice else charge.invoice_number:
                    numbers[charge.id] = number
    return finding.replace(names=finding.names | names, invoice_numbers=finding.invoice_numbers | numbers)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
