"""One plain answer to "is it helping?", from the fairest evidence that there is."""

from msgspec import Struct

from intently.records.dashboard import Dashboard
from intently.records.measures import Verdict

LEAST_CLICKED_SEARCHES = 100
SIGNIFICANT = 0.05
_BY_EXPERIMENT = {"better": "Yes", "worse": "No"}
_BY_LOG = {"better": "Probably", "worse": "Probably not"}
_TRY_IT_LIVE = "A live experiment is the fair test: see `experiment` in the settings."


class Answer(Struct, frozen=True):
    word: str
    outcome: str
    reasons: list[str]


def _by_rank_distance(board: Dashboard) -> Verdict | None:
    moved = board.rank_distance
    if moved is None or moved.count < LEAST_CLICKED_SEARCHES or moved.low == moved.high == 0:
        return None
    text = (
        f"In {moved.count:,} searches, the results that people opened stood {abs(moved.value):.1f} places"
        f" {'higher' if moved.value > 0 else 'lower'} than the engine had put them."
        " People click what is shown first, so this flatters Intently."
    )
    if moved.p >= SIGNIFICANT:
        return Verdict("undecided", text)
    return Verdict("better" if moved.value > 0 else "worse", text)


def is_it_helping(board: Dashboard, replay: Verdict | None) -> Answer:
    live, distance = board.experiment, _by_rank_distance(board)
    reasons = [verdict.text for verdict in (live, replay, distance) if verdict]
    if live and live.outcome != "undecided":
        return Answer(_BY_EXPERIMENT[live.outcome], live.outcome, reasons[:1])
    advice = [] if live else [_TRY_IT_LIVE]
    if replay and replay.outcome != "undecided":
        return Answer(_BY_LOG[replay.outcome], replay.outcome, reasons + advice)
    # A flattering measure can convict, but not acquit.
    if distance and distance.outcome == "worse":
        return Answer(_BY_LOG["worse"], "worse", reasons + advice)
    if not reasons:
        clicked = sum(day.with_a_click for day in board.days)
        reasons = [
            f"Searches with a click: {clicked:,}. Too few were in an order of Intently's own."
        ]
    untried = [] if replay else ["`intently evaluate` replays the log against the engine's order."]
    return Answer("Too early to tell", "undecided", reasons + untried + advice)
