"""Puts findings into words, with the templates in `policies/replies.yaml`."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any

from jinja2 import StrictUndefined, Template, TemplateError
from jinja2.sandbox import SandboxedEnvironment
from pydantic import AfterValidator, Field

from ledgerly.billing.money import money
from ledgerly.errors import PolicyError
from ledgerly.language.sentences import sentences
from ledgerly.support.findings import Finding
from ledgerly.values import Frozen


def _day(moment: str) -> str:
    day = datetime.fromisoformat(moment)
    return f"{day.day} {day:%B %Y}"


def _money(value: Any, currency: str | None = None) -> str:
    """Takes a record, or a number and its currency."""
    return money(value, currency) if currency else money(value["amount"], value["currency"])


def _invoice(invoice: Mapping[str, Any]) -> str:
    return f"{invoice.get('number') or invoice['id']} ({_money(invoice)}, {_day(invoice['created_at'])})"


def _charge(charge: Mapping[str, Any]) -> str:
    return f"{charge['id']} ({_money(charge)}, {_day(charge['created_at'])})"


def _series(items: Sequence[str]) -> str:
    *most, last = list(items) or [""]
    return f"{', '.join(most)} and {last}" if most else last


_jinja = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_jinja.filters.update(day=_day, money=_money, charge=_charge, invoice=_invoice, series=_series)


@lru_cache(maxsize=512)
def template(source: str) -> Template:
    return _jinja.from_string(source)


def _compiles(source: str) -> str:
    try:
        template(source)
    except TemplateError as error:
        raise ValueError(f"not a valid template: {error}") from None
    return source


Source = Annotated[str, AfterValidator(_compiles)]


class Wording(Frozen):
    say: Source
    note: Source = ""


class Tone(Frozen):
    most_words: int = Field(gt=0)
    never_say: list[str]


class Replies(Frozen):
    greeting: Source
    sign_off: str
    tone: Tone
    findings: dict[str, Wording]

    def lines(self, finding: Finding, *, short: bool = False) -> list[str]:
        """What the customer is told. A line that begins with ~ is left out of short replies."""
        rendered = self._render(self.findings[finding.kind].say, finding).splitlines()
        if finding.offer_dropped:
            rendered = [_without_offer(line) for line in rendered]
        return [line.lstrip("~ ") for line in rendered if line.strip() and not (short and line.startswith("~"))]

    def note(self, finding: Finding) -> str:
        """What memory is told, which is nothing for findings that will not matter later."""
        return " ".join(self._render(self.findings[finding.kind].note, finding).split())

    def compose(self, findings: Sequence[Finding], style: str) -> str:
        short = "short" in style
        blocks: list[list[str]] = []
        for finding in findings:
            told = {line for block in blocks for line in block}
            blocks.append([line for line in self.lines(finding, short=short) if line not in told])
        if "bullets" in style:
            body = ["\n".join(f"- {line.removeprefix('- ')}" for lines in blocks for line in lines)]
        else:
            body = [
                "".join(_joint(line, before) + line for before, line in zip(["", *lines], lines, strict=False))
                for lines in blocks
            ]
        greeting = "" if short else template(self.greeting).render(formal="formal" in style)
        return "\n\n".join(filter(None, [greeting, *body, self.sign_off]))

    def _render(self, source: str, finding: Finding) -> str:
        try:
            return template(source).render(finding.facts)
        except (TemplateError, KeyError, TypeError, ValueError) as error:
            raise PolicyError(f"replies.yaml: findings.{finding.kind}: {error}.") from None


def _without_offer(line: str) -> str:
    """The line without its sentences that hold "yes" in quotes."""
    return " ".join(sentence for sentence in sentences(line) if '"yes"' not in sentence) if '"yes"' in line else line


def _joint(line: str, before: str) -> str:
    """What goes between two lines: sentences run on as a paragraph, and list items keep their lines."""
    return "" if not before else "\n" if line.startswith("- ") or before.startswith("- ") else " "
