"""The docs' examples run, their links lead somewhere, and what is generated from the code is current."""

import re
import shlex
from pathlib import Path

import pytest
import typer
import yaml
from typer.testing import CliRunner

from ledgerly import Ledgerly
from ledgerly.cli import cli
from ledgerly.settings import Settings
from ledgerly.simulation import simulate

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    found = [
        (page, code) for page in PAGES for code in re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())
    ]
    return pytest.mark.parametrize("code", [code for _, code in found], ids=[page.stem for page, _ in found])


@pytest.fixture
def initialised(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(cli, ["init"]).exit_code == 0
    return tmp_path / ".ledgerly"


@blocks("python")
def test_a_python_example_runs(code, initialised):
    exec(code, {"__name__": "example"})


@blocks("yaml")
def test_a_yaml_example_is_accepted(code, initialised):
    path = initialised / code.partition("\n")[0].removeprefix("# ")
    path.write_text(code)

    if path.name in ("intents.yaml", "memory.yaml"):
        entries = yaml.safe_load(code)
        [(name, entry)] = entries.get("profile", entries).items()
        with Ledgerly() as app:
            app.billing.add({"customers": [{"id": "c"}]})
            assert name in (app.handle("c", entry["examples"][0]).intent, *app.memory.profile("c"))
    elif "policies" in path.parts:
        with Ledgerly() as app:
            assert any(memory.text.partition(".")[0] in code for memory in app.memory.list(None))
    else:
        report = simulate(tickets=2, scenarios=[path], contenders=["ledgerly"], scorecard=False, house_rules=0)
        assert report.tickets[0].scenario in code and report.summaries["ledgerly"].right == 1


@blocks("sh")
def test_a_command_in_an_example_exists_with_its_options(code):
    for line in re.findall(r"(?m)^(?:\w+=\S+ )*ledgerly (.*)", code):
        command, words = typer.main.get_command(cli), shlex.split(line, comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert command.make_context("ledgerly", words).args == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text())):
        path = page.parent / target if target else page
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text()) if anchor else []
        assert path.exists() and anchor in [
            "",
            *(re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings),
        ]


def test_the_diagram_is_the_real_graph(app):
    edges = sorted(app.graph.get_graph().edges, key=lambda edge: list(app.graph.get_graph().nodes).index(edge.source))
    lines = [f"    {e.source} {'-.->' if e.conditional else '-->'} {e.target}" for e in edges]
    diagram = (
        "\n".join(["```mermaid", "flowchart TD", *lines, "```"]).replace("__start__", "START").replace("__end__", "END")
    )

    assert diagram in (ROOT / "docs" / "architecture.md").read_text(), f"Put this in its place:\n{diagram}"


def test_the_reference_has_every_command_and_the_docs_every_setting():
    reference, everything = (ROOT / "docs" / "reference.md").read_text(), "".join(page.read_text() for page in PAGES)
    for name, command in typer.main.get_command(cli).commands.items():
        for words in [f"{name} {sub}" for sub in getattr(command, "commands", [])] or [name]:
            assert f"`{words}" in reference
    for name, field in Settings.model_fields.items():
        assert f"`{field.validation_alias or f'LEDGERLY_{name.upper()}'}`" in everything
