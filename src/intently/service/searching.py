"""Searching: ask the sources, then rank what they found."""

import time
from collections.abc import Sequence

from msgspec import structs

from intently.errors import UnavailableError
from intently.records.events import Result, Search
from intently.records.replies import Found, RankReply, RankRequest, SearchReply
from intently.records.sources import IMAGES, Gathered, SearchOptions
from intently.service.installation import Installation
from intently.service.troubles import NO_SUGGESTIONS, said


def search(
    home: Installation, request: RankRequest, options: SearchOptions, *, untrusted: bool = False
) -> SearchReply:
    query, began = request.query or "", time.monotonic()
    gathered = home.sources.gather(query, options)
    home.source_watch.note(gathered.asked, gathered.failures)
    request = structs.replace(
        request,
        results=gathered.results,
        context=request.context or (IMAGES if options.images else None),
        # An outage is not a query that found nothing.
        record=request.record and bool(gathered.results or not gathered.failures),
    )
    reply = home.ranker.rank(request, untrusted=untrusted)
    spent = time.monotonic() - began
    found = _with_texts(reply, gathered)
    try:
        return structs.replace(
            found,
            correction=home.suggester.correct(query, request.context, gathered, options, spent),
            related=home.suggester.related(
                query, request.context, reply.goals, gathered.suggestions
            ),
        )
    except UnavailableError as error:
        return structs.replace(found, degraded=reply.degraded or said(NO_SUGGESTIONS, error))


def _found(reply: RankReply, results: Sequence[Result]) -> list[Found]:
    return [
        Found(*structs.astuple(ranked), *structs.astuple(results[ranked.original_rank - 1])[1:])
        for ranked in reply.results
    ]


def _with_texts(reply: RankReply, gathered: Gathered) -> SearchReply:
    found = _found(reply, gathered.results)
    about = (reply.search, reply.token, reply.goals, reply.kind, reply.click_entropy)
    return SearchReply(*about, found, gathered.failures, None, [], reply.arm, reply.degraded)


def revisit(home: Installation, request: RankRequest, search: Search) -> SearchReply:
    """A recorded search in the order that it had, for its later pages and other views."""
    reply, _ = home.ranker.rank_first(request, earlier=search)
    reply = structs.replace(reply, search=search.id, token=home.tokens.issue(search.id))
    return _with_texts(reply, Gathered(search.results))
