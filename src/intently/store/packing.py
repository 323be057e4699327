"""An event's stored form: MessagePack without its time, and with each result's text by digest."""

from collections.abc import Sequence
from hashlib import blake2b

import msgspec
from msgspec import Struct, structs
from sqlalchemy import select

from intently.records.events import AnyInteraction, Document, Result, Search
from intently.store.schema import texts
from intently.store.transaction import AMONG, Transaction

# Equal content gives equal bytes, which is how a resent event is recognised.
encode = msgspec.msgpack.Encoder(order="deterministic").encode
_TEXTS = select(texts.c.digest, texts.c.body).where(texts.c.digest.in_(AMONG))


class _PackedSearch(Struct, array_like=True, gc=False):
    id: str
    user: str | None
    session: str | None
    untrusted: bool
    query: str | None
    context: str | None
    ids: list[str]  # empty where the result has text, which holds its id
    digests: list[bytes]  # of the results with text, in order
    order: list[int] | None


_decode_search = msgspec.msgpack.Decoder(_PackedSearch).decode
_decode_result = msgspec.msgpack.Decoder(Result).decode
_decode_interaction = msgspec.msgpack.Decoder(AnyInteraction).decode
_decode_document = msgspec.msgpack.Decoder(Document).decode


def pack(event: AnyInteraction | Document) -> bytes:
    return encode(structs.replace(event, time=None))


def pack_search(search: Search) -> tuple[bytes, list[tuple[bytes, bytes]]]:
    """The body, and the rows of `texts` that it needs."""
    results = search.results
    ids = ["" if r.title or r.snippet or r.url or r.fields is not None else r.id for r in results]
    bodies = (
        [encode(r) for r, bare in zip(results, ids, strict=True) if not bare] if "" in ids else []
    )
    digests = [blake2b(body, digest_size=16).digest() for body in bodies]
    order = None
    if search.order is not None:
        place = {result.id: n for n, result in enumerate(results)}
        order = list(map(place.__getitem__, search.order))
    about = (search.id, search.user, search.session, search.untrusted, search.query, search.context)
    return encode(_PackedSearch(*about, ids, digests, order)), list(
        zip(digests, bodies, strict=True)
    )


def unpack_interaction(time: int, body: bytes) -> AnyInteraction:
    event: AnyInteraction = _decode_interaction(body)
    structs.force_setattr(event, "time", time)
    return event


def unpack_document(time: int, body: bytes) -> Document:
    return structs.replace(_decode_document(body), time=time)


class _BareResults(dict[str, Result]):
    def __missing__(self, result_id: str) -> Result:
        return self.setdefault(result_id, Result(result_id))


def unpack_searches(tx: Transaction, rows: Sequence[tuple[int, bytes]]) -> list[Search]:
    """`rows` are times and bodies. A result that several searches hold is built once."""
    packed = [_decode_search(body) for _, body in rows]
    wanted = (digest for search in packed for digest in search.digests)
    stored = {digest: _decode_result(body) for digest, body in tx.rows_among(_TEXTS, wanted)}
    bare, searches = _BareResults(), []
    for (time, _), search in zip(rows, packed, strict=True):
        with_text = map(stored.__getitem__, search.digests)
        results = [bare[result_id] if result_id else next(with_text) for result_id in search.ids]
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
            )
        )
    return searches
