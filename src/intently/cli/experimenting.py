"""The command that reports on a live experiment."""

import msgspec

from intently.cli.options import DEFAULT_DATA, AsJson, Data, opened
from intently.cli.output import counted, print_json, say

_HEADLINES = {
    "better": "Intently is better than the engine alone",
    "worse": "Intently is worse than the engine alone",
    "undecided": "Undecided",
}


def experiment(as_json: AsJson = False, data: Data = DEFAULT_DATA) -> None:
    """Say what the live experiment has found. It is safe to look every day."""
    with opened(data) as intently:
        report = intently.experiment()
    if as_json:
        print_json([report])
        return
    if report.setup:
        say(_HEADLINES[report.verdict.outcome], bold=True)
    say(report.verdict.text)
    if report.setup:
        state = "Running" if report.is_running else "Ended"
        say(f"{state}: {msgspec.json.encode(report.setup).decode()}", dim=True)
        say(
            f"{counted(report.searches, 'search')}; people not counted yet: {report.waiting:,}",
            dim=True,
        )
