import sqlite3
from contextlib import closing
from importlib.resources import files

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine

from intently import Intently, IntentlyError
from intently.store import schema


def definitions(path):
    """Each table's and index's SQL, whatever its spacing."""
    with closing(sqlite3.connect(path)) as database:
        rows = database.execute("SELECT name, sql FROM sqlite_master").fetchall()
    return {name: sql.split() for name, sql in rows if sql and name != "alembic_version"}


def test_the_migrations_build_what_the_schema_describes(tmp_path):
    Intently(tmp_path).close()
    engine = create_engine(f"sqlite:///{tmp_path / 'described.db'}")
    schema.metadata.create_all(engine)
    engine.dispose()
    assert definitions(tmp_path / "intently.db") == definitions(tmp_path / "described.db") != {}


def test_the_schema_names_the_latest_migration():
    folder = files("intently.store") / "migrations"
    assert ScriptDirectory(str(folder)).get_heads() == [schema.REVISION]


def test_a_database_from_a_newer_version_is_refused(tmp_path):
    Intently(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "intently.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(IntentlyError, match="written by a newer Intently"):
        Intently(tmp_path)


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "intently.db").write_text("my own notes\n" * 20)
    with pytest.raises(IntentlyError, match=r"intently\.db: file is not a database"):
        Intently(tmp_path)
    assert (tmp_path / "intently.db").read_text() == "my own notes\n" * 20
