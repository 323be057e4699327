"""Searching the embedded engine."""

import time

import pytest
from hypothesis import HealthCheck, example, given, settings

from intently.errors import UnavailableError
from intently.records.pages import Page
from intently.sources.embedded import EmbeddedEngine
from intently.text.snippets import QueryMatcher
from tests.support import SAMPLE_CORPUS, run
from tests.texts import any_text

FILLER = "Nothing much happens here. " * 40
PAGES = [
    Page("cat", title="Jaguar", text="A big cat of the forest"),
    Page("car", title="Saloons", text="The Jaguar is a big car with a cat badge"),
    Page("boat", title="R/C boats", text="Models at 1/10 scale, down to -5 degrees"),
    Page("cafe", title="Café", text="Crème brûlée"),
    Page("panda", title="动物", text="大熊猫吃竹子。"),
    Page("band", title="The Who", text="A rock band"),
]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    engine = EmbeddedEngine(tmp_path_factory.mktemp("index"))
    engine.add(PAGES)
    return engine


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        pytest.param("JAGUARS", ["cat", "car"], id="a title counts for more"),
        pytest.param("jaguar forest", ["cat"], id="every word"),
        pytest.param("forest unicorn", ["cat"], id="or else any word"),
        pytest.param("what is the forest", ["cat"], id="stop words are not needed"),
        pytest.param("the who", ["band"], id="a name made of small words"),
        pytest.param('"big cat"', ["cat"], id="quotes"),
        pytest.param("“big car”", ["car"], id="curly quotes"),
        pytest.param('"cat big', ["cat", "car"], id="an open quote"),
        pytest.param("jaguar -car", ["cat"], id="minus"),
        pytest.param('jaguar -"big cat"', ["car"], id="minus a phrase"),
        pytest.param("-jaguar", [], id="minus alone"),
        pytest.param("-5 degrees", ["boat"], id="a negative number"),
        pytest.param("R/C boats: 1/10 scale", ["boat"], id="punctuation"),
        pytest.param("title:forest AND (*", ["cat"], id="no other syntax"),
        pytest.param("cafe creme", ["cafe"], id="accents"),
        pytest.param("熊猫", ["panda"], id="Chinese"),
        pytest.param("猫", ["panda"], id="one Chinese character"),
        pytest.param("?!", [], id="no words"),
    ],
)
def test_what_a_query_finds(engine, query, ids):
    assert [result.id for result in engine.search(query, 10)] == ids


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(any_text.filter(str.strip))
@example("cat " * 500)
@example('"' + "猫" * 1990)
@example("\\ [a TO b] ~2 ^ {")
def test_any_typed_query_is_safe(indexed, query):
    assert indexed.search(query, record=False).failures == []


@given(any_text, any_text)
def test_any_text_gives_a_short_snippet(query, text):
    assert len(QueryMatcher(query).snippet(text * 50)) <= 284


def test_a_short_page_is_its_own_snippet(engine):
    assert engine.search("forest", 10)[0].snippet == "A big cat of the forest"


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ("pony", "Two ponies graze."),
        ("cafe", "Le café est bon."),
        ("café", "The cafe is shut."),
        ("strasse", "Die Straße ist lang."),
        ("viet", "Tôi học tiếng Việt."),
        ("ISIK", "Burada ışık var."),
        ("чайники", "Это новый чайник."),
        ("елка", "Это наша ёлка."),
    ],
)
def test_a_snippet_starts_at_the_sentence_that_fits(query, sentence):
    assert QueryMatcher(query).snippet(f"{FILLER}{sentence} {FILLER}").startswith(f"… {sentence}")


def test_a_snippet_finds_words_with_separate_accents_or_soft_hyphens():
    snippet = QueryMatcher("resume").snippet(f"{FILLER}Un re\u0301\u00adsume\u0301. {FILLER}")
    assert snippet.startswith("… Un résumé.")


def test_a_snippet_fits_in_chinese():
    filler = "今天天气很好。" * 100
    assert QueryMatcher("熊猫").snippet(f"{filler}大熊猫吃竹子。{filler}").startswith("… 大熊猫")


def test_a_snippet_finds_all_the_words_deep_in_a_long_page(tmp_path):
    engine = EmbeddedEngine(tmp_path)
    engine.add([Page("a", text="The river runs. " * 1000 + "An otter dives. " + FILLER)])
    assert "The river runs. An otter dives." in engine.search("river otter", 1)[0].snippet


def test_a_failed_run_adds_nothing_and_frees_the_index(tmp_path):
    def interrupted():
        yield PAGES[0]
        raise OSError("the disk went away")

    engine = EmbeddedEngine(tmp_path)
    with pytest.raises(OSError) as kept:
        engine.add(interrupted())
    engine.add(PAGES[1:3])
    assert (len(engine), str(kept.value)) == (2, "the disk went away")


def test_a_second_writer_is_told_why_it_must_wait(tmp_path):
    def pages():
        with pytest.raises(UnavailableError, match="another `index` running"):
            EmbeddedEngine(tmp_path).add(PAGES)
        yield PAGES[0]

    EmbeddedEngine(tmp_path).add(pages())


def test_a_running_installation_sees_what_another_process_indexed(intently):
    assert intently.search("sourdough").results == []
    assert run("index", SAMPLE_CORPUS, "--data", intently.installation.folder).returncode == 0
    deadline = time.monotonic() + 30
    while not (results := intently.search("sourdough").results) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert {result.fields["word"] for result in results} == {"sourdough"}
