"""Connections. Every query goes through `Database.run`: atomic, one round trip, retried."""

import logging
import sqlite3
import threading
import time
from collections import namedtuple
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from db import url as urls
from db.schema import REVISION

# Alembic is slow to import and seldom needed.
lazy from db.migrate import upgrade

Row = Any  # A named tuple with the query's columns.
Statement = tuple[str, Mapping[str, object]]

CONNECTIONS = 8
PATIENCE = 4.0  # Seconds to wait out a restart before the visitor is told.
POSTGRES_OPTIONS = {
    "prepare_threshold": None,  # Prepared statements break behind a transaction pooler.
    "connect_timeout": 5,
    "keepalives_idle": 30,
    "tcp_user_timeout": 10_000,
}
# Every write takes this lock first. Row locks would not do: a cascade takes them from parent to
# child and a turn from child to parent, and a busy list's writers would starve whoever waits.
WRITING = 0x454C564553  # "ELVES"
WITH_OTHERS = f"pg_advisory_xact_lock_shared({WRITING})"
ALONE = f"pg_advisory_xact_lock({WRITING})"
# Seconds. Unbounded, one transaction left open in `psql` could stop every write for good.
LOCK_WAIT = 10


class Database:
    """Connects and migrates on first use. `failure` makes the exception for a given cause."""

    def __init__(self, url: sa.URL, failure: Callable[[str], Exception]) -> None:
        self.postgres = url.get_backend_name() == "postgresql"
        self.failure = failure
        self.engine = sa.create_engine(
            url,
            isolation_level="AUTOCOMMIT",
            pool_size=CONNECTIONS,
            max_overflow=0,
            pool_timeout=10,
            pool_use_lifo=True,
            hide_parameters=True,
            connect_args=POSTGRES_OPTIONS if self.postgres else {"timeout": LOCK_WAIT},
            **({"use_native_hstore": False} if self.postgres else {}),
        )
        if not self.postgres:
            sa.event.listen(self.engine, "do_connect", _make_folder)
            sa.event.listen(self.engine, "connect", _prepare_sqlite)
        logging.getLogger("psycopg").setLevel(logging.ERROR)  # Its warnings quote the server.
        self._current = False
        self._migrating = threading.Lock()
        self._compiled = cache(lambda sql: sa.text(sql).compile(dialect=self.engine.dialect))

    def run(self, *statements: Statement, alone: bool = False) -> list[list[Row]]:
        """Run the statements as one transaction, and return each one's rows.

        A lost connection is retried, so a write must be safe to repeat.

        `alone` waits for the writes under way and holds new ones back, as SQLite does for every
        write. Whatever deletes a row that others hang from needs it: a write then finds its
        parent gone, or is seen and deleted with it.
        """
        return self.borrow(lambda connection: self._batch(connection, statements, alone))

    def rows(self, sql: str, /, **values: object) -> list[Row]:
        return self.run((sql, values))[0]

    def borrow[T](self, work: Callable[[Any], T]) -> T:
        """Call `work` with the driver's own connection."""
        if not self._current:
            self._come_up_to_date()
        return self._retried(lambda: self._on_connection(work))

    def migrate(self) -> None:
        self._retried(lambda: upgrade(self.engine, self.failure))
        self._current = True

    def close(self) -> None:
        self.engine.dispose()

    def _come_up_to_date(self) -> None:
        revision = self._retried(self._revision)
        with self._migrating:
            if revision != REVISION and not self._current:
                self.migrate()
            self._current = True

    def _revision(self) -> str | None:
        with self.engine.connect() as connection:
            if not sa.inspect(connection).has_table("alembic_version"):
                return None
            return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()

    def _on_connection[T](self, work: Callable[[Any], T]) -> T:
        with closing(self.engine.raw_connection()) as pooled:
            try:
                return work(pooled.driver_connection)
            except self.engine.dialect.loaded_dbapi.Error:
                pooled.invalidate()
                raise

    def _retried[T](self, work: Callable[[], T]) -> T:
        """Retrying costs nothing while all is well, where a ping would cost a round trip."""
        driver = self.engine.dialect.loaded_dbapi
        failures: list[float] = []
        while True:
            try:
                return work()
            except (driver.Error, sa.exc.SQLAlchemyError, OSError) as raised:
                error = getattr(raised, "orig", None) or raised
                # From the first failure, as a silently dropped connection is slow to fail.
                failures.append(time.monotonic())
                passing = isinstance(error, driver.OperationalError) and not urls.is_lasting(error)
                if not passing or failures[-1] - failures[0] > PATIENCE:
                    self._current = False  # It may come back empty, or from a backup.
                    raise self.failure(urls.cause(error)) from None
            if len(failures) > CONNECTIONS:  # Until then, one stale connection may follow another.
                time.sleep(0.25)

    def _batch(self, connection: Any, batch: tuple[Statement, ...], alone: bool) -> list[list[Row]]:
        compiled = [(self._compiled(sql), values) for sql, values in batch]
        reading = all(sql.lstrip().startswith("SELECT") for sql, _ in batch)
        if self.postgres:
            # A pipeline is sent in one go, and the server runs it as one transaction.
            with connection.pipeline():
                if not reading:
                    limit = f"set_config('lock_timeout', '{LOCK_WAIT}s', true)"
                    connection.execute(f"SELECT {limit}, {ALONE if alone else WITH_OTHERS}")
                cursors = [connection.execute(query.string, values) for query, values in compiled]
            return [_fetch(cursor) for cursor in cursors]
        connection.execute("BEGIN" if reading else "BEGIN IMMEDIATE")
        with connection:
            bound = ((q.string, [values[k] for k in q.positiontup or ()]) for q, values in compiled)
            return [_fetch(connection.execute(*statement)) for statement in bound]


def _fetch(cursor: Any) -> list[Row]:
    if (columns := cursor.description) is None:
        return []
    return list(map(_row_type(tuple(column[0] for column in columns))._make, cursor.fetchall()))


@cache
def _row_type(columns: tuple[str, ...]) -> Any:
    return namedtuple("Row", columns, rename=True)


def _make_folder(_dialect: object, _record: object, args: list[str], _options: object) -> None:
    Path(args[0]).parent.mkdir(mode=0o700, parents=True, exist_ok=True)


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
    )
