"""The walk-through in docs/extending.md works as it is written, with no model."""

import re
import shlex
import sys
from pathlib import Path

from typer.testing import CliRunner

from ledgerly.cli import cli

PAGE = (Path(__file__).parent.parent / "docs" / "extending.md").read_text("utf-8")


def ledgerly(command, typed=None):
    result = CliRunner().invoke(cli, shlex.split(command), input=typed, env={"COLUMNS": "200"})
    assert result.exit_code == 0, result.output
    return result.output


def test_a_new_user_sees_their_tool_answer_and_their_action_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("my_parts.py").write_text(re.search(r"(?s)# my_parts.py\n(.*?)```", PAGE)[1])
    ledgerly("init")
    for arrow, path, text in re.findall(r"(?ms)^cat (>>?) (\S+) <<'END'\n(.*?)^END$", PAGE):
        with Path(path).open("a" if arrow == ">>" else "w") as file:
            file.write(text)
    monkeypatch.setenv(*re.search(r"export (\w+)=(\S+)", PAGE).groups())
    messages, replies = zip(*re.findall(r"(?m)^\| (.*\?) \| (.*) \|$", PAGE), strict=True)

    chat = ledgerly(re.search(r"ledgerly (chat .*)", PAGE)[1], "\n".join([*messages, "/quit\n"]))
    approved = ledgerly(
        re.sub(r"apr_\w+", re.search(r"apr_\w+", chat)[0], re.search(r"ledgerly (approve .*)", PAGE)[1])
    )

    assert len(replies) == 2 and all(reply in chat for reply in replies)
    assert "Your subscription is paused for 2 weeks." in approved
