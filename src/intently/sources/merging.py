"""Several sources' lists as one."""

from collections import defaultdict
from math import fsum

from msgspec import structs

from intently.records.events import Result

RANK_DAMPING = 60  # the usual constant of reciprocal rank fusion


def merge(lists: dict[str, list[Result]], most: int) -> list[Result]:
    """Results with one id are one result, as its first source sent it. Ties go to the first source."""
    copies: defaultdict[str, dict[str, Result]] = defaultdict(dict)
    votes = defaultdict(list)
    for name, results in lists.items():
        rank = 0
        for result in results:
            if name not in copies[result.id]:
                rank += 1
                copies[result.id][name] = result
                votes[result.id].append(1 / (RANK_DAMPING + rank))
    best = sorted(votes, key=lambda key: -fsum(votes[key]))[:most]
    return [_combined(copies[key], say_who=len(lists) > 1) for key in best]


def _combined(copies: dict[str, Result], *, say_who: bool) -> Result:
    first = next(iter(copies.values()))
    if not say_who:
        return first
    return structs.replace(
        first,
        title=next((copy.title for copy in copies.values() if copy.title), ""),
        snippet=next((copy.snippet for copy in copies.values() if copy.snippet), ""),
        fields={**(first.fields or {}), "found_by": list(copies)},
    )
