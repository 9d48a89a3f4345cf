"""Several worker processes on one port, and the parent that replaces any that dies or hangs.

They share a folder. Each second, a worker's event loop touches a file there that names its phase. A worker that crashes
or hangs leaves its threads' stacks there.
"""

import faulthandler
import logging
import os
import re
import signal
import socket
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors.multiprocess import Multiprocess, Process

from fabrickb.api.app import create_app
from fabrickb.api.gate.logs import set_up_logs, write_line
from fabrickb.api.gate.metrics import forget_worker
from fabrickb.kb.base import memory
from fabrickb.kb.base.errors import FabricKBError, Unavailable
from fabrickb.kb.base.processes import end_with_parent
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.settings import Settings, load_settings

_STARTING, _LOADING, _SERVING = "starting", "loading the models", "serving"
_STALL_S = 5  # of silence, after which a serving worker's stall is logged
_LOADING_FACTOR = 5  # a worker that starts or loads the models gets this many times the timeout
_LONGEST_ROUND_S = 2  # after a longer one, the parent itself was held up, and its workers are not to blame
_EXIT_S = 5  # for a worker to exit, once it has waited for open requests
_FRAME = re.compile(r'File "(.+)", line (\d+) in (.+)')  # File "/app/kb/snapshot.py", line 30 in __init__
_log = logging.getLogger(__name__)


class Worker:
    """What runs in a worker process. Each gets its own copy."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._parent = folder, os.getpid()

    def app(self) -> FastAPI:
        end_with_parent(self._parent)
        stacks = os.open(self._folder / f"{os.getpid()}.stacks", os.O_WRONLY | os.O_CREAT)
        faulthandler.enable(stacks)
        faulthandler.register(signal.SIGUSR2, stacks)
        memory.collect_less_often()
        memory.use_one_heap()
        settings = load_settings()
        set_up_logs(settings.log_level)
        try:
            self._knowledge = KnowledgeBase(settings)
            return create_app(self._knowledge)
        except FabricKBError as error:
            _log.error("Worker %d cannot start. %s", os.getpid(), error)
            sys.exit(STARTUP_FAILURE)

    async def beat(self) -> None:
        """The file's name holds the phase and its time is the beat, so that neither needs room on a full disk."""
        phase = _LOADING if self._knowledge.search.loading else _SERVING
        with suppress(OSError):
            (self._folder / f"{os.getpid()}.{phase}").touch()


@dataclass
class _Pulse:
    """What the parent knows of one worker."""

    phase: str = _STARTING
    last_beat: int = 0
    silent_s: float = 0
    stalled: bool = False  # whether this silence has been logged
    hung: bool = False


