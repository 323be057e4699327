"""What an episode says for and against each page, without any rating."""

from msgspec import Struct

from intently.behaviour.episodes import Episode
from intently.behaviour.trails import trails
from intently.records.events import Bookmark, Click, Conversion, Dwell, Pointer, Result, Visit

OPENED, DESTINATION, KEPT = 1.0, 1.5, 2.0
LONG_DWELL, BOUNCE = 1.0, 0.25  # a bounce scales what opening the page is worth
LONG_SECONDS, BOUNCE_SECONDS = 30, 5
POINTER = {"hover": 0.1, "scroll": 0.25, "select": 0.5, "drag": 0.5}
IN_PASSING = {"hover", "scroll"}  # people do these on their way in and out
SKIP, WEIGHED_SKIPS = 0.15, 4


class Evidence(Struct, gc=False):
    page: Result
    time: int
    weight: float = 0.0  # below 0 for a skip
    clicks: int = 0
    skipped: bool = False
    off_the_list: bool = False  # reached by a trail, so it may have nothing to do with the query


def evidence_of(episode: Episode) -> list[Evidence]:
    listed = episode.search.results
    pages = {r.url: r for r in listed if r.url} | {r.id: r for r in listed}
    known = {page.id for page in listed}
    for event in episode.interactions:
        if isinstance(event, Visit):
            page = pages.get(event.url)
            if page is None or not (page.title or page.snippet):
                page = Result(
                    page.id if page else event.url[:2048], event.url, event.title, event.excerpt
                )
                pages[page.id] = pages[event.url] = page

    # Each kind of sign counts once for a page, however often it is sent.
    signs: dict[str, dict[str, float]] = {}
    found: dict[str, Evidence] = {}

    def note(key: str, time: int, sign: str, weight: float) -> None:
        if page := pages.get(key):
            evidence = found.setdefault(
                page.id, Evidence(page, time, off_the_list=page.id not in known)
            )
            evidence.clicks += sign == "click"
            signs.setdefault(page.id, {})["opened" if sign == "click" else sign] = weight

    for origin, *rest in trails(episode.interactions, listed):
        if isinstance(origin, Click):
            note(origin.result, origin.at, "click", OPENED)
        else:
            note(origin.url, origin.at, "opened", OPENED)
        if rest and isinstance(destination := rest[-1], Visit):
            note(destination.url, destination.at, "destination", DESTINATION)
    dwelt: dict[str, float] = {}
    for event in episode.interactions:
        if isinstance(event, Bookmark):
            note(event.result, event.at, event.type, KEPT * event.value)
        elif isinstance(event, Conversion):
            note(event.result, event.at, event.type, KEPT)
        elif isinstance(event, Pointer):
            note(event.result, event.at, event.action, POINTER[event.action])
        elif isinstance(event, Dwell) and (page := pages.get(event.result)):
            dwelt[page.id] = max(dwelt.get(page.id, 0), event.seconds)
            if event.seconds >= LONG_SECONDS:
                note(event.result, event.at, "dwell", LONG_DWELL)
    for key, evidence in found.items():
        evidence.weight = sum(signs[key].values())
        is_only_opened = signs[key].keys() - IN_PASSING == {"opened"}
        if is_only_opened and dwelt.get(key, BOUNCE_SECONDS) < BOUNCE_SECONDS:
            evidence.weight *= BOUNCE
    return [*found.values(), *_skips(episode, found, pages)]


def _skips(
    episode: Episode, found: dict[str, Evidence], pages: dict[str, Result]
) -> list[Evidence]:
    """Results above the lowest click. However many they are, they weigh less than the clicks."""
    clicked = [evidence for evidence in found.values() if evidence.clicks]
    if not clicked:
        return []
    shown = episode.shown()
    lowest = max(
        (n for n, key in enumerate(shown) if key in found and found[key].clicks), default=0
    )
    skipped = [key for key in shown[:lowest] if key not in found]
    first = next((n for n, key in enumerate(shown) if key in found), 0)
    place = {key: n for n, key in enumerate(shown)}
    # In a long list, those around the first click were most surely read.
    read = set(sorted(skipped, key=lambda key: abs(place[key] - first))[:WEIGHED_SKIPS])
    time = min(evidence.time for evidence in clicked)
    return [Evidence(pages[key], time, -SKIP * (key in read), skipped=True) for key in skipped]
