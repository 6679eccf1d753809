"""How outcomes, approvals and memories look in a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from ledgerly.cli.terminal import plain

if TYPE_CHECKING:
    from ledgerly import Approval, Memory, Outcome, Progress, Recalled
    from ledgerly.memory.model import Explanation, Link

_COLOURS = {"answered": "green", "needs_info": "cyan", "awaiting_approval": "yellow", "escalated": "red"}


def fields(**rows: Iterable[object]) -> Table:
    """Labelled lines. A label with nothing to show is left out."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim", no_wrap=True, min_width=10)
    grid.add_column(overflow="fold")
    for label, lines in rows.items():
        for number, line in enumerate(lines):
            grid.add_row(
                "" if number else label.replace("_", " "),
                line if isinstance(line, Text | Table) else plain(line),
            )
    return grid


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    view = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column in columns:
        view.add_column(column, overflow="fold", no_wrap=column in ("id", "date", "kind", "score", "status"))
    for row in rows:
        view.add_row(*map(plain, row))
    return view


def comparison(title: str, rows: Mapping[Any, Mapping[Any, object]]) -> Table:
    """A table with a row for each key of `rows`, and a right-aligned column for each key of the first row."""
    names = list(next(iter(rows.values())))
    view = table([title, *names], ([label, *(row.get(name, "–") for name in names)] for label, row in rows.items()))
    for column in view.columns[1:]:
        column.justify = "right"
    return view


def outcome(outcome: Outcome) -> RenderableType:
    steps = fields(
        routed=[f"{outcome.intent}, {outcome.lane} lane"],
        recalled=[memory_line(entry.memory) for entry in outcome.recalled],
        tools=[", ".join(call.name for call in outcome.tool_calls)] if outcome.tool_calls else [],
    )
    return Group(steps, reply(outcome))


def progress(step: Progress) -> RenderableType:
    """One line for each note, cut to the terminal's width."""
    grid = Table.grid(padding=(0, 2), expand=True)
    grid.add_column(style="dim", no_wrap=True, width=12)
    grid.add_column(no_wrap=True, overflow="ellipsis", ratio=1)
    for number, note in enumerate(step.notes):
        grid.add_row("" if number else step.node, plain(note))
    return grid


def reply(outcome: Outcome) -> RenderableType:
    usage = outcome.usage
    spent = f", {usage.calls} calls, {usage.input_tokens + usage.output_tokens:,} tokens" if usage.calls else ""
    panel = Panel(
        plain(outcome.reply),
        title=plain(f"{outcome.ticket_id}: {outcome.status}"),
        title_align="left",
        subtitle=plain(f"reasoner: {outcome.reasoner}{spent}{', degraded' * outcome.degraded}", "dim"),
        subtitle_align="right",
        border_style=_COLOURS[outcome.status],
    )
    waiting = [f"{approval.id}: {approval.summary}" for approval in outcome.approvals]
    several = outcome.requests if len(outcome.requests) > 1 else []
    requests = [f"{each.intent}: {each.status}" for each in several]
    return Group(panel, fields(requests=requests, waiting_on=waiting, escalation=filter(None, [outcome.escalation])))


def approval(approval: Approval) -> RenderableType:
    decision = [
        approval.status,
        approval.decided_by and f"by {approval.decided_by}",
        approval.reason,
        approval.result,
    ]
    body = fields(
        customer=[f"{approval.customer_id}, ticket {approval.ticket_id}"],
        warning=[plain(text, "yellow") for text in approval.warnings],
        wrote=approval.messages,
        diagnosis=[approval.diagnosis],
        evidence=approval.evidence.timeline(),
        memories=[memory_line(memory) for memory in approval.memories],
        policy=[approval.policy_version],
        decision=["; ".join(dict.fromkeys(filter(None, decision)))] if approval.status != "pending" else [],
    )
    return Panel(body, title=plain(f"{approval.id}: {approval.headline}"), title_align="left", border_style="yellow")


