"""The command that shows a query's goals."""

from typing import Annotated

import typer

from intently.cli.options import DEFAULT_DATA, AsJson, Data, opened
from intently.cli.output import counted, print_json, say
from intently.records.replies import GoalReport
from intently.settings import GoalMethod


def goals(
    query: str,
    method: Annotated[GoalMethod | None, typer.Option(help="Instead of `goal_method`.")] = None,
    context: Annotated[str | None, typer.Option(help="The searches' context.")] = None,
    as_json: AsJson = False,
    data: Data = DEFAULT_DATA,
) -> None:
    """Show a query's goals, their shares of demand, and CAP."""
    with opened(data) as intently:
        report = intently.goals(query, context=context, method=method)
    if as_json:
        print_json([report])
    else:
        print_goal_report(report)


def print_goal_report(report: GoalReport) -> None:
    say(report.query, bold=True)
    say(
        f"{counted(report.searches, 'search')}, {counted(report.feedback_sessions, 'feedback session')}"
    )
    if report.kind:
        say(f"{report.kind.capitalize()}; click entropy {report.click_entropy:.2f} bits")
    say()
    width = max((len(goal.label) for goal in report.goals), default=0)
    for goal in report.goals:
        size = counted(len(goal.results), "result")
        say(f"{goal.share:5.0%}  {goal.label:{width}}  {size:>11}  {', '.join(goal.keywords)}")
    if not report.goals:
        say("No separate goals.")
    if scores := report.scores:
        say()
        say(
            f"AP {scores.ap:.3f}  VAP {scores.vap:.3f}  Risk {scores.risk:.3f}  CAP {scores.cap:.3f}"
        )
    if report.cap_by_k:
        say("CAP by K: " + "  ".join(f"{k}: {cap:.3f}" for k, cap in report.cap_by_k.items()))
