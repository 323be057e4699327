"""Documents, as the text of results that come without their own."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlalchemy import bindparam, exists, func, select

from intently.bounded_cache import BoundedCache
from intently.records.events import YEAR_10000_MS, Result
from intently.store.packing import unpack_document
from intently.store.schema import documents
from intently.store.transaction import AMONG, Transaction

CACHED_DOCUMENTS = 20_000
_d, _other = documents.c, documents.alias().c

LAST_DOCUMENT = select(func.coalesce(func.max(_d.seq), 0))
_IS_EARLIEST = ~exists().where(_other.id == _d.id, _other.time < _d.time)
_CHANGED = (
    select(_d.id, _d.time, _IS_EARLIEST).where(_d.seq > bindparam("after")).limit(CACHED_DOCUMENTS)
)
VERSIONS = select(_d.id, _d.time, _d.body).where(_d.id.in_(AMONG))

_Latest = tuple[int, Result]  # from when a document's latest version holds, and that version


class Catalogue:
    def __init__(self) -> None:
        # Replaced as one, so that no thread can put an old document into a newer cache.
        self._held: tuple[int, BoundedCache[str, _Latest]] = (0, BoundedCache(CACHED_DOCUMENTS))

    def complete(
        self,
        tx: Transaction,
        results: Sequence[Result],
        last: int | None = None,
        at: int = YEAR_10000_MS,
    ) -> list[Result]:
        """Each result, with what it lacks taken from its document as it stood `at` that time.

        Before its first version, a document is as that version. `last` saves asking for LAST_DOCUMENT.
        """
        last = tx.value(LAST_DOCUMENT) if last is None else last
        if not last:
            return list(results)
        ids = [result.id for result in results]
        latest = self._cache_at(tx, last).fill(ids, lambda new: _as_of(tx, new, YEAR_10000_MS))
        if outdated := [key for key, (since, _) in zip(ids, latest, strict=True) if since > at]:
            earlier = dict(zip(outdated, _as_of(tx, outdated, at), strict=True))
            latest = list(map(earlier.get, ids, latest))
        return [
            _merge(result, document) for result, (_, document) in zip(results, latest, strict=True)
        ]

    def _cache_at(self, tx: Transaction, last: int) -> BoundedCache[str, _Latest]:
        seen, cache = self._held
        if seen == last:
            return cache
        fresh: BoundedCache[str, _Latest] = BoundedCache(CACHED_DOCUMENTS)
        if seen < last:
            if cache and (changed := changed_documents(tx, seen)) is not None:
                fresh.update(cache)
                for key in changed:
                    fresh.pop(key, None)
            self._held = (last, fresh)
        return fresh


def changed_documents(tx: Transaction, after: int, by: int = YEAR_10000_MS) -> list[str] | None:
    """Those that new versions changed for some time up to `by`; None if there are too many to list."""
    rows = tx.rows(_CHANGED, after=after)
    changed = [key for key, time, is_earliest in rows if time <= by or is_earliest]
    return changed if len(rows) < CACHED_DOCUMENTS else None


def _as_of(tx: Transaction, ids: list[str], at: int) -> Iterable[_Latest]:
    versions = defaultdict(list)
    # Sorted, so that the latest wins, and a tie goes by content rather than by arrival.
    for key, time, body in sorted(tx.rows_among(VERSIONS, ids)):
        versions[key].append((time, body))
    for key in ids:
        if not (own := versions[key]):
            yield 0, Result(key)
            continue
        time, body = [version for version in own if version[0] <= max(at, own[0][0])][-1]
        d = unpack_document(time, body)
        yield time if time > own[0][0] else 0, Result(key, d.url, d.title, d.snippet, d.fields)


def _merge(result: Result, document: Result) -> Result:
    has_text = result.title or result.snippet
    if not (has_text or result.url or result.fields):
        return document
    text = result if has_text else document
    fields = (document.fields or {}) | result.fields if result.fields else document.fields
    return Result(result.id, result.url or document.url, text.title, text.snippet, fields)
