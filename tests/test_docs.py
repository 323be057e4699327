import gzip
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from intently import Intently
from intently.cli.main import app
from intently.service.accounts import Accounts
from intently.settings import SETTINGS_FILE, Settings, load_settings, with_sources

ROOT = Path(__file__).resolve().parents[1]
PAGES = {
    page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
MANUAL = PAGES[ROOT / "docs" / "commands.md"]
COMMANDS = get_command(app).commands
COMMAND_LINE = re.compile(r"^(?: {4}|ExecStart=)?(?:\S+/bin/)?intently (.+)", re.MULTILINE)
# These serve until stopped, or need another server or a browser's files.
ONLY_PARSED = re.compile(r"^serve|^move-to-postgres|--scheduler|~/")
FILES = {
    "my-notes/cat.md": "# Jaguar\nA big cat",
    "products.csv": "sku,name\n1,Jaguar poster",
    "clicks.csv": "user,query,url\nann,jaguar,https://example.org/cat",
    "klicks.csv": "Suchwort;Ziel;time\njaguar;https://example.org/cat;04.03.2026 15:06",
    "logs/a.gz": '{"type":"search","id":"s","query":"jaguar","results":[]}',
    "var/log/nginx/access.log": '192.0.2.1 - - [04/Mar/2026:15:06:07 +0000] "GET /?q=a HTTP/1.1" 200 9',
    "bookmarks.html": '<!DOCTYPE NETSCAPE-Bookmark-file-1><DT><A HREF="https://example.org">A</A>',
}


def found(pattern):
    return [match for text in PAGES.values() for match in re.findall(pattern, text)]


def blocks(language):
    return found(rf"(?s)```{language}\n(.*?)```")


def pages_with(pattern):
    pages = [page for page, text in PAGES.items() if re.search(pattern, text)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def arguments_of(line):
    """As a shell would pass them, with absolute paths kept inside the test's folder."""
    words = [word.lstrip("/") for word in shlex.split(line.partition(" > ")[0], comments=True)]
    return [str(one) for word in words for one in ("*" in word and [*Path().glob(word)]) or [word]]


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.+)", re.sub(r"(?s)```.*?```", "", PAGES[page]))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.fixture
def readers_folder(tmp_path, monkeypatch, migrated):
    """The files and accounts that the examples name."""
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes((gzip.compress if ".gz" in name else bytes)(f"{text}\n".encode()))
    with Intently(shutil.copytree(migrated, "intently-data")) as intently:
        for name in ("ada", "ben", "cy", "dee"):
            Accounts(intently.installation).vouched_for(name)


@pytest.mark.parametrize("setting", Settings.__struct_fields__)
def test_every_setting_is_documented(setting):
    assert f"| `{setting}` |" in MANUAL


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_documented(command):
    assert f"| `intently {command}" in MANUAL


@pytest.mark.parametrize("example", blocks("python"))
def test_python_examples_run(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert (tmp_path / "intently-data").is_dir()


@pytest.mark.parametrize("events", blocks("json"))
def test_example_events_are_accepted(events, intently):
    receipt = intently.record(events)
    assert (receipt.accepted, receipt.rejected) == (len(events.splitlines()), [])


@pages_with(COMMAND_LINE)
def test_a_pages_command_lines_run_in_their_order(page, readers_folder):
    for line in COMMAND_LINE.findall(PAGES[page]):
        name, *arguments = arguments_of(line)
        if ONLY_PARSED.search(line):
            parsed = COMMANDS[name].make_context(name, arguments).params
            with_sources(Path(), parsed.get("source") or [])
        else:
            done = CliRunner().invoke(app, [name, *arguments], input="a long password\ny\n")
            assert done.exit_code == 0, (line, done.output, done.exception)


def test_commands_named_in_the_text_exist_and_take_those_options():
    for name, rest in found(r"`intently ([a-z][\w-]*)([^`]*)`"):
        known = {flag for one in COMMANDS[name].params for flag in one.opts + one.secondary_opts}
        assert set(re.findall(r"--[\w-]+", rest)) <= known | {"--help"}, name


@pytest.mark.parametrize(
    "example", blocks("toml") + found(r"echo '(.+)' >>") + found(r"`([a-z]+_\w+ = [^`]+)`")
)
def test_toml_examples_are_settings_or_a_taxonomy(example, intently, tmp_path):
    if example.startswith('"'):
        intently.set_topics(taxonomy=(taxonomy := tomllib.loads(example)))
        assert intently.topics().topics == taxonomy
    else:
        (tmp_path / SETTINGS_FILE).write_text(example)
        assert load_settings(tmp_path, {}) != Settings()


def test_the_stated_defaults_are_the_real_ones(tmp_path):
    rows = re.findall(r"(?m)^\| `(\w+)` \| `([^`]+)` \|", MANUAL)
    (tmp_path / SETTINGS_FILE).write_text("\n".join(map(" = ".join, rows)))
    assert rows and load_settings(tmp_path, {}) == Settings()


@pages_with(r"\]\(")
def test_links_lead_to_a_file_and_its_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.+?\]\((.+?)\)", PAGES[ROOT / "README.md"])
    assert {ROOT / path for path in listed} == set(PAGES) - {ROOT / "README.md"}
