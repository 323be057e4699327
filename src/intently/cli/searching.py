"""Commands that fill the embedded engine, and search."""

from pathlib import Path
from typing import Annotated

import typer

from intently.cli.options import DEFAULT_DATA, AsJson, Data, Encoding, ExtraSources, opened
from intently.cli.output import counted, exit_if_rejected, print_json, progress_bar, say
from intently.records.replies import SearchReply
from intently.settings import SafeSearch, with_sources

RESULTS_IN_A_GROUP, RESULTS_IN_A_LIST = 3, 10


def index(
    paths: Annotated[
        list[Path], typer.Argument(help="JSON Lines, CSV, Markdown, HTML, text, or folders.")
    ],
    encoding: Encoding = "utf-8",
    data: Data = DEFAULT_DATA,
) -> None:
    """Add documents to the embedded engine, or update them."""
    from intently.service.indexing import files_to_index

    with opened(data) as intently:
        files = files_to_index(intently.installation, paths)
        with progress_bar("Indexing", files) as progress:
            summary = intently.index(*files, encoding=encoding, progress=progress)
    say(f"Read {counted(summary.read, 'document')}. The index holds {summary.total:,}.")
    exit_if_rejected(summary)


def search(
    query: str,
    user: Annotated[str | None, typer.Option(help="Search as this person.")] = None,
    as_group: Annotated[
        str | None, typer.Option(help="Rank for people interested in this topic.")
    ] = None,
    personalize: Annotated[bool, typer.Option(help="Use the person's profile.")] = True,
    source: ExtraSources = None,
    images: Annotated[bool, typer.Option("--images", help="Search for images.")] = False,
    language: Annotated[str, typer.Option(help="A code such as de.")] = "",
    region: Annotated[str, typer.Option(help="A country's code, such as AT.")] = "",
    safe: Annotated[SafeSearch, typer.Option(help="Safe search.")] = "moderate",
    as_json: AsJson = False,
    data: Data = DEFAULT_DATA,
) -> None:
    """Search, and print the results by goal."""
    from intently.service.intently import Intently

    with Intently(data, **with_sources(data, source or [])) as intently:
        reply = intently.search(
            query,
            user=user,
            as_group=as_group,
            personalize=personalize,
            images=images,
            language=language.lower(),
            region=region.upper(),
            safe=safe,
        )
        has_sources = bool(intently.installation.sources.names())
    for failure in reply.failures:
        say(f"{failure.source}: {failure.error}", err=True)
    if reply.degraded:
        say(reply.degraded, err=True)
    if as_json:
        print_json([reply])
    elif has_sources:
        _print_reply(reply)
    else:
        say("The index is empty: run `intently index PATH`, or add `--source wikipedia`.")
    if reply.failures and not reply.results:
        raise typer.Exit(1)


def _print_reply(reply: SearchReply) -> None:
    from intently.service.layout import arrange

    if reply.correction:
        say(f"Did you mean: {reply.correction}")
    if not (reply.results or reply.failures):
        say("Nothing was found.")
    for section in arrange(reply.results, reply.goals, RESULTS_IN_A_GROUP, RESULTS_IN_A_LIST):
        if section.heading:
            say(
                section.heading + (f" ({section.goal.share:.0%})" if section.goal else ""),
                bold=True,
            )
        for result in section.open:
            say(f"  {result.title}  {result.url}".rstrip())
            say(f"    {result.snippet}", dim=True)
            for reason in result.why:
                say(f"    ({reason.text})", dim=True)
        if section.folded:
            say(f"  and {len(section.folded)} more")
        say()
    if reply.related:
        say(f"Related: {', '.join(reply.related)}")
