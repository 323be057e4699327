"""The JSON API under /v1/."""

from typing import Annotated, Any
from urllib.parse import unquote

from litestar import Router, delete, get, post
from litestar.params import FromPath, FromQuery, QueryParameter, RawBody
from litestar.response import Stream
from msgspec import to_builtins

from intently.errors import UnavailableError
from intently.logs.native import parse_as, parse_rank_request, split_events
from intently.records.events import MAX_QUERY_CHARACTERS, Event
from intently.records.experiments import ExperimentReport
from intently.records.profiles import EditRequest, ProfileView, TopicChange, TopicSummary
from intently.records.replies import (
    Erased,
    Health,
    RankReply,
    RankRequest,
    Receipt,
    SearchDetail,
    SearchReply,
)
from intently.records.surveys import DependencyRow, Grouping, SurveyForm
from intently.service import forgetting
from intently.settings import SafeSearch
from intently.web.downloads import as_download
from intently.web.guards import api_key_given
from intently.web.site import AnyRequest, site_of
from intently.web.writers import as_a_writer


@post("/rank", status_code=200, sync_to_thread=True, opt={"body": RankRequest})
def rank(request: AnyRequest, body: RawBody) -> RankReply:
    """Order and group your engine's results."""
    return site_of(request).home.ranker.rank(parse_rank_request(body))


@get("/search", sync_to_thread=True)
def search(
    request: AnyRequest,
    q: Annotated[str, QueryParameter(min_length=1, max_length=MAX_QUERY_CHARACTERS)],
    user: FromQuery[str | None] = None,
    session: FromQuery[str | None] = None,
    context: FromQuery[str | None] = None,
    record: FromQuery[bool] = True,
    group: FromQuery[bool] = True,
    personalize: FromQuery[bool] = True,
    as_group: FromQuery[str | None] = None,
    source: FromQuery[str | None] = None,
    images: FromQuery[bool] = False,
    language: FromQuery[str] = "",
    region: FromQuery[str] = "",
    safe: FromQuery[SafeSearch] = "moderate",
) -> SearchReply:
    """Search, then order and group what was found."""
    about = {"user": user or None, "session": session or None, "context": context or None}
    about |= {"as_group": as_group or None, "source": source or None}
    about |= {"language": language.lower(), "region": region.upper(), "safe": safe}
    return site_of(request).intently.search(
        q, record=record, group=group, personalize=personalize, images=images, **about
    )


@get("/completions", sync_to_thread=True)
def completions(
    request: AnyRequest,
    q: Annotated[str, QueryParameter(max_length=MAX_QUERY_CHARACTERS)] = "",
    user: FromQuery[str | None] = None,
    session: FromQuery[str | None] = None,
    context: FromQuery[str | None] = None,
) -> list[str]:
    """Queries that begin with what has been typed."""
    return site_of(request).intently.complete(
        q, user=user or None, session=session or None, context=context or None
    )


@post("/events", status_code=200, opt={"body": list[Event]})
@as_a_writer
def events(request: AnyRequest, body: RawBody) -> Receipt:
    """Add events, as an array or as JSON Lines. The reply comes once they are on disk."""
    return site_of(request).intently.record(body)


@post("/ubi", status_code=200, opt={"body": list[dict[str, Any]]})
@as_a_writer
def ubi(request: AnyRequest, body: RawBody) -> Receipt:
    """Add UBI queries and events, as an array, JSON Lines or bulk lines."""
    return site_of(request).intently.record_ubi(body)


@get("/searches/{id:path}", sync_to_thread=True)
def search_detail(request: AnyRequest, id: FromPath[str]) -> SearchDetail:
    """One search, its interactions, its estimated satisfaction and its dependency."""
    return site_of(request).intently.search_detail(_exact_id(request))


@get("/survey", sync_to_thread=True)
def survey(request: AnyRequest, search: FromQuery[str]) -> SurveyForm:
    """The questions that fit a search. Send the answers as a `survey` event."""
    return site_of(request).intently.survey(search)


@get("/dependency", sync_to_thread=True)
def dependency(request: AnyRequest, by: FromQuery[Grouping] = "day") -> list[DependencyRow]:
    """What the surveys come to, for each search, user, query or day."""
    return site_of(request).intently.dependency(by)


@get("/profiles/{user:path}", sync_to_thread=True)
def profile(
    request: AnyRequest, user: FromPath[str], time: FromQuery[str | None] = None
) -> ProfileView:
    """A person's interest tree, affinities, site rules and ratings."""
    return site_of(request).intently.profile(_exact_id(request), time=time)


@post(
    "/profiles/{user:path}", status_code=200, sync_to_thread=True, opt={"body": list[EditRequest]}
)
def edit_profile(request: AnyRequest, user: FromPath[str], body: RawBody) -> ProfileView:
    """Edit a profile. One bad edit stops them all."""
    edits = [to_builtins(parse_as(edit, EditRequest)) for edit in split_events(body)]
    return site_of(request).intently.edit_profile(_exact_id(request), *edits)


@get("/events", sync_to_thread=True, opt={"lines": Event})
def own_events(request: AnyRequest, user: Annotated[str, QueryParameter(min_length=1)]) -> Stream:
    """Every event of one person, as JSON Lines."""
    return as_download(site_of(request).intently.export(user))


@delete("/profiles/{user:path}", status_code=200, sync_to_thread=True)
def forget(request: AnyRequest, user: FromPath[str]) -> Erased:
    """Erase a person. The reply comes once the models and the files are clear of them too."""
    return _finished(request, forgetting.forget_person(site_of(request).home, _exact_id(request)))


@delete("/searches/{id:path}", status_code=200, sync_to_thread=True)
def forget_search(request: AnyRequest, id: FromPath[str]) -> Erased:
    """Erase one search and its interactions."""
    return _finished(request, forgetting.forget_search(site_of(request).home, _exact_id(request)))


def _finished(request: AnyRequest, events: int) -> Erased:
    if not site_of(request).finisher.finish():
        raise UnavailableError(
            "the events are deleted, but the models and files are not yet clear: run `intently learn`"
        )
    return Erased(events)


@get("/topics", sync_to_thread=True)
def topics(request: AnyRequest) -> TopicSummary:
    """The taxonomy in use."""
    return site_of(request).intently.topics()


@post("/topics", status_code=200, sync_to_thread=True, opt={"body": TopicChange})
def set_topics(request: AnyRequest, body: RawBody) -> TopicSummary:
    """Use your own taxonomy, labelled pages or directory."""
    return site_of(request).intently.set_topics(**to_builtins(parse_as(body, TopicChange)))


@get("/experiment", sync_to_thread=True)
def experiment(request: AnyRequest) -> ExperimentReport:
    """What the live experiment has found."""
    return site_of(request).intently.experiment()


def _exact_id(request: AnyRequest) -> str:
    """The router tidies the slashes in a path, but an id is opaque text."""
    return unquote(
        request.scope["raw_path"].partition(b"?")[0].partition(b"/v1/")[2].partition(b"/")[2]
    )


@get("/healthz", sync_to_thread=True)
def healthz(request: AnyRequest) -> Health:
    """200 once the server answers searches, even if only in the engine's order."""
    return site_of(request).home.ranker.health()


api = Router(
    "/v1",
    route_handlers=[
        rank,
        search,
        completions,
        events,
        ubi,
        search_detail,
        survey,
        dependency,
        profile,
        edit_profile,
        topics,
        set_topics,
        experiment,
        own_events,
        forget,
        forget_search,
    ],
    guards=[api_key_given],
    security=[{"key": []}],
)
