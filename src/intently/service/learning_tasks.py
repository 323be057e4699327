"""The work on one partition of the queries or the people. Any process may do it, and do it again.

Each task returns whether it found the draft to write to.
"""

from collections.abc import Sequence

from msgspec import Struct, structs

from intently.interests.groups import thumbs_of
from intently.records.models import LearnedGoal
from intently.records.shares import MEMBER_SHARE, QUERY_SHARE, MemberShare, QueryShare
from intently.service.digesting import Part, digest_part
from intently.service.installation import Installation
from intently.service.query_history import QueryHistory
from intently.service.replay import click_share
from intently.service.standing import Standing
from intently.service.suggestion_learning import suggestion_of
from intently.service.understanding import Moment
from intently.store import models
from intently.store.models import Draft
from intently.text.hashing import stable_hash


def learn_queries(home: Installation, draft: Draft, keys: Sequence[str]) -> bool:
    learned: dict[str, Struct | None] = {}
    with home.database.reading() as tx:
        if not models.is_open(tx, draft):
            return False
        for key in keys:
            history, learned[key] = QueryHistory.of(home, tx, key), None
            goals: list[LearnedGoal] = []
            if history.has_crowd() and (model := history.counts()):
                goals, _ = history.goals(tx, model.method)
                learned[key] = structs.replace(model, goals=goals)
            learned[QUERY_SHARE + key] = QueryShare(
                click_share(history), len(goals), suggestion_of(history.episodes)
            )
    with home.database.writing(synced=False) as tx:
        return models.replace(tx, draft, learned)


def visit_people(home: Installation, draft: Draft, people: Sequence[str]) -> bool:
    """Gathers the groups' thumbs, and saves long histories so that no search has to read one."""
    shares, saves = dict[str, Struct | None](), []
    with home.database.reading() as tx:
        if not models.is_open(tx, draft):
            return False
        moment = Moment(home, tx)
        for person in people:
            standing = Standing(person)
            standing.catch_up(moment)
            saves += [standing.saving()] if standing.is_worth_saving else []
            if person.startswith("u:"):  # anyone can make up anonymous visitors
                thumbs = thumbs_of(standing.profile, moment.read)
                shares[f"{MEMBER_SHARE}{stable_hash(person)}"] = (
                    MemberShare(thumbs) if thumbs else None
                )
    with home.database.writing(synced=False) as tx:
        for save in saves:
            save(tx)
        return models.replace(tx, draft, shares)


def digest_searches(home: Installation, draft: Draft, part: Part) -> bool:
    with home.database.reading() as tx:
        if not models.is_open(tx, draft):
            return False
    digest_part(home, part)
    return True
