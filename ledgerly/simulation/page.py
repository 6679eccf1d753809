"""Fills in the reports' HTML templates. Every text is escaped, since a file of real messages can hold anything."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from ledgerly.billing.money import money
from ledgerly.simulation import charts
from ledgerly.simulation.sandboxes import in_brief


def render(template: str, **values: object) -> str:
    templates = Environment(
        loader=PackageLoader("ledgerly.simulation", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template(template).render(**values, frame=charts, money=money, in_brief=in_brief)
