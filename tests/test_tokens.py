"""Text to tokens and terms, and the caches on the way."""

from zlib import crc32

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import astuple

from intently.bounded_cache import BoundedCache
from intently.records.events import Result
from intently.text import lexicon, token_cache
from intently.text.describe import TERM, describe
from intently.text.highlighting import without_markup
from intently.text.queries import query_key
from intently.text.tokens import spaced, spell, term_of, terms, tokenize
from tests.texts import any_text

words = st.one_of(
    st.text(alphabet, min_size=1, max_size=6)
    for alphabet in ("abXY09", "äßİıé", "ягуЁ", "苹果公司的", "カメラのは", "사과", "ไทย")
)
joins = st.sampled_from([" ", "", "-", "'", "&", " & "])


@st.composite
def phrases(draw):
    rest = draw(st.lists(st.tuples(joins, words), max_size=4))
    return draw(words) + "".join(join + word for join, word in rest)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Running ponies", ["run", "poni"]),
        ("R/C boats: 1/10 scale", ["r", "c", "boat", "1", "10", "scale"]),
        ("Café CAFE\u0301 ｃａｆｅ", ["cafe"] * 3),
        ("Straße STRASSE", ["strass"] * 2),
        ("ışık IŞIK İstanbul", ["isik", "isik", "istanbul"]),
        ("кошка кошки", ["кошк"] * 2),
        ("清华大学", ["清华", "华大", "大学"]),
        ("iPhone手机", ["iphon", "手机"]),
        ("hy\u00adphen", ["hyphen"]),
        ("?! 🙂 --", []),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected


@given(phrases())
@example("Rubik's Cube")
@example("AT&T")
@example("Bausch & Lomb")
@example("F-Type")
@example("新型iPhone手机")
def test_tokens_spell_the_phrase_again(phrase):
    assert spell(tokenize(phrase)) == phrase


@given(st.lists(any_text, min_size=1, max_size=4))
def test_the_token_cache_agrees_with_an_uncached_look_up(texts):
    lines = spaced(texts)
    expected = lexicon._entries(" ".join(lines).lower().split())
    for _ in ("first sight", "cached"):
        entries, line_of = lexicon.look_up(lines)
        assert entries.tobytes() == expected.tobytes()
        assert line_of.tolist() == [n for n, line in enumerate(lines) for _ in line.split()]


def test_tokens_that_share_a_slot_keep_their_own_rows(monkeypatch):
    monkeypatch.setattr(token_cache, "SLOT_BITS", 2)
    layout = np.dtype([("number", int)])
    cache = token_cache.TokenCache(layout, lambda new: np.array([(int(t),) for t in new], layout))
    numbers = [*range(50), *range(10**15, 10**15 + 50)]
    for _ in range(2):
        assert cache.look_up(" ".join(map(str, numbers)))[0]["number"].tolist() == numbers


@given(any_text, any_text)
def test_a_term_s_position_is_that_of_its_token_in_the_spelling(title, snippet):
    [description] = describe([Result("a", title=title, snippet=snippet)])
    tokens = description.spelling.split()
    for term in np.frombuffer(description.terms, TERM):
        assert crc32(term_of(tokens[term["at"]]).encode()) == term["id"]


def test_a_text_is_described_alike_alone_and_among_others():
    [alone] = describe([Result("a", title="Otters of the river.")])
    others = [Result(str(n), title=f"Der Biber und der Damm {n}") for n in range(300)]
    among = describe([*others, Result("a", title="Otters of the river!")])[-1]
    assert astuple(among) == astuple(alone)


def test_highlighting_and_entities_are_not_words():
    assert without_markup("<b>Fish</b> &amp;amp; chips, 1 < 2") == "Fish & chips, 1 < 2"


@pytest.mark.parametrize(
    ("one", "other"),
    [("Big Cat", "  big \t cat "), ("STRASSE", "straße"), ("苹果 手机", "苹果手机"), ("", None)],
)
def test_case_and_spacing_do_not_make_another_query(one, other):
    assert query_key(one) == query_key(other)


def test_words_and_context_do_make_another_query():
    assert len({query_key("c"), query_key("c++"), query_key("c", "images")}) == 3


def test_a_full_cache_drops_its_oldest_entries():
    cache = BoundedCache(8)
    for n in range(9):
        assert cache.keep(n, n * n) == n * n
    assert list(cache) == [3, 4, 5, 6, 7, 8]
    cache.keep_all(dict.fromkeys(range(100, 200)))
    assert list(cache) == list(range(194, 200))
