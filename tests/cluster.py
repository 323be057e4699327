"""A PostgreSQL server of the tests' own, on loopback."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from tests.support import free_port

PROGRAMS = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
PASSWORD = "password-for-the-tests"
# PostgreSQL refuses to run as root.
_OWNER = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}


class Cluster:
    def __init__(self, folder):
        self._folder, self._port, self._numbers = folder, free_port(), count()
        (folder / "password").write_text(PASSWORD)
        # English order is not byte order, as on most real servers.
        self._run(
            *("initdb", "-U", "intently", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"),
            *("-E", "UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en"),
        )

    def _run(self, program, *arguments):
        command = [PROGRAMS / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, check=True, stdout=subprocess.DEVNULL, **_OWNER)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off -c wal_writer_delay=10s"
        self._run("pg_ctl", "start", "-l", "log", "-o", options)

    def crash(self):
        """With no checkpoint, so what was not synced is lost."""
        self._run("pg_ctl", "stop", "-m", "immediate")

    def url(self, name):
        return f"postgresql://intently:{PASSWORD}@127.0.0.1:{self._port}/{name}"

    def new_database(self, options=""):
        name = f"test_{next(self._numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)


@contextmanager
def running_cluster():
    with TemporaryDirectory() as folder:
        if _OWNER:
            shutil.chown(folder, "nobody")
        cluster = Cluster(Path(folder))
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.crash()
