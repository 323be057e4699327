"""An event's stored form: MessagePack, with each result's text by number. The row's time is what counts."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct, structs

from intently.records.events import AnyInteraction, Document, Edit, Result, Search
from intently.records.experiments import Trial
from intently.store.texts import decode_result, results_numbered
from intently.store.transaction import Transaction

# Equal content gives equal bytes, which is how a resent event is recognised.
encode = msgspec.msgpack.Encoder(order="deterministic").encode
# An id where that is all there is, or the number of a text, or in a list the text itself.
Entry = str | int | tuple[bytes]


class _PackedSearch(Struct, array_like=True, omit_defaults=True, gc=False):
    id: str
    user: str | None
    session: str | None
    untrusted: bool
    query: str | None
    context: str | None
    results: list[Entry]
    order: list[int] | None
    partial: bool = False
    experiment: Trial | None = None


class _Asked(Struct, array_like=True, gc=False):
    """A packed search, of which only the query and the context are decoded."""

    id: Raw
    user: Raw
    session: Raw
    untrusted: Raw
    query: str | None
    context: str | None
    results: Raw


_NO_RESULTS = encode([])
_decode_asked = msgspec.msgpack.Decoder(_Asked).decode
_decode_search = msgspec.msgpack.Decoder(_PackedSearch).decode
_decode_interaction = msgspec.msgpack.Decoder(AnyInteraction).decode
_decode_edit = msgspec.msgpack.Decoder(Edit).decode
_decode_document = msgspec.msgpack.Decoder(Document).decode


def pack_document(event: Document) -> bytes:
    return encode(structs.replace(event, time=None))


def ids_or_texts(search: Search) -> list[str | bytes]:
    return [
        encode(r) if r.title or r.snippet or r.url or r.fields is not None else r.id
        for r in search.results
    ]


def numbered(entries: list[str | bytes], numbers: Mapping[bytes, int]) -> list[Entry]:
    """`entries` come from `ids_or_texts`."""
    number: Any = numbers.get
    found: list[Any] = list(map(number, entries, entries)) if numbers else entries
    return (
        [(e,) if isinstance(e, bytes) else e for e in found] if bytes in map(type, found) else found
    )


def pack_search(search: Search, results: list[Entry]) -> bytes:
    order = None
    if search.order is not None:
        place = {result.id: n for n, result in enumerate(search.results)}
        order = list(map(place.__getitem__, search.order))
    about = (search.id, search.user, search.session, search.untrusted, search.query, search.context)
    return encode(_PackedSearch(*about, results, order, search.partial, search.experiment))


def text_entries(body: bytes) -> tuple[list[int], bool]:
    """The numbers of a search's texts, and whether it still holds any text itself."""
    entries = _decode_search(body).results
    return [entry for entry in entries if isinstance(entry, int)], tuple in map(type, entries)


def answered_query(body: bytes, context: str | None) -> str | None:
    """A search's query, if it was made in that context and found something."""
    asked = _decode_asked(body)
    fits = (asked.context or "") == (context or "") and memoryview(asked.results) != _NO_RESULTS
    return asked.query if fits else None


def unpack_interaction(time: int, body: bytes) -> AnyInteraction:
    event: AnyInteraction = _decode_interaction(body)
    structs.force_setattr(event, "time", time)
    return event


def unpack_edit(time: int, body: bytes) -> Edit:
    return structs.replace(_decode_edit(body), time=time)


def unpack_document(time: int, body: bytes) -> Document:
    return structs.replace(_decode_document(body), time=time)


def unpack_acts(
    tx: Transaction, rows: Sequence[tuple[str, int, bytes]]
) -> list[Search | Edit | AnyInteraction]:
    """`rows` are types, times and bodies."""
    searches = iter(unpack_searches(tx, [row[1:] for row in rows if row[0] == "search"]))
    return [
        next(searches)
        if kind == "search"
        else (unpack_edit if kind == "edit" else unpack_interaction)(time, body)
        for kind, time, body in rows
    ]


def unpack_searches(
    tx: Transaction, rows: Sequence[tuple[int, bytes]], with_results: Container[str] | None = None
) -> list[Search]:
    """`rows` are times and bodies. Searches outside `with_results` are spared their lists."""
    packed = [_decode_search(body) for _, body in rows]
    entries: set[Entry] = set()
    for search in packed:
        if with_results is not None and search.id not in with_results:
            search.results, search.order = [], None
        entries.update(search.results)
    by_number = results_numbered(tx, [entry for entry in entries if isinstance(entry, int)])
    built = {
        e: by_number[e]
        if isinstance(e, int)
        else Result(e)
        if isinstance(e, str)
        else decode_result(*e)
        for e in entries
    }
    searches = []
    for (time, _), search in zip(rows, packed, strict=True):
        results = list(map(built.__getitem__, search.results))
        searches.append(
            Search(
                id=search.id,
                time=time,
                user=search.user,
                session=search.session,
                untrusted=search.untrusted,
                query=search.query,
                context=search.context,
                results=results,
                order=None if search.order is None else [results[n].id for n in search.order],
                partial=search.partial,
                experiment=search.experiment,
            )
        )
    return searches
