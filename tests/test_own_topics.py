"""An operator's taxonomy, topic fields, directory and labelled pages."""

import pytest

from intently import InputError, Intently
from tests.support import START, run, search_and_clicks, serving, topics_of

SHOP = {
    "Garden/Plants": "roses tulips seeds flowers shrubs",
    "Garden/Tools": "spade rake mower shears",
    "Kitchen": "pans knives kettle oven cooking",
}
ROSES = "Roses and tulips to grow from seeds"


def written(path, text):
    path.write_text(text, "utf-8")
    return path


def test_an_own_taxonomy_takes_effect_at_once_and_can_be_reset(intently):
    shipped = topics_of(intently, title=ROSES)
    assert list(intently.set_topics(taxonomy=SHOP).topics) == ["Garden", *SHOP]
    assert topics_of(intently, title=ROSES) == ["Garden/Plants"]
    intently.set_topics(reset=True)
    assert topics_of(intently, title=ROSES) == shipped != ["Garden/Plants"]


def test_a_taxonomy_may_have_one_topic(intently):
    intently.set_topics(taxonomy={"Garden": ""})
    assert topics_of(intently, title=ROSES) == ["Garden"]


def test_a_topic_that_cannot_be_read_does_not_spoil_the_others(intently):
    intently.set_topics(taxonomy=SHOP | {"東京": "天気予報"})
    assert topics_of(intently, title=ROSES) == ["Garden/Plants"]


def test_a_taxonomy_file_may_use_tables_lists_and_arrows(intently, tmp_path):
    text = '"Kitchen > Pans" = "wok"\n[Garden]\nPlants = ["roses", "tulips"]\n[Toys]\n'
    assert intently.set_topics(taxonomy=written(tmp_path / "t.toml", text)).topics == {
        "Kitchen": "",
        "Kitchen/Pans": "wok",
        "Garden": "",
        "Garden/Plants": "roses tulips",
        "Toys": "",
    }


def test_a_running_server_follows_the_command_and_the_api(intently, tmp_path):
    folder = intently.installation.folder
    taxonomy = written(tmp_path / "t.toml", "".join(f'"{p}" = "{w}"\n' for p, w in SHOP.items()))
    with serving(folder) as server:
        done = run("topics", "--taxonomy", taxonomy, "--data", folder)
        assert done.stdout == "4 topics, 0 labelled pages, 0 directory rows\n"
        reply = server.api.post("/v1/rank", json={"results": [{"id": "a", "title": ROSES}]})
        assert reply.json()["results"][0]["topics"][0]["path"] == "Garden/Plants"

        assert topics_of(intently, url="https://a.example/") != ["Kitchen"]
        change = {"directory": [{"url": "a.example", "topic": "Kitchen"}]}
        assert server.api.post("/v1/topics", json=change).json()["directory_rows"] == 1
        assert topics_of(intently, url="https://a.example/") == ["Kitchen"]


def test_profiles_are_rebuilt_on_new_topics(intently):
    def learned():
        return [t.path for t in intently.profile("ann", time=START).topics if t.horizon]

    page = {"id": "a", "title": ROSES, "url": "https://a.example/"}
    intently.record(search_and_clicks("s", "roses", [page], ["a"], user="ann"))
    assert "Home" in learned()
    intently.set_topics(taxonomy=SHOP)
    assert learned() == ["Garden"]
    intently.set_topics(directory=[{"url": "a.example", "topic": "Kitchen"}])
    assert learned() == ["Kitchen"]


def test_fields_come_before_the_directory_and_that_before_the_text(tmp_path):
    with Intently(tmp_path, topic_fields=["tags"]) as intently:
        intently.set_topics(taxonomy=SHOP, directory=[{"url": "a.example", "topic": "Kitchen"}])
        page = {"title": ROSES, "url": "https://a.example/"}
        tagged = topics_of(intently, **page, fields={"tags": ["tools", "Sale > Spring"]})
        assert tagged == ["Garden/Tools", "Sale/Spring"]
        assert topics_of(intently, **page, fields={"tags": 7}) == ["Kitchen"]
        assert topics_of(intently, title=ROSES) == ["Garden/Plants"]


def test_labelled_pages_teach_what_the_words_do_not(intently, tmp_path):
    intently.set_topics(taxonomy={"Alpha": "", "Beta": ""})
    for music, cars in (("Alpha", "Beta"), ("Beta", "Alpha")):
        text = f"title,topic\nViolin concerto,{music}\nPiano sonata,{music}\n"
        text += f"Diesel engine,{cars}\nGearbox repair,{cars}\n"
        assert intently.set_topics(pages=written(tmp_path / "p.csv", text)).labelled_pages == 4
        assert topics_of(intently, title="A symphony for orchestra") == [music]


