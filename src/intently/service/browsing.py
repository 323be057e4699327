"""What a person does on the pages. They can reach their own searches and profile, and no one else's."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct

from intently.behaviour.episodes import Episode
from intently.errors import InputError, NotFoundError, UnavailableError
from intently.logs.native import parse_as
from intently.records.events import (
    SERVED,
    Bookmark,
    Event,
    Rating,
    Result,
    Search,
    Shown,
    SiteRule,
    Survey,
    person_key,
)
from intently.records.profiles import ProfileView
from intently.records.replies import RankRequest, SearchReply
from intently.records.sources import SearchOptions
from intently.records.surveys import SurveyForm, check_ratings
from intently.service import forgetting, searching, surveying
from intently.service.editing import apply_edits
from intently.service.installation import Installation, new_id, now_ms
from intently.service.participation import Participation
from intently.service.recording import record
from intently.store import reading


class Marks(Struct, frozen=True):
    """What the person has said of the results on a page, by result."""

    thumbs: dict[str, int]
    bookmarks: set[str]
    sites: dict[str, SiteRule | None]


class Browsing:
    def __init__(self, home: Installation, user: str | None, session: str) -> None:
        self._home = home
        self._who: dict[str, Any] = {"user": user} if user else {"session": session}
        self.person = str(person_key(user, session))
        self.studies = Participation(home, self.person)

    def search(self, query: str, options: SearchOptions, as_group: str | None) -> SearchReply:
        asked = {"results": [], "query": query, "as_group": as_group, **self._who}
        return searching.search(self._home, parse_as(asked, RankRequest), options, untrusted=True)

    def revisit(self, search: Search, as_group: str | None) -> SearchReply:
        request = RankRequest(
            search.results,
            search.query,
            context=search.context,
            as_group=as_group,
            record=False,
            **self._who,
        )
        return searching.revisit(self._home, request, search)

    def found_any(self, search_id: str) -> bool:
        """Blocked results count."""
        search = search_id and self.own_search(search_id)
        return bool(search and search.results)

    def own_search(self, search_id: str) -> Search | None:
        with self._home.database.reading() as tx:
            found = reading.numbered_searches(tx, [search_id])
            own = [search for _, owner, search in found if owner == self.person]
            return next((episode.search for episode in reading.episodes_of(tx, own)), None)

    def _searched(self, search_id: str) -> Search:
        if search := self.own_search(search_id):
            return search
        raise NotFoundError("that is not one of your searches: search again")

    def own_result(self, search_id: str, result_id: str) -> Result:
        for result in self._searched(search_id).results:
            if result.id == result_id:
                return result
        raise InputError("that result is not in that search")

    def survey(self, search_id: str) -> SurveyForm:
        return surveying.form_for(self._home, self._searched(search_id).id)

    def answer(self, survey: SurveyForm, ratings: dict[Any, Any]) -> None:
        check_ratings(ratings)
        event = Survey(id=new_id(), search=survey.search, ratings=ratings, untrusted=True)
        record(self._home, [event])

    def was_served(self, search_id: str, page: int, ids: list[str]) -> None:
        shown = Shown(
            id=new_id(), search=search_id, untrusted=True, view=SERVED, page=page, results=ids
        )
        with suppress(UnavailableError):  # the page matters more
            self._home.search_writer.write(lambda tx: self._home.log.append(tx, [shown], now_ms()))

    def rate(self, search_id: str, result_id: str, value: int) -> None:
        self._mark(Rating, search_id, result_id, value)

    def bookmark(self, search_id: str, result_id: str, value: int) -> None:
        with self._home.ranker.own_profile(self.person) as profile:
            before = profile.bookmarks.get(result_id)
        # Taken back in the search where it was made, it stops counting as a sign of interest.
        self._mark(
            Bookmark, before.search if before and before.value else search_id, result_id, value
        )

    def _mark(self, kind: type[Rating | Bookmark], search: str, result: str, value: Any) -> None:
        self.own_result(search, result)
        event = kind(
            id=new_id(), search=search, result=result, value=value, untrusted=True, **self._who
        )
        record(self._home, [event])

    def marks(self, links: Mapping[str, str]) -> Marks:
        """`links` has the link of each result. Without the database, none is marked."""
        with suppress(UnavailableError), self._home.ranker.own_profile(self.person) as profile:
            thumbs, bookmarks, choices = profile.thumbs, profile.bookmarks, profile.choices
            return Marks(
                {key: thumbs[key].value if key in thumbs else 0 for key in links},
                {key for key in links if key in bookmarks and bookmarks[key].value},
                {
                    key: choices.rule_for(link) if choices.sites else None
                    for key, link in links.items()
                },
            )
        return Marks(dict.fromkeys(links, 0), set(), dict.fromkeys(links))

    def profile(self) -> ProfileView:
        return self._home.ranker.view(self.person)

    def edit(self, edits: Sequence[Mapping[str, Any]]) -> None:
        apply_edits(self._home, edits, {**self._who, "untrusted": True})

    def history(self, skip: int, most: int) -> list[Episode]:
        with self._home.database.reading() as tx:
            return reading.latest_searches(tx, self.person, skip, most)

    def events(self) -> Iterator[Event]:
        with self._home.database.reading() as tx:
            yield from reading.all_events(tx, self.person)
        if user := self._who.get("user"):
            yield from self.studies.as_events(user)

    def forget_search(self, search_id: str) -> None:
        if self.own_search(search_id) is None:
            raise NotFoundError("that is not one of your searches, or it is deleted already")
        forgetting.forget_search(self._home, search_id)

    def forget_all(self) -> None:
        forgetting.forget_person(self._home, self._who.get("user"), self._who.get("session"))
