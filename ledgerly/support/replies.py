"""Puts findings into words, with the templates in `policies/replies.yaml`."""

from collections.abc import Sequence
from typing import Annotated

from jinja2 import Template, TemplateError
from pydantic import AfterValidator, Field

from ledgerly.errors import PolicyError
from ledgerly.language.sentences import sentences
from ledgerly.support.findings import Finding
from ledgerly.support.templates import note_template, template
from ledgerly.values import Frozen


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

    @property
    def greetings(self) -> tuple[str, str]:
        """The usual one and the formal one."""
        return template(self.greeting).render(formal=False), template(self.greeting).render(formal=True)

    def lines(self, finding: Finding, *, short: bool = False) -> list[str]:
        """What the customer is told. A line that begins with ~ is left out of short replies."""
        said = _render(template(self.findings[finding.kind].say), finding)
        if finding.source:  # an article keeps its paragraphs, steps and code as they are
            return [said.strip()]
        rendered = [f"The {line[4:]}" if line.startswith("the ") else line for line in said.splitlines()]
        if finding.offer_dropped:
            rendered = [_without_offer(line) for line in rendered]
        return [line.lstrip("~ ") for line in rendered if line.strip() and not (short and line.startswith("~"))]

    def note(self, finding: Finding) -> str:
        """What memory is told, which is nothing for findings that will not matter later."""
        return " ".join(_render(note_template(self.findings[finding.kind].note), finding).split())

    def compose(self, findings: Sequence[Finding], style: str) -> str:
        short = "short" in style
        blocks: list[list[str]] = []
        for finding in findings:
            if finding.kind == "alarm" and any(each.tentative for each in findings):
                continue  # that one's template tells of the hand-over
            told = {line for block in blocks for line in block}
            blocks.append([line for line in self.lines(finding, short=short) if line not in told])
        if "bullets" in style:
            points = (point for lines in blocks for line in lines for point in line.split("\n\n"))
            body = ["\n".join(f"- {point.removeprefix('- ')}" for point in points)]
        else:
            body = [
                "".join(_joint(line, before) + line for before, line in zip(["", *lines], lines, strict=False))
                for lines in blocks
            ]
        greeting = "" if short else self.greetings["formal" in style]
        return "\n\n".join(filter(None, [greeting, *body, self.sign_off]))


def _render(wording: Template, finding: Finding) -> str:
    try:
        return wording.render(finding.facts, record_names=finding.names, invoice_numbers=finding.invoice_numbers)
    except (TemplateError, KeyError, TypeError, ValueError) as error:
        raise PolicyError(f"replies.yaml: findings.{finding.kind}: {error}.") from None


def _without_offer(line: str) -> str:
    """The line without its sentences that hold "yes" in quotes."""
    return " ".join(sentence for sentence in sentences(line) if '"yes"' not in sentence) if '"yes"' in line else line


def _joint(line: str, before: str) -> str:
    """What goes between two lines: sentences run on as a paragraph, and list items keep their lines."""
    return "" if not before else "\n" if line.startswith("- ") or before.startswith("- ") else " "
