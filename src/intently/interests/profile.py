"""A person's profile: a sum over their searches, so the order of arrival cannot matter."""

from collections.abc import Callable, Sequence

from msgspec import Struct, field, structs

from intently.behaviour.episodes import Episode
from intently.behaviour.evidence import Evidence, evidence_of
from intently.interests.choices import Choices
from intently.interests.pages import content_of
from intently.interests.tree import InterestTree
from intently.records.events import Bookmark, Rating, Result, Visit
from intently.records.replies import TopicChance
from intently.text.queries import normalise, query_key
from intently.topics.reader import Reading

QUERY, THUMB = 0.2, 3.0
SURE_OF_QUERY = 0.3
JUDGED_DEPTH, JUDGED_LISTS = 30, 10

Read = Callable[[Sequence[Result]], list[Reading]]


def query_as_page(query: str | None) -> Result:
    return Result("query", title=query or "")


class History(Struct, gc=False, array_like=True):
    clicks: int = 0
    skips: int = 0
    passes: int = 0  # shown and not clicked in a search that had a click, wherever it stood


class Mark(Struct, frozen=True):
    """A thumb or a bookmark."""

    time: int
    id: str
    search: str
    value: int
    page: Result


def _newer_mark(
    event: Rating | Bookmark, listed: Sequence[Result], marks: dict[str, Mark]
) -> Mark | None:
    """The latest mark on a result replaces the one before, from whichever search."""
    page = next((result for result in listed if result.id == event.result), None)
    before = marks.get(event.result)
    if page is None or (before and (before.time, before.id) >= (event.at, event.id)):
        return None
    return Mark(event.at, event.id, event.search, event.value, page)


class Profile(Struct):
    choices: Choices = field(default_factory=Choices)
    tree: InterestTree = field(default_factory=InterestTree)
    repeats: dict[str, dict[str, int]] = {}  # for each query, how often each result was clicked
    results: dict[str, History] = {}
    thumbs: dict[str, Mark] = {}
    bookmarks: dict[str, Mark] = {}
    judged: list[tuple[int, str]] = []  # the times and ids of the latest searches with a click
    latest: int = 0

    def fold(self, episode: Episode, sign: int, read: Read) -> None:
        """Add an episode whose results have their text, or with a sign of -1 take it out again."""
        search, forgetting = episode.search, self.choices.forgetting
        self.latest = max(self.latest, search.at, *(event.at for event in episode.interactions))
        if sign > 0:
            for event in episode.interactions:
                if isinstance(event, Rating) and event.at > forgetting.reset_at:
                    self._rate(event, search.results, read)
                elif isinstance(event, Bookmark) and (
                    mark := _newer_mark(event, search.results, self.bookmarks)
                ):
                    self.bookmarks[event.result] = mark
        evidence = evidence_of(self.heeded(episode)) if episode.interactions else []
        if any(type(event) is Visit for event in episode.interactions):
            # A document that comes later may show that a visit was to one of these.
            for result in search.results:
                self.results.setdefault(result.id, History())
        weighed = [piece for piece in evidence if piece.weight]
        query, *readings = read([query_as_page(search.query), *(piece.page for piece in weighed)])
        pairs = list(zip(weighed, readings, strict=True))
        subject = [query, *(reading for e, reading in pairs if e.weight > 0 and not e.off_the_list)]
        removed = set()
        for piece, reading in pairs:
            self.results.setdefault(piece.page.id, History())
            if self._is_removed(reading.topics, piece.time):
                removed.add(piece.page.id)
                continue
            content, share = content_of(reading, subject if piece.off_the_list else None)
            if share and len(content.ids) + len(reading.topics):
                self.tree.add(content, reading.topics, piece.time, piece.weight * share, sign)
        asks = bool(normalise(search.query)) and not forgetting.ignores(search.at)
        # After a click, the page says better than the query what was meant.
        if asks and query.description.terms and not any(e.weight > 0 for e in evidence):
            topics = [topic for topic in query.topics[:1] if topic.p >= SURE_OF_QUERY]
            if not self._is_removed(query.topics, search.at):
                self.tree.add(content_of(query)[0], topics, search.at, QUERY, sign)
        kept = [piece for piece in evidence if piece.page.id not in removed]
        if any(piece.clicks for piece in kept):
            self._count(episode, kept, sign, whole=not removed)

    def rough_bytes(self) -> int:
        """An estimate of its size in memory."""
        return 80_000 + 1200 * len(self.tree.nodes) + 400 * (len(self.results) + len(self.repeats))

    def heeded(self, episode: Episode) -> Episode:
        """Without what happened during a pause or before a reset."""
        ignores = self.choices.forgetting.ignores
        return Episode(episode.search, [e for e in episode.interactions if not ignores(e.at)])

    def pages_in(self, episode: Episode) -> list[Result]:
        """What `fold` will read."""
        evidence = evidence_of(self.heeded(episode)) if episode.interactions else []
        return [
            query_as_page(episode.search.query),
            *(piece.page for piece in evidence if piece.weight),
        ]

    def _is_removed(self, topics: Sequence[TopicChance], time: int) -> bool:
        forgetting = self.choices.forgetting
        return bool(forgetting.removed_at) and any(
            forgetting.is_removed(t.path, time) for t in topics
        )

    def _count(self, episode: Episode, evidence: list[Evidence], sign: int, *, whole: bool) -> None:
        search = episode.search
        for piece in evidence:
            history = self.results.setdefault(piece.page.id, History())
            history.clicks += sign * bool(piece.clicks)
            history.skips += sign * piece.skipped
            if piece.clicks and normalise(search.query):
                counts = self.repeats.setdefault(query_key(search.query, search.context), {})
                counts[piece.page.id] = counts.get(piece.page.id, 0) + sign * piece.clicks
        for key in set(episode.shown()[:JUDGED_DEPTH]).difference(episode.clicks()):
            self.results.setdefault(key, History()).passes += sign
        if sign > 0 and whole:
            self.judged = sorted({*self.judged, (search.at, search.id)})[-JUDGED_LISTS:]

    def _rate(self, rating: Rating, listed: Sequence[Result], read: Read) -> None:
        if (thumb := _newer_mark(rating, listed, self.thumbs)) is None:
            return
        page, before = thumb.page, self.thumbs.get(rating.result)
        self.results.setdefault(page.id, History())
        if self._is_removed(read([page])[0].topics, rating.at):
            thumb = structs.replace(thumb, value=0)
        self.thumbs[page.id] = thumb
        for one, sign in ((before, -1), (thumb, 1)):
            if one and one.value:
                [reading] = read([one.page])
                self.tree.add(
                    content_of(reading)[0], reading.topics, one.time, THUMB * one.value, sign
                )