class Supervisor(Multiprocess):
    """uvicorn's supervisor handles signals. Its own check of a worker blocks, and misses an event loop that hangs."""

    def __init__(self, config: uvicorn.Config, listener: socket.socket, folder: Path, settings: Settings) -> None:
        super().__init__(config, [listener])
        self._folder, self._settings = folder, settings
        self._pulses: dict[Process, _Pulse] = {}
        self._last_round = time.monotonic()
        self._has_served = self._cannot_start = False

    def run(self) -> None:
        super().run()
        if self._cannot_start:
            raise Unavailable("A worker could not start. The log above gives the cause.")

    def keep_subprocess_alive(self) -> None:
        """One round, of which there are two a second."""
        now = time.monotonic()
        elapsed_s, self._last_round = min(now - self._last_round, _LONGEST_ROUND_S), now
        self._pulses = {process: self._pulses.get(process, _Pulse()) for process in self.processes}
        for process, pulse in self._pulses.items():
            if self.should_exit.is_set() or self.signal_queue:  # Ctrl-C ends the workers too, and that is no fault
                return
            if process.exitcode is not None:
                self._replace(process, pulse)
            elif pulse.hung:
                process.kill()
            else:
                self._listen_to(process, pulse, elapsed_s)

    def join_all(self) -> None:
        for listener in self.sockets:  # or new connections would wait in its queue, and not be refused
            listener.close()
        deadline = time.monotonic() + self._settings.shutdown_timeout_s + _EXIT_S
        for process in self.processes:
            process.process.join(max(0, deadline - time.monotonic()))
            if process.exitcode is None:
                _report(logging.ERROR, process, "did not stop in time (FABRICKB_SHUTDOWN_TIMEOUT_S), and is killed")
                process.kill()
                process.join()

    def _listen_to(self, process: Process, pulse: _Pulse, elapsed_s: float) -> None:
        last_beat, phase = self._last_beat(process)
        if last_beat != pulse.last_beat:
            if pulse.stalled:
                _report(logging.WARNING, process, f"answers again after {pulse.silent_s:.0f} s", event="recovered")
            self._pulses[process], self._has_served = _Pulse(phase, last_beat), True
            return
        pulse.silent_s += elapsed_s
        timeout_s = self._settings.worker_timeout_s
        stall_s = min(_STALL_S, timeout_s)
        if pulse.phase != _SERVING:  # importing PyTorch holds the interpreter for seconds
            stall_s, timeout_s = timeout_s, timeout_s * _LOADING_FACTOR
        if pulse.silent_s >= stall_s and not pulse.stalled:
            pulse.stalled = True
            message = f"has not answered for {pulse.silent_s:.0f} s while {pulse.phase}"
            _report(logging.WARNING, process, message, event="stalled")
        if pulse.silent_s >= timeout_s and process.pid:
            pulse.hung = True
            os.kill(process.pid, signal.SIGUSR2)  # it writes its stacks, and is killed in the next round

    def _last_beat(self, process: Process) -> tuple[int, str]:
        for phase in (_SERVING, _LOADING):
            with suppress(OSError):
                return (self._folder / f"{process.pid}.{phase}").stat().st_mtime_ns, phase
        return 0, _STARTING

    def _replace(self, process: Process, pulse: _Pulse) -> None:
        """A worker that fails at the first start would fail every time. A later one may only lack the database."""
        assert process.pid
        self._cannot_start = process.exitcode == STARTUP_FAILURE and not self._has_served
        cause, trace = _cause_of_death(process.exitcode or 0, pulse), self._stacks(process)
        _report(logging.ERROR, process, f"ended while {pulse.phase}: {cause}", event="died", cause=cause, trace=trace)
        process.kill()  # closes the pipes to it
        forget_worker(process.pid)
        for file in self._folder.glob(f"{process.pid}.*"):
            file.unlink(missing_ok=True)
        if self._cannot_start:
            self.should_exit.set()
            return
        successor = Process(self.config, self.sockets)
        successor.start()
        self.processes[self.processes.index(process)] = successor
        _report(logging.WARNING, successor, f"replaces worker {process.pid}", event="started")

    def _stacks(self, process: Process) -> list[str]:
        """Where each thread was, innermost call first, if the worker could still tell."""
        try:
            text = (self._folder / f"{process.pid}.stacks").read_text(errors="replace")
        except OSError:
            return []
        return [_FRAME.sub(r"\1:\2 \3", line.strip()) for line in text.splitlines() if line]


def _cause_of_death(exit_code: int, pulse: _Pulse) -> str:
    if pulse.hung:
        return f"it hung for {pulse.silent_s:.0f} s (FABRICKB_WORKER_TIMEOUT_S)"
    if exit_code >= 0:
        cause = f"it exited with status {exit_code}"
    elif exit_code == -signal.SIGKILL:
        cause = "it got SIGKILL, from a person or because the system ran out of memory"
    else:
        cause = f"it got signal {-exit_code} ({signal.strsignal(-exit_code)})"
    return f"{cause}, after a stall of {pulse.silent_s:.0f} s" if pulse.stalled else cause


def _report(level: int, process: Process, what: str, **fields: object) -> None:
    if _log.isEnabledFor(level):
        line = {"logger": _log.name, "message": f"Worker {process.pid} {what}.", "worker": process.pid}
        write_line(logging.getLevelName(level).lower(), line | fields)
