"""The command that scores ratings."""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import typer
from msgspec import structs

from intently.cli.options import (
    DEFAULT_DATA,
    AsJson,
    Data,
    Dates,
    Encoding,
    Many,
    TimeZone,
    chosen_columns,
    opened,
)
from intently.cli.output import print_json, say
from intently.errors import InputError
from intently.logs.writing import whole_file
from intently.records.imports import ImportOptions
from intently.records.surveys import FACTORS, DependencyRow, Grouping, check_ratings
from intently.satisfaction.dependency import DEPENDENT_ABOVE, dependency_of
from intently.satisfaction.experiment import random_users


def dependency(
    given: Annotated[
        Many,
        typer.Argument(
            metavar="[RATING... | FILE.csv]", help="From 1 to 10: in order from F1, or as F10=7."
        ),
    ] = None,
    by: Annotated[Grouping | None, typer.Option(help="What to average over.")] = None,
    experiment: Annotated[
        bool, typer.Option("--experiment", help="Score 100 simulated users who rate at random.")
    ] = False,
    seed: Annotated[int, typer.Option(help="Of the experiment.")] = 0,
    plot: Annotated[Path, typer.Option(help="The experiment's plot.")] = Path("dependency.svg"),
    encoding: Encoding = "utf-8",
    column: Annotated[Many, typer.Option(metavar="ROLE=NAME", help="Such as F1=Speed.")] = None,
    dates: Dates = None,
    time_zone: TimeZone = "UTC",
    as_json: AsJson = False,
    data: Data = DEFAULT_DATA,
) -> None:
    """Score survey ratings: those given, those in a table, or else the installation's."""
    if experiment:
        if given:
            raise InputError("--experiment makes up its own ratings: give none")
        _experiment(seed, plot, as_json)
    elif not given:
        with opened(data) as intently:
            _print_rows(intently.dependency(by or "day"), by or "day", as_json)
    elif len(given) > 1 or re.fullmatch(r"(?i)[\d\s,f=]+", given[0]):
        _score(" ".join(given).replace(",", " ").split(), as_json)
    else:
        from intently.service.scoring import score_file

        options = ImportOptions("ratings", encoding, chosen_columns(column), dates, time_zone)
        rows, problems = score_file(Path(given[0]), options, by or "search")
        if rows or not problems:
            _print_rows(rows, by or "search", as_json)
        for problem in problems:
            say(str(problem), err=True)
        raise typer.Exit(bool(problems))


def _score(words: Sequence[str], as_json: bool) -> None:
    from intently.logs.rating_table import rating_in

    ratings: dict[Any, Any] = {}
    for n, word in enumerate(words, 1):
        name, _, rating = word.rpartition("=")
        if (factor := name.upper() or f"F{n}") in ratings:
            raise InputError(f"{factor} is rated twice")
        ratings[factor] = rating_in(rating)
    check_ratings(ratings)
    score = dependency_of(ratings)
    if as_json:
        print_json([score])
        return
    verdict = "dependent" if score.dependent else "not dependent"
    say(f"Value {score.value} (published {score.published}), level {score.level}: {verdict}")
    say(f"Mean rating {score.mean_rating}, over {len(ratings)} of {len(FACTORS)} factors")
    say("Capabilities: " + ", ".join(f"{name} {mean}" for name, mean in score.capabilities.items()))


def _print_rows(rows: Sequence[DependencyRow], by: Grouping, as_json: bool) -> None:
    if as_json:
        print_json(rows)
        return
    if not rows:
        say("There are no surveys yet.")
        return
    table = [
        [by, *DependencyRow.__struct_fields__[1:]],
        *(["-" if cell in (None, "") else str(cell) for cell in structs.astuple(r)] for r in rows),
    ]
    widths = [min(max(map(len, column)), 40) for column in zip(*table, strict=True)]
    for n, cells in enumerate(table):
        say("  ".join(map(str.ljust, cells, widths)).rstrip(), bold=not n)


def _experiment(seed: int, plot: Path, as_json: bool) -> None:
    from intently.web.templating import TEMPLATES

    if plot.suffix.lower() != ".svg":
        raise InputError(f"--plot {plot}: the name must end in .svg")
    users = random_users(seed)
    drawn = TEMPLATES.get_template("dependency.svg").render(
        users=users, seed=seed, threshold=DEPENDENT_ABOVE
    )
    with whole_file(plot) as stream:
        stream.write(drawn.encode())
    if as_json:
        print_json(users)
    value, published = fmean(u.value for u in users), fmean(u.published for u in users)
    say(
        f"Of {len(users)} simulated users who rate at random, {sum(u.dependent for u in users)} are"
        f" dependent. Mean value {value:.2f} (published {published:.2f}). Wrote {plot}.",
        err=as_json,
    )
