"""Bringing the models level with the log: partitions first, then what rests on all of them."""

from collections.abc import Iterable
from contextlib import ExitStack

from intently.errors import UnavailableError
from intently.interests.groups import summed
from intently.records.models import SITE_KEY, SiteModel
from intently.records.replies import LearnSummary
from intently.records.shares import (
    CHECKPOINT_KEY,
    MEMBER_SHARE,
    QUERY_SHARE,
    Checkpoint,
    MemberShare,
    QueryShare,
)
from intently.service import dashboard, digesting, forgetting, runners
from intently.service.damage import has_damaged_models
from intently.service.installation import Installation
from intently.service.learning_plan import Plan, settings_of
from intently.service.learning_tasks import digest_searches, learn_queries, visit_people
from intently.service.partitions import partitions_of
from intently.service.replay import Window, train_ranker
from intently.service.suggestion_learning import SuggestionLearner
from intently.service.understanding import Moment
from intently.store import counters, models, reading
from intently.store.models import Draft

NAMES_A_PARTITION = 50
LARGE_LOG = 50_000  # events; on a smaller one, starting processes costs more than it saves


def is_up_to_date(home: Installation) -> bool:
    with home.database.reading() as tx:
        if counters.value(tx, "scrubbed") < counters.value(tx, "erased"):
            return False
        if has_damaged_models(tx):
            return False
        site = models.load(tx, models.current_generation(tx), SITE_KEY, SiteModel)
        if site is None or site.events_seen != reading.events_so_far(tx):
            return reading.is_empty(tx)
        return (site.basis, site.settings) == (Moment(home, tx).topics.basis, settings_of(home))


def learn(
    home: Installation, scheduler: str | None = None, *, full: bool = False, reports: bool = True
) -> LearnSummary:
    with ExitStack() as stack:
        run = None if scheduler is None else stack.enter_context(runners.on_dask(home, scheduler))
        forgetting.expire(home)
        with home.database.reading() as tx:
            erasures = counters.value(tx, "erased")
        plan = Plan(home, full)
        is_large = plan.events >= LARGE_LOG and (plan.queries or plan.people)
        local = runners.on_all_cores if is_large else runners.in_this_process
        summary = _publish(home, plan, run or stack.enter_context(local(home)), reports)
    if reports:
        dashboard.refresh(home)
    forgetting.scrub(home, erasures)
    return summary


def _publish(home: Installation, plan: Plan, run: runners.Runner, reports: bool) -> LearnSummary:
    draft = plan.draft
    of_queries = run(learn_queries, draft, partitions_of(plan.queries, NAMES_A_PARTITION))
    parts, digested = digesting.pending(home) if reports else ([], 0)
    if overtaken := _wait(home, draft, of_queries):
        return overtaken
    # The workers begin these while this process trains the ranker.
    of_people = run(visit_people, draft, partitions_of(plan.people, NAMES_A_PARTITION))
    window, searches, queries, with_goals = _merge_queries(home, draft)
    with home.database.reading() as tx:
        ranker, trial = train_ranker(home, Moment(home, tx), window)
    if overtaken := _wait(home, draft, [*of_people, *run(digest_searches, draft, parts)]):
        return overtaken
    digesting.finish(home, digested)
    with home.database.reading() as tx:
        members = models.starting(tx, draft.number, MEMBER_SHARE, MemberShare)
        groups = summed(member.thumbs for _, member in members)
    rates = window.positions.usual_rates().tolist()
    site = SiteModel(rates, plan.basis, groups, ranker, plan.events_seen, plan.settings)
    summary = LearnSummary(searches, queries, with_goals, trial)
    checkpoint = Checkpoint(plan.events, plan.documents, plan.conditions, summary)
    with home.database.writing() as tx:
        models.save(tx, draft, [(SITE_KEY, site), (CHECKPOINT_KEY, checkpoint)])
        models.publish(tx, draft.number)
    return summary


def _wait(home: Installation, draft: Draft, answers: Iterable[bool]) -> LearnSummary | None:
    """If a later `learn` has published meanwhile, what that one found."""
    all_saved = all(answers)
    with home.database.reading() as tx:
        if not models.is_open(tx, draft):
            later = models.load(tx, models.current_generation(tx), CHECKPOINT_KEY, Checkpoint)
            if later:
                return later.summary
    if not all_saved:
        raise UnavailableError(
            f"a worker does not see the data of {home.folder.absolute()}:"
            " each needs that folder at the same path, or the same database URL"
        )
    return None


def _merge_queries(home: Installation, draft: Draft) -> tuple[Window, int, int, int]:
    """In the order of their keys, so that it cannot matter who learned which, or when."""
    window, suggestions = Window(), SuggestionLearner(home.database, draft)
    searches = queries = with_goals = 0
    with home.database.reading() as tx:
        for key, share in models.starting(tx, draft.number, QUERY_SHARE, QueryShare):
            window.add(key, share.clicks)
            if share.suggestion:
                suggestions.add(key, *share.suggestion)
            searches, queries = searches + share.clicks.searches, queries + 1
            with_goals += share.goals > 1
    suggestions.finish()
    return window, searches, queries, with_goals
