"""Boils one search down to the facts that the dashboard adds up."""

from typing import Any

import msgspec

from intently.behaviour.episodes import Episode
from intently.evaluation.ranks import best_rank_score, overlap, rank_score
from intently.evaluation.trials import outcome_of
from intently.interests.decay import DAY_MS
from intently.records.dashboard import SearchFacts
from intently.records.events import Rating, Survey
from intently.text.queries import normalise, query_key


def facts_of(person: str | None, episode: Episode, satisfaction: float) -> SearchFacts:
    search, clicks = episode.search, set(episode.clicks())
    thumbs = list({e.result: e.value for e in episode.interactions if type(e) is Rating}.values())
    surveys = [event.ratings for event in episode.interactions if type(event) is Survey]
    return SearchFacts(
        search.id,
        search.at // DAY_MS,
        person,
        query_key(search.query, search.context),
        normalise(search.query),
        search.context or "",
        int(not (search.results or search.partial)),
        len(clicks),
        thumbs.count(1),
        thumbs.count(-1),
        satisfaction,
        msgspec.json.encode(surveys[-1]).decode() if surveys else None,
        **_ranks(episode, clicks),
        **_trial(episode),
    )


def _trial(episode: Episode) -> dict[str, Any]:
    trial, who = episode.search.experiment, episode.search.person
    if trial is None or who is None:
        return {}
    return {
        "experiment": msgspec.json.encode(trial.setup).decode(),
        "arm": f"{trial.arm} {who}",
        "outcome": outcome_of(episode, trial),
    }


def _ranks(episode: Episode, clicks: set[str]) -> dict[str, Any]:
    search = episode.search
    order, engines = search.ranking, [result.id for result in search.results]
    if search.partial or not order or (search.experiment and not search.experiment.is_as_usual):
        return {}
    shared, opened = overlap(order, engines), clicks.intersection(order)
    if not opened:
        return {"overlap": shared}
    ours, theirs = ([listed.index(key) + 1 for key in opened] for listed in (order, engines))
    return {
        "overlap": shared,
        "rank": sum(ours) / len(opened),
        "engine_rank": sum(theirs) / len(opened),
        "score": rank_score(ours),
        "engine_score": rank_score(theirs),
        "best_score": best_rank_score(len(opened)),
    }
