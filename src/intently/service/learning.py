"""Rebuilding the models from the log."""

from msgspec import structs

from intently.interests.groups import GroupThumbs
from intently.records.models import SITE_KEY, QueryModel, SiteModel
from intently.records.replies import LearnSummary
from intently.service import dashboard, forgetting
from intently.service.damage import has_damaged_models
from intently.service.installation import Installation, now_ms
from intently.service.people import SNAPSHOT_EVENTS, Standing
from intently.service.query_history import QueryHistory
from intently.service.replay import Window, train_ranker
from intently.service.suggestion_learning import SuggestionLearner
from intently.service.understanding import Moment
from intently.store import counters, models, reading


def is_up_to_date(home: Installation) -> bool:
    with home.database.reading() as tx:
        if counters.value(tx, "scrubbed") < counters.value(tx, "erased"):
            return False
        if has_damaged_models(tx):
            return False
        site = models.load(tx, models.current_generation(tx), SITE_KEY, SiteModel)
        if site is None or site.events_seen != reading.events_so_far(tx):
            return reading.is_empty(tx)
        return (site.basis, site.settings) == (Moment(home, tx).topics.basis, _settings(home))


def _settings(home: Installation) -> str:
    return f"{home.settings.goal_method} {home.settings.anonymous_weight} {forgetting.oldest_kept(home)}"


def learn(home: Installation) -> LearnSummary:
    forgetting.expire(home)
    with home.database.reading() as tx:
        erasures = counters.value(tx, "erased")
    summary = _publish_anew(home)
    dashboard.refresh(home)
    forgetting.scrub(home, erasures)
    return summary


def _publish_anew(home: Installation) -> LearnSummary:
    with home.database.writing() as tx:
        generation, events_seen = models.begin_generation(tx, now_ms()), reading.events_so_far(tx)
    window, suggestions = Window(), SuggestionLearner()
    searches = queries = with_goals = 0
    after = ""
    while True:
        learned: list[tuple[str, QueryModel]] = []
        with home.database.reading() as tx:
            if not (keys := reading.query_keys(tx, after)):
                break
            for key in keys:
                history = QueryHistory.of(home, tx, key)
                searches += len(history.episodes)
                window.offer(key, history)
                suggestions.offer(key, history.episodes)
                if history.has_crowd() and (model := history.counts()):
                    goals, _ = history.goals(tx, model.method)
                    learned.append((key, structs.replace(model, goals=goals)))
                    with_goals += len(goals) > 1
        with home.database.writing() as tx:
            models.save(tx, generation, [*learned, *suggestions.take_popular()])
        queries, after = queries + len(keys), keys[-1]
    suggestions.finish(home.database, generation)

    with home.database.reading() as tx:
        moment = Moment(home, tx)
        groups = _visit_people(home, moment)
        ranker, trial = train_ranker(home, moment, window)
    rates = window.positions.usual_rates().tolist()
    site = SiteModel(
        rates, moment.topics.basis, groups.by_group(), ranker, events_seen, _settings(home)
    )
    with home.database.writing() as tx:
        models.save(tx, generation, [(SITE_KEY, site)])
        models.publish(tx, generation)
    return LearnSummary(searches, queries, with_goals, trial)


def _visit_people(home: Installation, moment: Moment) -> GroupThumbs:
    """Gathers the groups' thumbs, and saves long histories so that no search has to read one."""
    groups = GroupThumbs()
    busy = reading.people_with_events(moment.tx, SNAPSHOT_EVENTS)
    for person in sorted({*reading.editors(moment.tx), *busy}):
        standing = Standing(person)
        standing.catch_up(moment)
        standing.save(home.database)
        if person.startswith("u:"):  # anyone can make up anonymous visitors
            groups.add(standing.profile, moment.read)
    return groups
