"""Connects to SQLite or PostgreSQL, so that both give a reader one moment's data and let one writer in at a time."""

import sqlite3
import time
from functools import partial
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import ArgumentError

from fabrickb.kb.base.errors import BadInput, Unavailable
from fabrickb.kb.settings import Settings
from fabrickb.kb.store.address import SEVERAL_HOSTS, read_address

UNSTORABLE = "The request holds a character that cannot be stored, such as NUL."
_WRITERS_LOCK = 0x6661627269636B62  # "fabrickb"; an advisory lock's key holds within one database


def engine_for(settings: Settings) -> Engine:
    """A connection with the execution option `writes` begins by waiting for other writers."""
    url = _url(settings)
    pool: dict[str, Any] = {"max_overflow": 15, "pool_timeout": settings.database_wait_s, "hide_parameters": True}
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, **pool)
        event.listen(engine, "connect", partial(_set_up_sqlite, settings.database_wait_s))
        event.listen(engine, "begin", _begin_sqlite)
        event.listen(engine, "before_cursor_execute", _refuse_nul)
        return engine
    from fabrickb.kb.store.postgresql import Connector  # the driver is slow to import

    seconds = settings.database_timeout_s
    waits = {"connect_timeout": seconds, "tcp_user_timeout": seconds * 1000, "keepalives_idle": seconds}
    waits |= {"keepalives_interval": 1, "keepalives_count": seconds}
    given = {name: value for name, value in (waits | {"client_encoding": "utf8"}).items() if name not in url.query}
    # Behind a pooler each transaction may run in another session, so nothing is prepared, set or locked beyond one.
    try:
        engine = create_engine(url, pool_pre_ping=True, connect_args=given | {"prepare_threshold": None}, **pool)
    except (ArgumentError, ValueError):
        raise BadInput(SEVERAL_HOSTS) from None
    event.listen(engine, "do_connect", Connector(settings).connect)
    event.listen(engine, "begin", partial(_begin_postgresql, settings.database_wait_s))
    return engine


def _url(settings: Settings) -> URL:
    if settings.database_url is None:
        try:
            settings.database_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Unavailable(
                f"The data folder {settings.home} cannot be made: {error.strerror}. Set FABRICKB_HOME."
            ) from error
        return URL.create("sqlite", database=str(settings.database_file))
    return read_address(settings.database_url)


def _set_up_sqlite(wait_s: float, connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # the driver's own transactions leave out DDL, and take the write lock late
    pragmas = (f"busy_timeout = {wait_s * 1000:.0f}", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")
    for pragma in pragmas:
        connection.execute(f"PRAGMA {pragma}")
    deadline = time.monotonic() + wait_s
    while True:  # SQLite does not wait its turn for this one, which matters when workers start on a new file
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _refuse_nul(_connection: Connection, _cursor: object, _statement: str, parameters: Any, *_: object) -> None:
    """PostgreSQL cannot hold it, so SQLite must not: the data could never move."""
    for row in parameters if isinstance(parameters, list) else [parameters]:
        if any(isinstance(value, str) and "\0" in value for value in row):
            raise BadInput(UNSTORABLE)


def _begin_sqlite(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")


def _begin_postgresql(wait_s: float, connection: Connection) -> None:
    if not connection.get_execution_options().get("writes"):
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        return
    connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
    # The second limit frees the lock of a replica that vanished without closing its connection.
    for name in ("lock_timeout", "idle_in_transaction_session_timeout"):
        connection.exec_driver_sql(f"SET LOCAL {name} = {wait_s * 1000:.0f}")
    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")
