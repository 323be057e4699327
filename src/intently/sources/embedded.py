"""The embedded engine: Tantivy, fed with the terms of `intently.text`."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

import msgspec
from tantivy import DocAddress, Document, Index, Occur, Query, Schema, SchemaBuilder, Searcher

from intently.errors import UnavailableError
from intently.records.events import Result
from intently.records.identity import normal_url
from intently.records.pages import MARK, Page, address_in
from intently.sources.images import file_words, image_result
from intently.text import stopwords
from intently.text.snippets import QueryMatcher
from intently.text.tokens import stem, terms, unspaced_characters

P = ParamSpec("P")
T = TypeVar("T")
TITLE_BOOST = 2.0
MOST_CLAUSES = 32
WRITER_BYTES = 64_000_000
UNREADABLE = "the index cannot be opened: delete `index/` in the data folder and index again"
_CLAUSE = re.compile(r'(-?)["“]([^"“”]*)["”]|(-(?=[^\W\d])|)([^\s"“”]+)')
_STOP_TERMS = frozenset(map(stem, stopwords.LINKS | {"an", "is", "are", "to", "how", "what", "s"}))
_IMAGE, _IMAGE_ONLY = f"{MARK}image", f"{MARK}image only"
_decode_page = msgspec.msgpack.Decoder(Page).decode


def _schema() -> Schema:
    builder = SchemaBuilder()
    builder.add_text_field("id", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("title", tokenizer_name="whitespace")
    builder.add_text_field("text", tokenizer_name="whitespace")
    builder.add_bytes_field("page", stored=True)
    return builder.build()


def _indexed(text: str) -> list[str]:
    """Single characters follow the pairs, so that a query of one character finds them."""
    return [" ".join(terms(text)), " ".join(unspaced_characters(text))]


def _address_note(url: str, images: bool) -> str:
    return f"{MARK}{'image' if images else 'page'} at {url}"


def _file_note(term: str) -> str:
    return f"{MARK}file {term}"


def _notes(page: Page) -> list[str]:
    """What else a page is found by. Apart from its words, these leave text scores alone."""
    notes, image = [], address_in(page.fields, "image")
    if image:
        notes += [_IMAGE, *map(_file_note, terms(file_words(image)))]
        notes += [_address_note(url, True)] if (url := normal_url(image)) else []
    if image and not page.text:
        notes.append(_IMAGE_ONLY)
    elif url := normal_url(page.url):
        notes.append(_address_note(url, False))
    return notes


def _document(page: Page) -> Document:
    document = Document(
        id=[page.id, *_notes(page)], title=_indexed(page.title), text=_indexed(page.text)
    )
    document.add_bytes("page", msgspec.msgpack.encode(page))
    return document


def _unless_damaged(method: Callable[P, T]) -> Callable[P, T]:
    @wraps(method)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return method(*args, **kwargs)
        except BaseException as error:
            # Tantivy panics on some damage, with a class that cannot be imported.
            is_panic = type(error).__name__ == "PanicException"
            if is_panic or isinstance(error, ValueError | msgspec.DecodeError):
                raise UnavailableError(f"{UNREADABLE} ({error})") from error
            raise

    return guarded


class EmbeddedEngine:
    def __init__(self, folder: Path) -> None:
        self._folder, self._schema = folder, _schema()

    @cached_property
    @_unless_damaged
    def _index(self) -> Index:
        self._folder.mkdir(exist_ok=True)
        return Index(self._schema, str(self._folder))

    def __len__(self) -> int:
        return self._index.searcher().num_docs

    @property
    def has_images(self) -> bool:
        return self._find(self._index.searcher(), _IMAGE) is not None

    def id_at(self, url: str, *, images: bool) -> str | None:
        """The id of the page, or the image, that is held under a normalised URL."""
        page = self._find(self._index.searcher(), _address_note(url, images))
        return page.id if page else None

    def add(self, pages: Iterable[Page]) -> None:
        """All or nothing. A page replaces any other with its id."""
        try:
            # One thread keeps ties in the file's order.
            writer = self._index.writer(WRITER_BYTES, 1)
        except ValueError as error:
            raise UnavailableError(f"is another `index` running? {error}") from error
        self._index.reload()
        before, added = self._index.searcher(), set[int]()
        try:
            for page in pages:
                # Each deletion is held in memory until the commit, so none is asked for in vain.
                held, again = self._find(before, page.id), hash(page.id) in added
                # An index from an earlier version may hold the page without its notes.
                is_same = held == page and all(before.doc_freq("id", n) for n in _notes(page))
                if is_same and not again:
                    continue
                if held or again:
                    writer.delete_documents_by_term("id", page.id)
                added.add(hash(page.id))
                writer.add_document(_document(page))
            writer.commit()
        finally:
            writer.wait_merging_threads()  # this also frees the lock
        self._index.reload()

    def page(self, page_id: str) -> Page | None:
        return self._find(self._index.searcher(), page_id)

    @_unless_damaged
    def words_held(self, words: Iterable[str]) -> list[str]:
        """Those whose stem is on some page."""
        count = self._index.searcher().doc_freq
        return [w for w in words if count("text", term := stem(w)) or count("title", term)]

    @_unless_damaged
    def _find(self, searcher: Searcher, page_id: str) -> Page | None:
        hits = searcher.search(self._known_as(page_id), 1).hits
        return _stored(searcher, hits[0][1]) if hits else None

    def _known_as(self, id_or_note: str) -> Query:
        return Query.term_query(self._schema, "id", id_or_note, "basic")

    @_unless_damaged
    def search(self, query: str, depth: int, *, images: bool = False) -> list[Result]:
        """Pages with every word, or if there are none, with any. Nothing typed is an error."""
        wanted, excluded = _parse(query)
        searcher, matcher = self._index.searcher(), QueryMatcher(query)
        needed = [phrase for phrase in wanted if not _STOP_TERMS.issuperset(phrase) or phrase[1:]]
        needed = needed or wanted
        others = [(Occur.MustNot, self._anywhere(phrase, images)) for phrase in excluded]
        if len(whole := [term for phrase in wanted for term in phrase]) > 1:
            others.append((Occur.Should, self._anywhere(whole[:MOST_CLAUSES], images)))
        if images:
            others.append((Occur.Must, Query.const_score_query(self._known_as(_IMAGE), 0)))
        elif searcher.doc_freq("id", _IMAGE_ONLY):
            others.append((Occur.MustNot, self._known_as(_IMAGE_ONLY)))
        for least in (len(needed), 1) if needed else ():
            words = [(Occur.Should, self._anywhere(phrase, images)) for phrase in needed]
            clauses = [(Occur.Must, Query.boolean_query(words, least)), *others]
            if hits := searcher.search(Query.boolean_query(clauses), depth, count=False).hits:
                pages = (_stored(searcher, address) for _, address in hits)
                found = [
                    Result(p.id, p.url, p.title, matcher.snippet(p.text), p.fields) for p in pages
                ]
                return list(map(image_result, found)) if images else found
        return []

    def _anywhere(self, phrase: list[str], images: bool) -> Query:
        title, text = (
            Query.phrase_query(self._schema, field, list(phrase))
            if len(phrase) > 1
            else Query.term_query(self._schema, field, phrase[0])
            for field in ("title", "text")
        )
        boosted = Query.boost_query(title, TITLE_BOOST)
        places = [(Occur.Should, boosted), (Occur.Should, text)]
        if images:
            in_name = [(Occur.Must, self._known_as(_file_note(term))) for term in phrase]
            places.append((Occur.Should, Query.boolean_query(in_name)))
        return Query.boolean_query(places)


def _parse(query: str) -> tuple[list[list[str]], list[list[str]]]:
    """The wanted and the excluded phrases. Quotes and a leading minus are all the syntax there is."""
    wanted, excluded = [], []
    for minus, quoted, bare_minus, bare in _CLAUSE.findall(query):
        if not (found := terms(quoted or bare)):
            continue
        if minus or bare_minus:
            excluded.append(found)
        else:
            wanted += [found] if quoted else [[term] for term in found]
    return wanted[:MOST_CLAUSES], excluded[:MOST_CLAUSES]


def _stored(searcher: Searcher, address: DocAddress) -> Page:
    return _decode_page(searcher.doc(address)["page"][0])
