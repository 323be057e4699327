"""What a participant did, and where it differs from what they said."""

from collections.abc import Iterator, Sequence

from intently.interests.decay import DAY_MS
from intently.records.dashboard import SearchFacts
from intently.records.studies import Participant, Study, Use

RECENT_DAYS = 3


def days_taken_part(study: Study, participant: Participant, today: int) -> range:
    return range(max(study.first, participant.joined // DAY_MS), min(study.last, today) + 1)


def has_dropped(days: range, search_days: Sequence[int]) -> bool:
    """The floor is two searches, so that someone who comes back sees the reminder with their first."""
    earlier_days = days[: -RECENT_DAYS - 1]
    earlier = sum(day in earlier_days for day in search_days)
    usual = RECENT_DAYS * earlier / (len(earlier_days) or 1)
    return len(days) > RECENT_DAYS and len(search_days) - earlier < max(2, usual / 3)


def use_of(participant: Participant, days: range, facts: Sequence[SearchFacts], edits: int) -> Use:
    moves = [f.engine_rank - f.rank for f in facts if f.rank and f.engine_rank]
    return Use(
        len(days),
        len({f.day for f in facts}),
        len(facts),
        len(facts) / len(days) if days else None,
        sum(f.clicks for f in facts),
        sum(f.ups for f in facts),
        sum(f.downs for f in facts),
        sum(moves) / len(moves) if moves else None,
        participant.profile_views,
        edits,
    )


def contradictions(
    participant: Participant, days: range, facts: Sequence[SearchFacts]
) -> Iterator[str]:
    """Each answer is held against the log up to its day. Doubt goes to the participant."""
    for phase, filled in participant.filled.items():
        said, day = filled.answers, filled.time // DAY_MS
        so_far = [f for f in facts if f.day <= day]
        active, elapsed = len({f.day for f in so_far}), sum(d <= day for d in days)
        earlier = [f for f in facts if f.day < day]
        viewed = participant.first_profile_view
        if {"profile_clear", "profile_correct"} & said.keys() and not (
            viewed and viewed <= filled.time
        ):
            yield f"{phase}: judged their profile without having opened it"
        if said.get("used") in ("sometimes", "most_days") and not so_far:
            yield f"{phase}: reported searching, but the log has no search"
        elif said.get("used") == "most_days" and active < elapsed / 3:
            yield f"{phase}: reported searching on most days, but did on {active} of {elapsed}"
        elif said.get("used") == "never" and earlier:
            yield f"{phase}: reported never searching, but the log has searches"
        if said.get("rated") == "yes" and not any(f.ups or f.downs for f in so_far):
            yield f"{phase}: reported giving thumbs, but the log has none"