def test_labelled_pages_change_no_other_installation(intently, tmp_path):
    before = topics_of(intently, title=ROSES)
    with Intently(tmp_path / "other") as other:
        other.set_topics(pages=[{"title": ROSES, "topic": "News"}] * 8)
        assert topics_of(other, title=ROSES)[0] == "News"
    with Intently(tmp_path / "third") as third:
        assert topics_of(third, title=ROSES) == before


def test_the_nearest_listed_address_gives_the_topics(intently):
    rows = [("a.example", "News"), ("a.example/sport", "Sports"), ("a.example/sport", "Games")]
    intently.set_topics(directory=[{"url": url, "topic": topic} for url, topic in rows])
    assert topics_of(intently, url="https://www.a.example/sport/x?y=1") == ["Games", "Sports"]
    assert topics_of(intently, url="http://A.example/sportswear") == ["News"]


@pytest.mark.parametrize(
    "text",
    [
        "url,topic\nhttp://a.example/,Arts/Visual Arts\nb.example,News\n",
        "Our sites\n\nCategory;Name;Website\nArts > Visual Arts;A;a.example\nNews;B;b.example\n",
        "http://www.a.example/,Top/Arts/Visual_Arts\nhttp://b.example/,Top/News\n",
        "\ufeff\r\na.example\tTop/Arts/Visual_Arts/\r\nb.example\tNews\r\n",
        '"Top/Arts/Visual_Arts","a.example"\nTop/News,b.example',
    ],
)
def test_directory_files_are_read_as_people_have_them(intently, tmp_path, text):
    assert intently.set_topics(directory=written(tmp_path / "d.csv", text)).directory_rows == 2
    assert topics_of(intently, url="https://a.example/page") == ["Arts/Visual Arts"]


@pytest.mark.parametrize(
    ("part", "name", "text", "cause"),
    [
        ("taxonomy", "t.toml", "Garden = roses\n", "t.toml.*line 1"),
        ("taxonomy", "t.toml", "Garden = 3\n", "'Garden' needs words in quotes"),
        ("taxonomy", "t.toml", "", "from 1 to"),
        ("taxonomy", "t.toml", '"A//B" = "x"\n', "empty name"),
        ("taxonomy", "t.toml", 'a = "x"\nA = "y"\n', "differ only in case"),
        ("taxonomy", "t.toml", '"A/B" = "x"\n[A]\nB = "y"\n', "'A/B' is described twice"),
        ("taxonomy", "t.toml", 'Toys = "dolls"\n', "labelled before do not fit"),
        ("pages", "p.csv", "title,topic\nWok,Kitchn\n", "Did you mean 'Kitchen'"),
        ("pages", "p.csv", "title,colour\nWok,red\n", "p.csv.*'Wok' has no `topic`"),
        ("pages", "p.jsonl", '{"title": "Wok", "topic": "Kitchen"}\n{"title', "p.jsonl, line 2"),
        ("directory", "d.csv", "name,colour\nWok,red\n", "d.csv: no header row"),
        ("directory", "d.csv", "b.example,Garden\nc.example\n", "d.csv, line 2"),
        ("directory", "d.csv", "url,topic\nno address,Garden\n", "line 2: 'no address' is not"),
        ("directory", "d.csv", "url,topic\nb.example,Pots, Pans\n", "line 2.*put quotes"),
    ],
)
def test_a_malformed_file_names_the_cause_and_changes_nothing(
    intently, tmp_path, part, name, text, cause
):
    before = intently.set_topics(
        taxonomy=SHOP,
        pages=[{"title": "Wok", "topic": "Kitchen"}],
        directory=[{"url": "a.example", "topic": "Kitchen"}],
    )
    with pytest.raises(InputError, match=cause):
        intently.set_topics(**{part: written(tmp_path / name, text)})
    assert intently.topics() == before
    assert topics_of(intently, url="https://a.example/", title=ROSES) == ["Kitchen"]


@pytest.mark.parametrize("part", ["taxonomy", "pages", "directory"])
def test_a_missing_file_is_named(intently, tmp_path, part):
    with pytest.raises(InputError, match=r"absent\.csv"):
        intently.set_topics(**{part: tmp_path / "absent.csv"})


@pytest.mark.parametrize(
    "change",
    [
        {"taxonomy": "/a/file.toml"},
        {"taxonomy": {}},
        {"taxonomy": SHOP, "pages": [{"topic": "Kitchen"}]},
        {"taxonomy": SHOP, "directory": [{"url": "a.example", "topic": "/"}]},
        {"taxonomies": SHOP},
    ],
)
def test_the_api_refuses_a_bad_change_whole(client, change):
    before = client.get("/v1/topics").json()
    assert client.post("/v1/topics", json=change).status_code == 400
    assert client.get("/v1/topics").json() == before
