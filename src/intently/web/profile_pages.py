"""The pages on which a person reads and edits their profile."""

from collections.abc import Iterator, Sequence
from typing import Any

from litestar import Response, get, post
from litestar.params import FromQuery, RawBody

from intently.errors import InputError
from intently.interests.probabilities import NEUTRAL
from intently.records.profiles import TopicView
from intently.service.topic_setup import top_topics
from intently.web.forms import form_of
from intently.web.redirects import go_to, local_path
from intently.web.rendering import render
from intently.web.site import AnyRequest, site_of
from intently.web.visitors import visitor_of

CHOSEN_AFFINITY = 0.8
_AFFINITY = "affinity:"
_DONE = {"password": "Your password is changed, and you are logged out everywhere else."}


def _interests(topics: Sequence[TopicView], horizon: str) -> Iterator[TopicView]:
    """The narrowest topics that are wanted on that horizon."""
    for topic in topics:
        narrower = list(_interests(topic.children, horizon))
        is_wanted = topic.horizon == horizon and topic.probability > NEUTRAL
        yield from narrower or [topic] * is_wanted


def _profile(request: AnyRequest, **values: Any) -> Response[str]:
    site, view = site_of(request), visitor_of(request).browsing.profile()
    return render(
        request,
        "profile.html",
        here="/profile",
        profile=view,
        horizons={h: list(_interests(view.topics, h)) for h in ("long-term", "short-term")},
        tops=top_topics(site.home),
        paths=site.intently.topics().topics,
        is_untracked=request.headers.get("sec-gpc") == "1",
        **{"done": "", **values},
    )


@get("/profile", sync_to_thread=True)
def profile_page(request: AnyRequest, done: FromQuery[str] = "") -> Response[str]:
    visitor_of(request).browsing.studies.note_profile_view()
    return _profile(request, done=_DONE.get(done, ""))


def _share(percent: str) -> float:
    if not (percent.isdecimal() and len(percent) < 4 and int(percent) <= 100):
        raise InputError(f"{percent!r} is not a whole percentage from 0 to 100")
    return int(percent) / 100


def _edit(request: AnyRequest, form: dict[str, str]) -> dict[str, Any]:
    action = form.get("action")
    match action:
        case "set_topic":
            return {
                "action": action,
                "topic": form.get("topic"),
                "value": _share(form.get("percent", "")),
            }
        case "free_topic":
            return {"action": "set_topic", "topic": form.get("topic")}
        case "remove_topic":
            return {"action": action, "topic": form.get("topic")}
        case "set_site":
            return {"action": action, "site": form.get("site"), "rule": form.get("rule") or None}
        case "set_affinities":
            before = visitor_of(request).browsing.profile().affinities
            sent = {
                k.removeprefix(_AFFINITY): _share(v)
                for k, v in form.items()
                if k.startswith(_AFFINITY)
            }
            moved = {top: a for top, a in sent.items() if a != round(before.get(top, NEUTRAL), 2)}
            return {"action": action, "affinities": moved}
    return {"action": action}


@post("/profile", sync_to_thread=True)
def edit_profile(request: AnyRequest, body: RawBody) -> Response[str]:
    form = form_of(request, body)
    try:
        visitor_of(request).browsing.edit([_edit(request, form)])
    except InputError as error:
        return _profile(request, status=400, message=str(error))
    return go_to("/profile#" + form.get("section", ""))


@get("/welcome", sync_to_thread=True)
def welcome_page(request: AnyRequest, back: FromQuery[str] = "/") -> Response[str]:
    tops = top_topics(site_of(request).home)
    return render(request, "welcome.html", tops=tops, here=local_path(back))


@post("/welcome", sync_to_thread=True)
def choose_interests(request: AnyRequest, body: RawBody) -> Response[str]:
    form, visitor = form_of(request, body), visitor_of(request)
    chosen = [key.removeprefix(_AFFINITY) for key in form if key.startswith(_AFFINITY)]
    if chosen and "skip" not in form:
        affinities = dict.fromkeys(chosen, CHOSEN_AFFINITY)
        visitor.browsing.edit([{"action": "set_affinities", "affinities": affinities}])
    if visitor.account:
        site_of(request).accounts.change(visitor.account.name, is_welcomed=True)
    return go_to(form.get("back", ""))
