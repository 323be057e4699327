"""The command for user studies."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import typer

from intently.cli.options import DEFAULT_DATA, AsJson, Data, Date, Many, opened
from intently.cli.output import counted, print_json, say
from intently.errors import InputError
from intently.records.days import date_of
from intently.records.studies import Figure, Phase, Standing, StudyReport


def study(
    action: Annotated[
        Literal["list", "define", "add", "dropped", "report", "remove"], typer.Argument()
    ] = "list",
    name: Annotated[str, typer.Argument(show_default=False)] = "",
    accounts: Annotated[Many, typer.Argument(help="With `define` or `add`: who to invite.")] = None,
    first: Date = None,
    last: Date = None,
    consent: Annotated[Path | None, typer.Option(help="With `define`: your own text.")] = None,
    csv: Annotated[Path | None, typer.Option(help="With `report`: write a row a person.")] = None,
    as_json: AsJson = False,
    data: Data = DEFAULT_DATA,
) -> None:
    """Run a user study: invite people, see who has dropped off, and report."""
    from intently.service import exporting
    from intently.service.studies import Studies
    from intently.service.study_report import study_report, write_people

    if action != "list" and not name:
        raise InputError(f"`{action}` needs a name: intently study {action} NAME")
    if action != "define" and (first or last or consent):
        raise InputError("--first, --last and --consent go with `define`")
    if action != "report" and (csv or as_json):
        raise InputError("--csv and --json go with `report`")
    if accounts and action not in ("define", "add"):
        raise InputError(f"`{action}` takes no accounts; a person withdraws on their /study page")
    with opened(data) as intently:
        studies = Studies(intently.installation)
        match action:
            case "list":
                lines = [
                    f"{one.name}: {date_of(one.first)} to {date_of(one.last)}; {_counts(counts)}"
                    for one, counts in studies.every()
                ]
                for line in lines or ["There are no studies."]:
                    say(line)
            case "define":
                if not (first and last):
                    raise InputError("`define` needs --first DAY and --last DAY")
                text = _text_of(consent) if consent else ""
                count = studies.define(name, first.date(), last.date(), accounts or (), text)
                say(f"Defined {name}, and invited {counted(count, 'account')}.")
            case "add":
                say(f"Invited {counted(studies.invite(name, accounts or ()), 'new account')}.")
            case "dropped":
                for line in studies.dropped_off(name) or ["No one has dropped off."]:
                    say(line)
            case "remove":
                typer.confirm(f"Delete {name} and all its answers?", abort=True)
                studies.remove(name)
                say(f"Removed {name}.")
            case "report":
                report = study_report(intently.installation, name)
                if csv:
                    with exporting.output(intently.installation, csv) as stream:
                        write_people(stream, report)
                    say(f"Wrote {csv}.", err=True)
                if as_json:
                    print_json([report])
                elif not csv:
                    _print(report)


def _text_of(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{file} is not text in UTF-8") from None


def _counts(counts: Mapping[Standing, int] | Mapping[Phase, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items())


def _figure(figure: Figure) -> str:
    return figure.note or f"{figure.value:.2f} (n = {figure.people})"


def _print(report: StudyReport) -> None:
    say(f"{report.name}: {report.first} to {report.last}", bold=True)
    say(f"People: {_counts(report.standings)}. Answered: {_counts(report.answered)}.")
    say("Searches by day: " + (" ".join(map(str, report.searches_by_day.values())) or "none yet"))
    _heading("Cronbach's alpha of the usefulness items")
    for alpha in report.alphas:
        say(f"{alpha.name}: {_figure(alpha)}")
    _heading("Paired t-tests")
    for test in report.comparisons:
        told = test.note
        if d := test.difference:
            p = "< 0.001" if d.p < 0.001 else f"= {d.p:.3f}"
            told = f"{d.value:+.2f} ({d.low:+.2f} to {d.high:+.2f}; p {p}; n = {d.count})"
        say(f"{test.name}: {told}")
    for phase, means in report.means.items():
        if any(mean.value for mean in means):
            _heading(f"Mean answers, {phase}, from 1 to 7")
            for mean in means:
                say(f"{mean.name} {_figure(mean)}")
    _heading("Pseudonym     Searches a day  Clicks  Up  Down  Rank distance  Profile views  Edits")
    for one in report.people:
        use = one.use
        distance = "" if use.rank_distance is None else f"{use.rank_distance:+.1f}"
        say(
            f"{one.pseudonym}{use.searches_per_day or 0:16.1f}{use.clicks:8}{use.thumbs_up:4}"
            f"{use.thumbs_down:6}{distance:>15}{use.profile_views:15}{use.profile_edits:7}"
        )
    _heading("Answers that the log contradicts")
    found = [f"{one.pseudonym} {said}" for one in report.people for said in one.contradictions]
    for line in found or ["None."]:
        say(line)


def _heading(text: str) -> None:
    say()
    say(text, bold=True)
