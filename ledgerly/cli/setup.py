"""`ledgerly init`."""

import shutil
from datetime import UTC, datetime

from ledgerly.cli.terminal import AsJson, Home, opened


def init(home: Home = None, as_json: AsJson = False) -> None:
    """Make a data folder with policies to edit and samples to try. Existing files are kept."""
    with opened(home, as_json) as (app, output):
        from ledgerly.policy_files import shipped
        from ledgerly.samples import write_samples

        policies = app.home / "policies"
        policies.mkdir(exist_ok=True)
        for source in shipped("policies").iterdir():
            if not (target := policies / source.name).exists():
                (shutil.copytree if source.is_dir() else shutil.copy)(source, target)
        billing, tickets = write_samples(app.home / "samples", datetime.now(UTC))
        output.show(
            {
                "home": str(app.home),
                "policies": str(policies),
                "billing": str(billing),
                "tickets": str(tickets),
            }
        )
        elsewhere = f" --home {home}" if home else ""
        output.say(f"The policies to edit are in {policies}\nTry the samples with:")
        output.say(f"  ledgerly run {tickets} --billing {billing}{elsewhere}", "bold")
