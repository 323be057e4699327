"""The event log and its models."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _sequence(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True)


def _body() -> sa.Column[bytes]:
    return sa.Column("body", sa.LargeBinary, nullable=False)


def upgrade() -> None:
    op.create_table(
        "events",
        _sequence("seq"),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("time", sa.BigInteger, nullable=False),
        *(sa.Column(n, sa.Text) for n in ("person", "session", "search", "query_key", "context")),
        _body(),
        sqlite_autoincrement=True,
    )
    op.create_index("events_id", "events", ["id"], unique=True)
    for name, columns in (
        ("events_person", ["person", "seq"]),
        ("events_search", ["search"]),
        ("events_query", ["query_key", "time"]),
    ):
        op.create_index(name, "events", columns, sqlite_where=sa.text(f"{columns[0]} IS NOT NULL"))
    op.create_table(
        "texts",
        _sequence("number"),
        sa.Column("digest", sa.LargeBinary, nullable=False),
        _body(),
        sqlite_autoincrement=True,
    )
    op.create_index("texts_digest", "texts", ["digest"], unique=True)
    op.create_table(
        "documents",
        _sequence("seq"),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("time", sa.BigInteger, nullable=False),
        _body(),
        sqlite_autoincrement=True,
    )
    op.create_index("documents_id", "documents", ["id"])
    op.create_table(
        "generations",
        _sequence("number"),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("started", sa.BigInteger, nullable=False),
        sa.Column("published", sa.Boolean, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "models",
        sa.Column("generation", sa.BigInteger, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        _body(),
    )
    op.create_index("events_edit", "events", ["person"], sqlite_where=sa.text("type = 'edit'"))
    op.create_table(
        "snapshots",
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("basis", sa.Text, nullable=False),
        _body(),
    )
    op.create_table("topic_setups", _sequence("seq"), _body(), sqlite_autoincrement=True)
    op.create_table(
        "directory",
        sa.Column("address", sa.Text, primary_key=True),
        sa.Column("topic", sa.Text, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "secrets",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
