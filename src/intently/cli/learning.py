"""The command that brings the models level with the log."""

from typing import Annotated

import typer

from intently.cli.options import DEFAULT_DATA, Data, opened
from intently.cli.output import counted, say


def learn(
    if_needed: Annotated[
        bool, typer.Option("--if-needed", help="Only if something has changed.")
    ] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Also redo what no new event has touched.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Rebuild the models from the log, and publish them."""
    from intently.service.learning import is_up_to_date

    with opened(data) as intently:
        if if_needed and is_up_to_date(intently.installation):
            say("The models are up to date.")
            return
        summary = intently.learn(scheduler=scheduler, full=full)
    searches, queries = counted(summary.searches, "search"), counted(summary.queries, "query")
    say(
        f"Learned from {searches} for {queries}, {summary.queries_with_goals:,} of them with several goals."
    )
    trial = summary.ranker
    figures = (
        f" (NDCG@10 {trial.learned_ndcg} against {trial.fusion_ndcg})" if trial.held_out else ""
    )
    say(f"LambdaMART is {'in use' if trial.adopted else 'not in use'}: {trial.verdict}{figures}.")
