"""What the dashboard's template is given, whether for a page or for a file."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import partial
from importlib.resources import files
from io import BytesIO
from typing import Any, get_args

from markupsafe import Markup
from msgspec import Struct, structs

from intently.evaluation.answer import is_it_helping
from intently.logs.writing import write_csv
from intently.records.dashboard import (
    AmbiguousQuery,
    Dashboard,
    Day,
    NeglectedGoal,
    QueryRow,
    SourceHealth,
)
from intently.records.measures import Verdict
from intently.records.surveys import DependencyRow, Grouping
from intently.service import dashboard
from intently.service.goal_report import explore
from intently.service.installation import Installation
from intently.store import reading, reports, source_health
from intently.store.summing import Span
from intently.web.charts import line_chart
from intently.web.templating import TEMPLATES

EXPLORED_IN_A_FILE = 5

Tables = dict[str, tuple[type[Struct], Callable[[], Sequence[Struct]]]]


class DashboardView:
    def __init__(self, home: Installation, span: Span) -> None:
        self._home, self._span = home, span
        self.board: Dashboard = dashboard.dashboard(home, span)
        with home.database.reading() as tx:
            self.answer = is_it_helping(self.board, reports.load(tx, reports.EVALUATION, Verdict))
            self.sources = source_health.within(tx, **span)
            self.is_simulated = reading.has_simulated(tx)

    def tables(self) -> Tables:
        """The page shows the top of a list, and its download holds it all."""
        board = self.board
        queries = partial(dashboard.all_queries, self._home, self._span)
        dependency = partial(dashboard.all_dependency, self._home, self._span)
        return {
            "days": (Day, lambda: board.days),
            "least-satisfying": (QueryRow, partial(queries, "least satisfying")),
            "no-results": (QueryRow, partial(queries, "no results")),
            "no-clicks": (QueryRow, partial(queries, "no clicks")),
            "ambiguous": (AmbiguousQuery, lambda: board.ambiguous),
            "neglected-goals": (NeglectedGoal, lambda: board.neglected),
            **{
                f"dependency-by-{by}": (DependencyRow, partial(dependency, by))
                for by in get_args(Grouping)
            },
            "sources": (SourceHealth, lambda: self.sources),
        }

    def csv(self, name: str) -> bytes:
        kind, rows = self.tables()[name]
        rounded = (
            [round(v, 4) if isinstance(v, float) else v for v in structs.astuple(r)] for r in rows()
        )
        write_csv(stream := BytesIO(), kind.__struct_fields__, rounded)
        return stream.getvalue()

    def values(self, csv_link: Callable[[str], str]) -> dict[str, Any]:
        return {"view": self, "board": self.board, "csv_link": csv_link, "line_chart": line_chart}


def report(home: Installation, span: Span) -> str:
    """One file that loads nothing."""
    view, static = DashboardView(home, span), files("intently.web") / "static"
    values = view.values(lambda name: "data:text/csv;base64," + b64encode(view.csv(name)).decode())
    return TEMPLATES.get_template("report.html").render(
        values,
        style=Markup(
            "".join((static / n).read_text("utf-8") for n in ("site.css", "dashboard.css"))
        ),
        explorations=[
            explore(home, a.query, a.context) for a in view.board.ambiguous[:EXPLORED_IN_A_FILE]
        ],
    )
