"""Each notebook asserts its own claim, so running it is the check."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from benchmarks.support import account

FOLDER = Path(__file__).parent.parent / "notebooks"
NOTEBOOKS = pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)


@NOTEBOOKS
def test_a_notebook_runs_from_top_to_bottom(path):
    notebook = nbformat.read(path, as_version=4)

    NotebookClient(notebook, resources={"metadata": {"path": FOLDER}}).execute()

    assert any(re.search(r"(?m)^\s*assert ", cell.source) for cell in notebook.cells)


@NOTEBOOKS
def test_a_notebook_is_committed_with_clean_outputs_and_a_solution_and_uses_no_private_name(path):
    code = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    outputs = [output for cell in code for output in cell.outputs]

    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not any(output.output_type == "error" or output.get("name") == "stderr" for output in outputs)
    assert not re.search(r"(?<![\w+/])/(?:tmp|home|Users|root|dev|var)/", json.dumps(outputs))
    assert not any(re.search(r"\._\w", cell.source) for cell in code)
    assert code[-1].metadata.tags == ["solution"] and "assert " in code[-1].source


def test_results_show_a_customers_markup_as_text(app):
    app.billing.add(account("dup", "paid_twice"))
    outcome = app.handle("dup", "We were billed twice <script>x</script>")
    [episode, *_] = memories = app.memory.list("dup")

    for shown in (episode, memories, app.memory.recall("dup", "billed twice"), app.memory.why(episode.id)):
        assert "&lt;script&gt;" in shown._repr_html_() and "<script>" not in shown._repr_html_()
    assert "awaiting approval" in outcome._repr_html_() and "<script>" not in app.memory.draw("dup").svg
