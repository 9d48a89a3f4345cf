"""Runs users' SPARQL in worker processes, which are killed when a query passes its limits."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from fabrickb.kb.base.errors import BadInput, FabricKBError, OverLimit, TooLarge, Unavailable
from fabrickb.kb.graph.derivation import Fact
from fabrickb.kb.settings import Settings

_START_S = 120
_Reply = tuple[str, bytes] | FabricKBError
# A worker ends with the thread that started it, and the threads of requests come and go.
_STARTER = ThreadPoolExecutor(1, "sparql")


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-m", "fabrickb.kb.graph.sparql_worker", str(os.getpid())]
        self._process = _STARTER.submit(
            lambda: subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        ).result()
        self.timed_out = False

    def ask(self, message: object, seconds: float) -> _Reply | None:
        """The reply, or None if the worker ran out of time or died."""
        assert self._process.stdin
        assert self._process.stdout
        deadline = threading.Timer(seconds, self._time_out)
        deadline.start()
        try:
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()
            reply: _Reply = pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            return None
        finally:
            deadline.cancel()
        return reply

    @property
    def alive(self) -> bool:
        return not self.timed_out and self._process.poll() is None

    @property
    def overflowed(self) -> bool:
        """Whether it died because its stack was full."""
        return self._process.returncode == -signal.SIGSEGV

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError, ValueError):
            self._process.communicate()

    def _time_out(self) -> None:
        self.timed_out = True
        self._process.kill()


class Sparql:
    def __init__(self, turtle: list[bytes], facts: Callable[[], list[Fact]], settings: Settings) -> None:
        self._turtle, self._facts, self._settings = turtle, facts, settings
        self._idle: queue.LifoQueue[_Worker | None] = queue.LifoQueue()  # None is a worker that has not been started
        for _ in range(settings.sparql_workers):
            self._idle.put(None)

    def query(self, text: str, accepted: list[str]) -> tuple[str, bytes]:
        """The result's media type and body. `accepted` holds media types, the preferred first."""
        settings = self._settings
        if len(text) > settings.sparql_max_query_chars:
            limit = settings.sparql_max_query_chars
            raise TooLarge(f"The query is longer than {limit} characters (FABRICKB_SPARQL_MAX_QUERY_CHARS).")
        if any("\ud800" <= letter <= "\udfff" for letter in text):
            raise BadInput("The query must be UTF-8.")
        try:
            worker = self._idle.get(timeout=settings.sparql_timeout_s)
        except queue.Empty:
            raise Unavailable("Every SPARQL worker is busy. Try again shortly.") from None
        try:
            worker = worker if worker and worker.alive else self._start(worker)
            reply = worker.ask((text, accepted), settings.sparql_timeout_s)
            if reply is None:
                worker.stop()
                raise self._why_stopped(worker)
        finally:
            self._idle.put(worker)
        if isinstance(reply, FabricKBError):
            raise reply
        return reply

    def close(self) -> None:
        """Stops the workers, each once its query has ended."""
        for _ in range(self._settings.sparql_workers):
            if worker := self._idle.get():
                worker.stop()
        for _ in range(self._settings.sparql_workers):
            self._idle.put(None)

    def _why_stopped(self, worker: _Worker) -> OverLimit:
        if worker.overflowed:
            return OverLimit("The query is nested too deeply. Write it with fewer levels.")
        if worker.timed_out:
            limit = f"{self._settings.sparql_timeout_s:g} s (FABRICKB_SPARQL_TIMEOUT_S)"
        else:
            limit = f"{self._settings.sparql_max_memory_mb} MB (FABRICKB_SPARQL_MAX_MEMORY_MB)"
        return OverLimit(f"The query was stopped at its limit of {limit}. Narrow it, or add a LIMIT.")

    def _start(self, dead: _Worker | None) -> _Worker:
        if dead:
            dead.stop()
        setup = (self._turtle, self._facts(), self._settings.sparql_max_rows, self._settings.sparql_max_memory_mb)
        worker = _Worker()
        if worker.ask(setup, _START_S) is None:
            worker.stop()
            raise Unavailable("The SPARQL worker could not start. Check the machine's free memory.")
        return worker
