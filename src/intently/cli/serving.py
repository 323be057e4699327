"""Commands that start the server."""

import os
from pathlib import Path
from typing import Annotated

import typer

from intently.cli.options import DEFAULT_DATA, Data, Port, opened
from intently.cli.output import print_goal_report, say

DEFAULT_PORT = 8000
LOOPBACK = "127.0.0.1"


def serve(
    port: Port = DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = LOOPBACK,
    data: Data = DEFAULT_DATA,
) -> None:
    """Serve the pages and the API."""
    from intently.service.api_key import KEY_FILE, KEY_VARIABLE, api_key
    from intently.web import server

    address = server.check_free(host, port)
    with opened(data) as intently:  # a bad folder or setting is reported here, not by a worker
        api_key(intently.installation)
    shown = f"[{host}]" if ":" in host else host
    say(f"Intently is starting at http://{shown}:{port} (Ctrl+C stops it)", bold=True)
    say(f"The API key is in {KEY_VARIABLE if os.environ.get(KEY_VARIABLE) else data / KEY_FILE}")
    server.serve(data, address, port)


def demo(
    port: Port = DEFAULT_PORT,
    data: Annotated[Path, typer.Option(metavar="DIR", help="The demo's own folder.")] = Path(
        "intently-demo"
    ),
) -> None:
    """Print an ambiguous query's goals, then serve the sample site."""
    from intently.service.demo import prepare_demo

    say("The demo's pages are model-written samples, and its search history is simulated.")
    say()
    with opened(data) as intently:
        prepare_demo(intently)
        print_goal_report(intently.goals("jaguar"))
    say()
    serve(port, LOOPBACK, data)
