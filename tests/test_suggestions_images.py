"""The demo's sample images."""

import json
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from tests.support import SAMPLE_CORPUS

IMAGES = list(map(json.loads, SAMPLE_CORPUS.with_name("images.jsonl").read_text().splitlines()))


def test_each_image_is_a_small_svg():
    for image in IMAGES:
        drawing = unquote(image["image"].removeprefix("data:image/svg+xml,"))
        assert ElementTree.fromstring(drawing).get("viewBox") == "0,0,160,120"
        assert len(image["image"]) < 2000


@pytest.mark.parametrize("word", sorted({image["fields"]["word"] for image in IMAGES}))
def test_captions_group_the_images_by_meaning(intently, word):
    images = {image["id"]: image for image in IMAGES if image["fields"]["word"] == word}
    results = [{"id": key, "title": image["title"]} for key, image in images.items()]
    goals = intently.rank(results, query=word).goals
    meanings = [{images[key]["fields"]["meaning"] for key in goal.results} for goal in goals]
    assert list(map(len, meanings)) == [1, 1]
