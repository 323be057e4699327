"""The ONNX sentence encoder."""

import os

import pytest

from intently import InputError, Intently
from intently.text.onnx_encoder import OnnxEncoder
from tests.shop_log import by_stars, product, shop_log
from tests.support import START, free_port, run, search_and_clicks, topics_of

MODEL = "Xenova/all-MiniLM-L6-v2"
TAXONOMY = {"Garden": "roses tulips seeds flowers", "Kitchen": "pans knives kettle oven"}


@pytest.fixture(scope="module")
def model():
    try:
        OnnxEncoder(MODEL)
    except InputError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    return MODEL


def test_a_new_encoder_rebuilds_profiles_and_sets_the_ranker_aside_until_learn(intently, model):
    def first(opened):
        results = [product("poor", 2, "B"), product("good", 4.9, "B")]
        return opened.rank(results, query="new", user="u1", record=False, time=START).results[0].id

    intently.set_topics(taxonomy=TAXONOMY)
    page = {"id": "a", "title": "How to sharpen a chef's knife"}
    intently.record(search_and_clicks("knife", "knife", [page], ["a"], user="ann"))
    intently.edit_profile("ann", {"action": "pause"})  # so that `learn` saves her profile
    intently.record(shop_log(by_stars))
    assert intently.learn().ranker.adopted
    assert first(intently) == "good"

    with Intently(intently.installation.folder, encoder=model) as changed:
        assert topics_of(changed, title="When to plant daffodil bulbs") == ["Garden"]
        assert topics_of(changed) == []
        profile = changed.profile("ann", time=START)
        assert [topic.path for topic in profile.topics if topic.horizon] == ["Kitchen"]
        pages = [{"id": "rose", "title": "Pruning roses"}, {"id": "blade", "title": "Sharp knives"}]
        reply = changed.rank(pages, query="advice", user="ann", record=False, time=START + 60_000)
        assert reply.results[0].id == "blade"
        assert first(changed) == "poor"
        assert changed.learn().ranker.adopted
        assert first(changed) == "good"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([], "holds no onnx/model.onnx"),
        (["model.onnx"], "holds no tokenizer.json"),
        (["model.onnx", "tokenizer.json"], "is not a sentence encoder"),
    ],
)
def test_a_bad_encoder_folder_names_the_cause(tmp_path, files, cause):
    (tmp_path / "model").mkdir()
    for name in files:
        (tmp_path / "model" / name).write_text("not a model")
    with Intently(tmp_path, encoder="model") as intently, pytest.raises(InputError, match=cause):
        intently.rank([{"id": "a"}])


def test_the_server_does_not_start_with_an_encoder_that_cannot_be_had(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (tmp_path / "intently.toml").write_text('encoder = "nobody/nothing"')
    done = run("serve", "--port", free_port(), "--data", tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: `encoder`: nobody/nothing is no folder")
