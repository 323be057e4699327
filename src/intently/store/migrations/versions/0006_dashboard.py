"""What the dashboard is drawn from."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "facts",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("day", sa.Integer, nullable=False),
        sa.Column("person", sa.Text),
        sa.Column("query_key", sa.Text, nullable=False),
        sa.Column("query", sa.Text, nullable=False),
        sa.Column("context", sa.Text, nullable=False),
        *(
            sa.Column(name, sa.Integer, nullable=False)
            for name in ("is_empty", "clicks", "ups", "downs")
        ),
        sa.Column("satisfaction", sa.Float, nullable=False),
        sa.Column("ratings", sa.Text),
        *(
            sa.Column(name, sa.Float)
            for name in ("overlap", "rank", "engine_rank", "score", "engine_score", "best_score")
        ),
        sa.Column("experiment", sa.Text),
        sa.Column("arm", sa.Text),
        sa.Column("outcome", sa.Float),
    )
    op.create_index("facts_day", "facts", ["day"])
    op.create_index("facts_query", "facts", ["query_key"])
    op.create_table(
        "reports",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "source_days",
        sa.Column("day", sa.Integer, primary_key=True),
        sa.Column("source", sa.Text, primary_key=True),
        sa.Column("asked", sa.BigInteger, nullable=False),
        sa.Column("failed", sa.BigInteger, nullable=False),
        sa.Column("last_error", sa.Text, nullable=False),
    )
    op.execute("INSERT INTO counters VALUES ('digested', 0)")
