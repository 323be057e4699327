"""Commands for one person's profile."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import typer

from intently.cli.options import DEFAULT_DATA, AsJson, Data, Many, opened, pairs
from intently.cli.output import counted, print_json, say
from intently.errors import InputError
from intently.records.profiles import ProfileView, TopicView

THUMBS = {"up": 1, "down": -1, "none": 0}


def _many(name: str, metavar: str, help_text: str) -> Any:
    return typer.Option(
        name, metavar=metavar, help=help_text, rich_help_panel="Edits", show_default=False
    )


def _flag(name: str, help_text: str) -> Any:
    return typer.Option(name, help=help_text, rich_help_panel="Edits", show_default=False)


def profile(
    user: str,
    values: Annotated[
        Many, _many("--set", "TOPIC=P", "Set interest from 0 to 1; `TOPIC=` unsets it.")
    ] = None,
    removed: Annotated[Many, _many("--remove", "TOPIC", "Forget a branch.")] = None,
    affinities: Annotated[
        Many, _many("--affinity", "TOPIC=P", "For a top-level topic, from 0 to 1.")
    ] = None,
    sites: Annotated[
        Many, _many("--site", "SITE=RULE", "raise, lower, pin or block; `SITE=` unsets it.")
    ] = None,
    pause: Annotated[bool | None, _flag("--pause/--resume", "Stop or restart learning.")] = None,
    reset: Annotated[bool, _flag("--reset", "Start again from nothing.")] = False,
    as_json: AsJson = False,
    data: Data = DEFAULT_DATA,
) -> None:
    """Print a person's interest tree, after any edits."""
    edits: list[dict[str, Any]] = [{"action": "reset"}] * reset
    edits += [{"action": "remove_topic", "topic": topic} for topic in removed or ()]
    for topic, value in pairs("--set", values):
        edits.append(
            {"action": "set_topic", "topic": topic, "value": value and _number("--set", value)}
        )
    for topic, value in pairs("--affinity", affinities):
        edits.append(
            {"action": "set_affinities", "affinities": {topic: _number("--affinity", value)}}
        )
    edits += [
        {"action": "set_site", "site": site, "rule": rule} for site, rule in pairs("--site", sites)
    ]
    edits += [] if pause is None else [{"action": "pause" if pause else "resume"}]
    with opened(data) as intently:
        view = intently.edit_profile(user, *edits)
    if as_json:
        print_json([view])
    else:
        _print_profile(user, view)


def rate(
    user: str,
    search: str,
    result: str,
    thumb: Literal["up", "down", "none"],
    data: Data = DEFAULT_DATA,
) -> None:
    """Give a result of a search a thumb up or down, or take it back."""
    with opened(data) as intently:
        intently.rate(user, search, result, THUMBS[thumb])
    say("Recorded.")


def forget(
    users: Annotated[list[str], typer.Argument(metavar="USER...")],
    sessions: Annotated[
        bool, typer.Option("--sessions", help="The names are sessions, not users.")
    ] = False,
    data: Data = DEFAULT_DATA,
) -> None:
    """Erase people: their events, account and profile, and their part in the models."""
    with opened(data) as intently:
        count = intently.forget(*users, sessions=sessions)
    say(
        f"Erased {counted(count, 'event')}."
        + " Ids are case-sensitive: is it spelled so?" * (not count)
    )
    say("Backups, earlier exports and your own source files are out of Intently's reach.")


def _number(option: str, written: str | None) -> float:
    try:
        if 0 <= (number := float(written or "")) <= 1:
            return number
    except ValueError:
        pass
    raise InputError(f"{option}: {written or ''!r} is not a number from 0 to 1")


def _print_profile(user: str, view: ProfileView) -> None:
    say(user + " (learning is paused)" * view.paused, bold=True)
    _print_topics(view.topics, 0)
    if not (view.topics or view.other_terms):
        say("No interests yet.")
    for heading, items in (
        ("Other terms", view.other_terms),
        ("Affinities", [f"{topic} {value:.0%}" for topic, value in view.affinities.items()]),
        ("Sites", [f"{site} ({rule})" for site, rule in view.sites.items()]),
        (
            "Thumbs",
            [f"{r.title or r.result} ({'up' if r.value > 0 else 'down'})" for r in view.ratings],
        ),
        ("Bookmarks", [mark.title or mark.result for mark in view.bookmarks]),
    ):
        if items:
            say(f"{heading}: {', '.join(items)}")


def _print_topics(topics: Sequence[TopicView], depth: int) -> None:
    for topic in topics:
        name = "  " * depth + topic.path.rpartition("/")[2]
        notes = ["set"] * topic.is_set + (
            [topic.horizon, counted(topic.frequency, "day")] if topic.horizon else []
        )
        say(
            f"{topic.probability:4.0%}  {name:34}  {', '.join(notes):24}  {', '.join(topic.terms)}".rstrip()
        )
        _print_topics(topic.children, depth + 1)
