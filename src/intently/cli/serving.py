"""Commands that start the server."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from intently.cli.goals import print_goal_report
from intently.cli.options import DEFAULT_DATA, Data, ExtraSources, Port, opened
from intently.cli.output import say
from intently.records.replies import GoalReport
from intently.settings import load_settings, with_sources

T = TypeVar("T")
DEFAULT_PORT = 8000
DEMO_DATA = Path("intently-demo")
LOOPBACK = "127.0.0.1"


def serve(
    port: Port = DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = LOOPBACK,
    data: Data = DEFAULT_DATA,
    source: ExtraSources = None,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Processes that answer.")] = 1,
) -> None:
    """Serve the pages and the API."""
    from intently.web import server

    bound = server.bind(host, port)
    overrides = with_sources(data, source or [])
    key_place = _in_own_process(partial(_check_folder, overrides), data)
    shown = f"[{host}]" if ":" in host else host
    settings = load_settings(data, {})
    say(
        f"Intently is starting at http://{shown}:{port}{settings.path_prefix} (Ctrl+C stops it)",
        bold=True,
    )
    say(f"The API key is in {key_place}")
    server.serve(data, bound, overrides, workers, settings.learn_minutes)


def demo(
    port: Port = DEFAULT_PORT,
    data: Annotated[Path, typer.Option(metavar="DIR", help="The demo's own folder.")] = DEMO_DATA,
) -> None:
    """Print an ambiguous query's goals, then serve the sample site."""
    say("The demo's pages are model-written samples, and its search history is simulated.")
    say()
    print_goal_report(_in_own_process(_fill_demo, data))
    say()
    serve(port, LOOPBACK, data)


def _in_own_process(work: Callable[[Path], T], data: Path) -> T:
    """This process goes on to supervise the server, and would keep whatever it loaded."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, data).result()


def _check_folder(overrides: dict[str, Any], data: Path) -> str:
    """Reports a bad folder or setting before any worker starts. Returns where the API key is."""
    from intently.service.api_key import api_key, key_place
    from intently.service.intently import Intently

    with Intently(data, **overrides) as intently:
        intently.installation.sources.names()  # finds a missing key
        api_key(intently.installation)
        if intently.installation.settings.encoder:
            intently.rank([], record=False)  # fetches the model, or says why it cannot
    return key_place(data)


def _fill_demo(data: Path) -> GoalReport:
    from intently.service.demo import prepare_demo

    with opened(data) as intently:
        prepare_demo(intently)
        return intently.goals("jaguar")
