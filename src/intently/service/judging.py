"""The log's queries, each with grades for its results."""

from collections import Counter
from collections.abc import Iterator

from intently.behaviour.position_bias import PositionCounts
from intently.ranking.judgments import attention_rates, grades
from intently.records.exports import JudgedQuery, JudgmentSummary
from intently.service.installation import Installation
from intently.service.query_history import QueryHistory
from intently.store import reading
from intently.store.transaction import Transaction


def judged_queries(
    home: Installation, context: str | None, summary: JudgmentSummary
) -> Iterator[JudgedQuery]:
    """Only searches with a list count: clicks alone do not say what was passed over."""
    with home.database.reading() as tx:
        positions = PositionCounts()
        for _, history in _histories(home, tx):
            if tally := history.whole_list_tally():
                positions.add(tally)
        rates = attention_rates(positions.usual_rates())
        for key, history in _histories(home, tx):
            spellings = Counter(" ".join((e.search.query or "").split()) for e in history.episodes)
            if not (query := spellings.most_common(1)[0][0]):
                continue
            if (history.episodes[0].search.context or "") != (context or ""):
                summary.other_contexts += 1
            elif (tally := history.whole_list_tally()) and (graded := grades(tally, rates)):
                summary.queries += 1
                summary.judgments += len(graded)
                yield JudgedQuery(key, query, graded)
            else:
                summary.too_little_evidence += 1


def _histories(home: Installation, tx: Transaction) -> Iterator[tuple[str, QueryHistory]]:
    return ((key, QueryHistory.of(home, tx, key)) for key in reading.query_keys(tx))
