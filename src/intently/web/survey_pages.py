"""The survey: offered now and then beside the results, and answered on a page of its own."""

from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlencode
from zlib import crc32

from litestar import Response, get, post
from litestar.params import FromQuery, RawBody

from intently.errors import InputError
from intently.logs.rating_table import rating_in
from intently.records.surveys import SurveyForm
from intently.web.forms import form_of
from intently.web.redirects import go_to, local_path
from intently.web.rendering import render
from intently.web.site import AnyRequest, site_of
from intently.web.visitors import set_cookie, visitor_of

COOKIE = "intently-survey"  # holds the day of the last answer or refusal
QUIET = timedelta(days=30)


def is_offered(request: AnyRequest, search: str) -> bool:
    """The search's id decides, so the offer is still there on return from a result."""
    every = site_of(request).settings.survey_every
    if not (search and every) or crc32(search.encode()) % every:
        return False
    return request.cookies.get(COOKIE, "") <= str((datetime.now(UTC) - QUIET).date())


def _leaving_in_peace(request: AnyRequest, path: str) -> Response[str]:
    response = go_to(path)
    set_cookie(request, response, COOKIE, str(datetime.now(UTC).date()))
    return response


def _page(request: AnyRequest, survey: SurveyForm, back: str, **values: Any) -> Response[str]:
    about = {"survey": survey, "back": local_path(back), "ratings": {}, "is_done": False}
    return render(request, "survey.html", **about | values)


@get("/survey", sync_to_thread=True)
def survey_page(
    request: AnyRequest, s: FromQuery[str], back: FromQuery[str] = "", done: FromQuery[bool] = False
) -> Response[str]:
    return _page(request, visitor_of(request).browsing.survey(s), back, is_done=done)


@post("/survey", sync_to_thread=True)
def answer(request: AnyRequest, body: RawBody) -> Response[str]:
    form, browsing = form_of(request, body), visitor_of(request).browsing
    survey, back = browsing.survey(form.pop("search", "")), form.pop("back", "")
    ratings = {factor: rating_in(rating) for factor, rating in form.items()}
    try:
        browsing.answer(survey, ratings)
    except InputError as error:
        message = str(error).removeprefix("`ratings`: ")
        return _page(request, survey, back, ratings=ratings, message=message, status=400)
    thanks = urlencode({"s": survey.search, "back": back, "done": 1})
    return _leaving_in_peace(request, f"/survey?{thanks}")


@post("/survey/decline", sync_to_thread=True)
def decline(request: AnyRequest, body: RawBody) -> Response[str]:
    return _leaving_in_peace(request, form_of(request, body).get("back", ""))
