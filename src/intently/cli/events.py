"""Commands for the event log."""

from pathlib import Path
from typing import Annotated

import typer

from intently.cli.options import DEFAULT_DATA, Data, Encoding, opened
from intently.cli.output import counted, exit_if_rejected, print_json, progress_bar, say


def import_events(
    files: Annotated[list[Path], typer.Argument(help="Events as JSON Lines, gzipped or not.")],
    encoding: Encoding = "utf-8",
    data: Data = DEFAULT_DATA,
) -> None:
    """Add events. Bad rows go to a file, and the good ones are kept."""
    with opened(data) as intently, progress_bar("Importing", files) as progress:
        summary = intently.import_files(*files, encoding=encoding, progress=progress)
    kinds = ", ".join(f"{kind} {count:,}" for kind, count in sorted(summary.accepted.items()))
    added = counted(sum(summary.accepted.values()), "event") + (f" ({kinds})" if kinds else "")
    say(f"Added {added}. {summary.duplicates:,} were there already.")
    exit_if_rejected(summary)


def export(data: Data = DEFAULT_DATA) -> None:
    """Write every event to standard output, as JSON Lines."""
    with opened(data) as intently:
        print_json(intently.export())


def learn(
    if_needed: Annotated[
        bool, typer.Option("--if-needed", help="Only if something has changed.")
    ] = False,
    data: Data = DEFAULT_DATA,
) -> None:
    """Rebuild the models from the log, and publish them."""
    from intently.service.learning import is_up_to_date

    with opened(data) as intently:
        if if_needed and is_up_to_date(intently.installation):
            say("The models are up to date.")
            return
        summary = intently.learn()
    searches, queries = counted(summary.searches, "search"), counted(summary.queries, "query")
    say(
        f"Learned from {searches} for {queries}, {summary.queries_with_goals:,} of them with several goals."
    )
    trial = summary.ranker
    figures = (
        f" (NDCG@10 {trial.learned_ndcg} against {trial.fusion_ndcg})" if trial.held_out else ""
    )
    say(f"LambdaMART is {'in use' if trial.adopted else 'not in use'}: {trial.verdict}{figures}.")
