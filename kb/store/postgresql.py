"""Connections that give up on a silent PostgreSQL. TCP's own limits miss a server that hangs on a live machine."""

import threading
from typing import Any

import psycopg
from psycopg.abc import PQGen

from fabrickb.kb.settings import Settings

_POLL_S = 0.1
_SILENT = "the server does not answer (FABRICKB_DATABASE_TIMEOUT_S)"


class _Connection(psycopg.Connection[Any]):
    settings: Settings

    def ping(self) -> None:
        """A pooler accepts a connection whether or not the server behind it answers."""
        self.autocommit = True
        self.execute("SELECT 1")
        self.autocommit = False

    def wait(self, gen: PQGen[Any], *_: Any, **__: Any) -> Any:
        """psycopg does not promise to keep this method, so pyproject.toml caps its version."""
        return super().wait(self._until_silent(gen), _POLL_S)

    def _until_silent(self, steps: PQGen[Any]) -> PQGen[Any]:
        """Counts empty polls, not time, so that a stall of this process is not blamed on the server."""
        # Only a ping runs outside a transaction. Any other statement may have to wait its turn.
        most_s = self.settings.database_timeout_s + (0 if self.autocommit else self.settings.database_wait_s)
        silent_s = 0.0
        try:
            wanted = next(steps)
            while silent_s < most_s:
                ready = yield wanted
                wanted, silent_s = steps.send(ready), 0 if ready else silent_s + _POLL_S
        except StopIteration as done:
            return done.value
        self.close()
        raise psycopg.OperationalError(_SILENT)


class Connector:
    """While the server is silent, one thread at a time waits for it, and the others are refused at once."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._silent, self._trying = settings, False, threading.Lock()

    def connect(self, _dialect: object, _record: object, given: list[Any], named: dict[str, Any]) -> _Connection:
        alone = self._silent
        if alone and not self._trying.acquire(blocking=False):
            raise psycopg.OperationalError(_SILENT)
        silent = False
        try:
            return self._answering(given, named)
        except psycopg.OperationalError as error:
            cause = _cause(error)
            silent = _SILENT in cause
            raise psycopg.OperationalError(cause) from error
        finally:
            self._silent = silent
            if alone:
                self._trying.release()

    def _answering(self, given: list[Any], named: dict[str, Any]) -> _Connection:
        connection = _Connection.connect(*given, **named)
        connection.settings = self._settings
        try:
            connection.ping()
        except psycopg.Error:
            connection.close()
            raise
        return connection


def _cause(error: psycopg.OperationalError) -> str:
    """One line. Where several hosts were tried, it gives the failure of each."""
    failures = [line.removeprefix("- ") for line in str(error).splitlines() if line.startswith("- host: ")]
    return ("; ".join(failures) or str(error)).replace("connection timeout expired", _SILENT)
