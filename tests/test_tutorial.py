"""The commands of docs/tutorial.md work as they are written, on the files in examples/tutorial."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_tutorial_goes_from_a_companys_files_to_a_graded_change(tmp_path):
    folder = shutil.copytree(ROOT / "examples" / "tutorial", tmp_path / "kilnbook")
    page = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    settings = {name: value for name, value in os.environ.items() if name != "LEDGERLY_HOME"}
    settings["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), settings["PATH"]])
    commands = "\n".join(re.findall(r"(?ms)^```sh\n(.*?)^```", page))

    shown = subprocess.run(["bash", "-ec", commands], cwd=folder, env=settings, capture_output=True, text=True)

    assert shown.returncode == 0, shown.stderr
    assert all(f"{id}: {status}" in shown.stdout for status, id in re.findall(r"(?m)^\| `(\w+)` \|.*\| (T-\d)", page))
    assert re.search(r"```json\n(.*)", page)[1] in (folder / "graded.jsonl").read_text()
    report = json.loads((folder / "simulation" / "report.json").read_text())
    assert (report["before"]["verdicts"]["resolved"], report["after"]["verdicts"]["resolved"]) == (7, 8)
    assert [(flip["id"], flip["before"]["verdict"]) for flip in report["flipped"]] == [("T-6", "silently wrong")]
    assert report["differences"][0]["verdict"] == "unclear"