def memory_line(memory: Memory) -> Table:
    text = memory.data["runbook"]["title"] if "runbook" in memory.data else " ".join(memory.text.split())
    reason = memory.data.get("decision", {}).get("reason") if "rejected" in text else None
    notes = [memory.status] * (memory.status != "current") + [f"reason: {reason}"] * bool(reason)
    notes += ["possibly outdated"] * memory.possibly_outdated
    line = Table.grid(padding=(0, 1))
    line.add_column(style="magenta", width=10, no_wrap=True)
    line.add_column(overflow="fold")
    line.add_row(memory.kind, plain(text) + plain("".join(f" ({note})" for note in notes), "dim"))
    return line


def memories(found: Sequence[Memory]) -> Table:
    def notes(memory: Memory) -> str:
        flags = [memory.status] * (memory.status != "current") + ["in conflict"] * memory.in_conflict
        flags += [f"confidence {memory.confidence:.2f}"] * (memory.confidence < 1)
        flags += [f"{name} {memory.data[name]}" for name in ("version", "successes", "failures") if name in memory.data]
        flags += ["demoted"] * bool(memory.data.get("demoted"))
        flags += [f"until {memory.expires_at:%Y-%m-%d}"] if memory.expires_at else []
        return f"{memory.text} [{', '.join([memory.source, *flags])}]"

    return table(
        ["id", "date", "kind", "memory"],
        ((m.id, f"{m.valid_from:%Y-%m-%d}", m.kind, notes(m)) for m in found),
    )


def lessons(found: Sequence[Memory]) -> Table:
    from ledgerly.memory.kinds.reflective import Lesson

    def record(lesson: Memory) -> str:
        data, rule = lesson.data, Lesson.model_validate(lesson.data["lesson"])
        effect = f"read {rule.read}" if rule.read else f"escalate if {' and '.join(map(str, rule.escalate_if))}"
        notes = [
            f"before {rule.before}: {effect}",
            f"version {data['version']}",
            f"from: {data['origin']}",
            f"helped: {lesson.times_helped}",
        ]
        notes += [f"{name} cases: {data[name]}" for name in ("supporting", "contradicting") if name in data]
        return f"{lesson.text}\n[{', '.join([*notes, *filter(None, [data.get('retired')])])}]"

    return table(["id", "status", "lesson"], ((lesson.id, lesson.status, record(lesson)) for lesson in found))


def _text(entry: Recalled) -> str:
    return entry.memory.text + " (possibly outdated)" * entry.memory.possibly_outdated


def recalled(found: Sequence[Recalled]) -> Table:
    rows = ((f"{r.score:.2f}", f"{r.memory.valid_from:%Y-%m-%d}", r.memory.kind, _text(r)) for r in found)
    return table(["score", "date", "kind", "memory"], rows)


def explanation(explained: Explanation) -> RenderableType:
    views: list[RenderableType] = []
    for entry in explained.recalled:
        parts = {name.partition(".")[2]: value for name, value in entry.signals.items() if "." in name and value}
        signals = {name: value for name, value in entry.signals.items() if "." not in name}
        body = fields(
            memory=[memory_line(entry.memory)],
            score=[f"{entry.score:.2f}"],
            signals=[", ".join(f"{name}\xa0{value:.2f}" for name, value in signals.items())],
            relevance=[" + ".join(f"{name}\xa0{value:.2f}" for name, value in parts.items())],
        )
        views += [body, ""]
    held = [plain(f"{held.reason}: ", "yellow") + plain(held.memory.text) for held in explained.held_back]
    return Group(*(views or ["Nothing relevant is remembered."]), fields(held_back=held))


def graph(links: Sequence[Link], known: Sequence[Memory]) -> RenderableType:
    """Each node that has edges, with its edges beneath it."""
    texts = {f"memory:{memory.id}": " ".join(memory.text.split()) for memory in known}

    def label(name: str) -> Text:
        text = texts.get(name)
        return plain(name, "cyan") if text is None else plain(f'"{text[:60]}{"…" * (len(text) > 60)}"')

    branches: dict[str, Tree] = {}
    for source, relation, target in sorted(links, key=lambda link: link.source in texts):
        branch = branches.setdefault(source, Tree(label(source), guide_style="dim"))
        branch.add(plain(f"{relation} → ", "dim") + label(target))
    return Group(*branches.values())
