"""The command that replays the log."""

import signal
from typing import Annotated

import typer

from intently.cli.options import DEFAULT_DATA, AsJson, Data, opened
from intently.cli.output import print_json, progress_bars
from intently.records.evaluations import LATEST_SEARCHES


def evaluate(
    latest: Annotated[
        int, typer.Option(min=1, help="The most searches to replay.")
    ] = LATEST_SEARCHES,
    as_json: AsJson = False,
    data: Data = DEFAULT_DATA,
) -> None:
    """Replay the log, and compare the engine's order, click rate and Intently."""
    from intently.cli.evaluation_tables import print_evaluation

    # Ending as on Ctrl-C removes the scratch copy of the log.
    for ending in signal.Signals:
        if ending.name in ("SIGTERM", "SIGHUP") and signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, signal.default_int_handler)
    bars = progress_bars()
    tasks = {"Reading": bars.add_task("Reading", total=None)}

    def show(stage: str, done: int, total: int | None) -> None:
        if stage not in tasks:
            bars.remove_task(tasks.popitem()[1])
            tasks[stage] = bars.add_task(stage, total=total)
        bars.update(tasks[stage], completed=done)

    with opened(data) as intently, bars:
        evaluation = intently.evaluate(latest=latest, progress=show)
    if as_json:
        print_json([evaluation])
    else:
        print_evaluation(evaluation)
