"""Documents, as the text of results that come without their own."""

from collections.abc import Sequence

from sqlalchemy import bindparam, func, select

from intently.bounded_cache import BoundedCache
from intently.records.events import Result
from intently.store.packing import unpack_document
from intently.store.schema import documents
from intently.store.transaction import AMONG, Transaction

CACHED_DOCUMENTS = 20_000
_d = documents.c

_LAST = select(func.coalesce(func.max(_d.seq), 0))
_CHANGED = select(_d.id).where(_d.seq > bindparam("after")).limit(CACHED_DOCUMENTS)
_VERSIONS = select(_d.id, _d.time, _d.body).where(_d.id.in_(AMONG))


class Catalogue:
    def __init__(self) -> None:
        # Replaced as one, so that no thread can put an old document into a newer cache.
        self._held: tuple[int, BoundedCache[str, Result]] = (0, BoundedCache(CACHED_DOCUMENTS))

    def complete(self, tx: Transaction, results: Sequence[Result]) -> list[Result]:
        """Each result, with what it lacks taken from its latest document."""
        last = tx.value(_LAST)
        if not last:
            return list(results)
        cache = self._cache_at(tx, last)
        found = {r.id: cache.get(r.id) for r in results}
        missing = {key: Result(key) for key, document in found.items() if document is None}
        # Sorted, so that the latest wins, and a tie goes by content rather than by arrival.
        for key, time, body in sorted(tx.rows_among(_VERSIONS, missing)):
            document = unpack_document(time, body)
            missing[key] = Result(
                key, document.url, document.title, document.snippet, document.fields
            )
        cache.keep_all(missing)
        return [_merge(r, found[r.id] or missing[r.id]) for r in results]

    def _cache_at(self, tx: Transaction, last: int) -> BoundedCache[str, Result]:
        seen, cache = self._held
        if seen == last:
            return cache
        fresh: BoundedCache[str, Result] = BoundedCache(CACHED_DOCUMENTS)
        if seen < last:
            changed = tx.rows(_CHANGED, after=seen)
            if len(changed) < CACHED_DOCUMENTS:
                fresh.update(cache)
                for (key,) in changed:
                    fresh.pop(key, None)
            self._held = (last, fresh)
        return fresh


def _merge(result: Result, document: Result) -> Result:
    has_text = result.title or result.snippet
    if not (has_text or result.url or result.fields):
        return document
    text = result if has_text else document
    fields = (document.fields or {}) | result.fields if result.fields else document.fields
    return Result(result.id, result.url or document.url, text.title, text.snippet, fields)
