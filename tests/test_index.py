"""Reading a user's files into the index."""

import gzip
import json

import pytest

from intently.errors import InputError
from intently.records.pages import Page
from tests.support import run

ROWS = [
    {"id": "a", "title": "Käse", "text": "Hard, aged cheese", "price": 12.5},
    {"id": "b", "title": "Hose", "text": "For the garden", "price": 30},
]
CSV = 'id,title,text,price\na,Käse,"Hard, aged cheese",12.5\nb,Hose,For the garden,30\n'
TSV = "id\ttitle\ttext\tprice\na\tKäse\tHard, aged cheese\t12.5\nb\tHose\tFor the garden\t30\n"
FILES = {
    "lines.jsonl": "\n\n".join(map(json.dumps, ROWS)),
    "array.json": json.dumps(ROWS, indent=2),
    "plain.csv": CSV,
    "tabs.tsv": TSV,
    "WINDOWS.CSV": "\ufeff" + CSV.replace("\n", "\r\n"),
    "semicolons.csv": "Our stock\n\n" + TSV.replace("\t", ";") + ";;;\n",
    "aliases.csv": CSV.replace("id,title,text,price", "SKU,Name,Description,Price"),
}


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        path, data = tmp_path / "files" / name, text.encode(encoding)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return write


def found(intently, query):
    return [(r.title, r.snippet) for r in intently.search(query, record=False).results]


@pytest.mark.parametrize("zipped", ["", ".gz"])
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_pages(intently, write, name, zipped):
    summary = intently.index(write(name + zipped, FILES[name]))
    assert (summary.read, summary.total, summary.rejected) == (2, 2, 0)
    page = intently.installation.engine.page("a")
    assert page == Page("a", "", "Käse", "Hard, aged cheese", {"price": 12.5})


@pytest.mark.parametrize("zipped", ["", ".gz"])
def test_a_folder_of_markdown_html_and_text(intently, write, zipped):
    html = "<title>Voles</title><nav>Menu</nav><script>x()</script><p>A river<p>bank &amp; reeds"
    folder = write("otters.md" + zipped, "# Otters\n\nThey *swim* in a [river](x.md).").parent
    write("deep/voles.html" + zipped, html)
    write("grey_herons.txt" + zipped, "Wading in the river.\n")
    write(".hidden/notes.txt", "river")
    write("photo.png", "river")
    intently.index(folder)
    assert sorted(found(intently, "river")) == [
        ("Otters", "They swim in a river."),
        ("Voles", "A river bank & reeds"),
        ("grey herons", "Wading in the river."),
    ]


def test_front_matter_gives_the_title_and_the_heading_is_still_searched(intently, write):
    intently.index(write("a.md", '---\ntitle: "Coffee"\n---\n# Brewing\n\nGrind beans.'))
    assert found(intently, "brewing") == [("Coffee", "Brewing Grind beans.")]


def test_a_page_with_an_empty_title_takes_its_heading(intently, write):
    intently.index(write("a.html", "<title></title><h1>Otters</h1><p>They swim."))
    assert found(intently, "swim") == [("Otters", "They swim.")]


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.jsonl", '{"id": 7, "text": "WORD"}'),
        ("a.csv", "url,text\nhttps://example.org/a,WORD"),
        ("a.md", "WORD"),
    ],
)
def test_indexing_again_updates(intently, write, name, template):
    intently.index(write(name, template.replace("WORD", "otter")))
    assert intently.index(write(name, template.replace("WORD", "heron"))).total == 1
    assert (len(found(intently, "otter")), len(found(intently, "heron"))) == (0, 1)


def test_the_last_row_with_an_id_counts(intently, write):
    for _ in range(2):
        assert intently.index(write("a.csv", "id,title\n1,Otter\n1,Heron\n")).total == 1
        assert found(intently, "heron") == [("Heron", "")]


def test_rows_without_ids_are_not_duplicated(intently, write):
    path = write("a.csv", "title\nOtter\nHeron\n")
    assert [intently.index(path).total for _ in range(2)] == [2, 2]


def test_a_title_given_as_a_list_is_read_as_text(intently, write):
    intently.index(write("a.jsonl", '{"title": ["one", "two"]}'))
    assert found(intently, "two") == [("one two", "")]


@pytest.mark.parametrize(
    ("separator", "cell", "value"),
    [
        (",", "1.250", 1.25),
        (",", "1.25E+03", 1250),
        (",", "007", "007"),
        (";", "0.125", 0.125),
        (";", "1.250", "1.250"),
        (";", "12,5", "12,5"),
    ],
)
def test_a_cell_is_a_number_only_if_it_is_unambiguous(intently, write, separator, cell, value):
    intently.index(write("a.csv", f"id|title|n\na|Otter|{cell}".replace("|", separator)))
    assert intently.installation.engine.page("a").fields == {"n": value}


@pytest.mark.parametrize(
    ("name", "text", "read", "line", "reason"),
    [
        ("a.jsonl", '{"title": "a"}\n{"title": \n{"title": "b"}', 2, 2, "truncated"),
        ("a.jsonl", '{"title": "a"}\n{"id": "b"}', 1, 2, "needs a `title` or `text`"),
        ("a.json", '[\n{"title": "a"},\n{"title": {}}\n]', 1, 3, "`title` must be text"),
        ("a.csv", 'title,text\na,"two\nlines"\nb,c,d\n', 1, 4, "3 cells under 2"),
        ("a.csv", 'title,text\na,b\nc,"open\nd,e\n', 1, 3, "quotes"),
        ("a.csv", "colour,size\nred,4\n", 0, None, "no header row"),
        ("a.pdf", "%PDF", 0, None, "must end in one of"),
    ],
)
def test_a_bad_row_is_named_and_good_ones_are_kept(intently, write, name, text, read, line, reason):
    summary = intently.index(write(name, text))
    [problem] = summary.first_problems
    assert (summary.total, problem.line) == (read, line)
    assert reason in problem.error


@pytest.mark.parametrize("number", [2**63, -(2**63) - 1, 10**30])
def test_a_number_too_large_to_store_is_kept_as_text(intently, write, number):
    row = {"id": "a", "title": "Otter", "code": number, "codes": [7, number]}
    assert intently.index(write("a.jsonl", json.dumps(row))).rejected == 0
    [result] = intently.search("otter").results
    assert result.fields == {"code": str(number), "codes": [7, str(number)]}


def test_a_cut_off_gzip_file_is_reported(intently, write):
    path = write("a.csv.gz", CSV)
    path.write_bytes(path.read_bytes()[:-12])
    assert "ended before" in intently.index(path).first_problems[0].error


def test_a_missing_file_and_an_unknown_encoding_are_named(intently, write, tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: no such file"):
        intently.index(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="--encoding: there is no encoding 'runes'"):
        intently.index(write("a.csv", CSV), encoding="runes")


def test_a_windows_1252_file_names_the_line_and_the_option(write, tmp_path):
    done = run("index", write("a.csv", CSV, "cp1252"), "--data", tmp_path / "data")
    assert done.returncode == 1
    assert "line 2" in done.stderr
    assert "--encoding" in done.stderr


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_another_encoding_is_never_garbled(intently, write, encoding):
    path = write("a.csv", CSV, encoding)
    assert intently.index(path).total == 0
    intently.index(path, encoding=encoding)
    assert found(intently, "käse") == [("Käse", "Hard, aged cheese")]


def test_progress_counts_every_byte(intently, write):
    path, steps = write("a.csv.gz", CSV), []
    intently.index(path, progress=steps.append)
    assert sum(steps) == path.stat().st_size
