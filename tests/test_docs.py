import re
from pathlib import Path

import pytest
from typer.main import get_command

from intently.cli.main import app
from intently.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = (ROOT / "docs" / "commands.md").read_text("utf-8")


def blocks(language):
    pattern = re.compile(rf"```{language}\n(.*?)```", re.DOTALL)
    return [block for page in PAGES for block in pattern.findall(page.read_text("utf-8"))]


@pytest.mark.parametrize("setting", Settings.__struct_fields__)
def test_every_setting_is_documented(setting):
    assert f"| `{setting}` |" in MANUAL


@pytest.mark.parametrize("command", get_command(app).commands)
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists()
