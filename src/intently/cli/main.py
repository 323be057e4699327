"""The `intently` command."""

import gc
import io
import os
import sys

import typer

from intently.cli import (
    dependency,
    doctor,
    evaluating,
    experimenting,
    exporting,
    goals,
    importing,
    learning,
    moving,
    people,
    reporting,
    searching,
    serving,
    simulating,
    studies,
    topics,
    users,
)
from intently.cli.output import say
from intently.errors import IntentlyError

app = typer.Typer(
    help="Search that groups results by goal and learns from clicks.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (serving.demo, serving.serve, searching.index):
    app.command()(command)
for query_command in (searching.search, goals.goals):
    # A query may begin with a minus.
    app.command(context_settings={"ignore_unknown_options": True})(query_command)
app.command("import")(importing.import_events)
for other_command in (
    exporting.export,
    exporting.backup,
    moving.move_to_postgres,
    exporting.publish,
    learning.learn,
    people.profile,
    people.rate,
    people.forget,
    evaluating.evaluate,
    reporting.report,
    dependency.dependency,
    simulating.simulate,
    experimenting.experiment,
    studies.study,
    topics.topics,
    users.user,
    doctor.doctor,
):
    app.command()(other_command)


def main() -> None:
    # The matrices are small: more threads would only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # importing and learning hold many small objects, and make few cycles
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has every script
    try:
        app(prog_name="intently")
    except (IntentlyError, OSError) as error:
        say(f"Error: {error}", err=True)
        sys.exit(1)
