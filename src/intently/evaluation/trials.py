"""What one search says for its experiment."""

from itertools import pairwise

from intently.behaviour.episodes import Episode
from intently.behaviour.evidence import BOUNCE_SECONDS
from intently.evaluation.interleaving import winner
from intently.records.events import Dwell, Shown
from intently.records.experiments import Trial


def outcome_of(episode: Episode, trial: Trial) -> float:
    return _preference(episode, trial) if trial.arm == "interleaved" else _is_success(episode)


def _preference(episode: Episode, trial: Trial) -> int:
    """A list that was shown in another order is a draw."""
    places = {key: place for place, key in reversed(list(enumerate(episode.search.ranking)))}
    for event in episode.interactions:
        if type(event) is Shown:
            seen = [places[key] for key in dict.fromkeys(event.results) if key in places]
            if any(upper > lower for upper, lower in pairwise(seen)):
                return 0
    return winner(trial.teams, [places[key] for key in set(episode.clicks()) if key in places])


def _is_success(episode: Episode) -> int:
    """A conversion, or a click that is not known to have been a bounce."""
    stays = sorted((e.seconds, e.result) for e in episode.interactions if type(e) is Dwell)
    longest = {result: seconds for seconds, result in stays}
    kept = (longest.get(key, BOUNCE_SECONDS) >= BOUNCE_SECONDS for key in episode.clicks())
    return int(episode.converted() or any(kept))
