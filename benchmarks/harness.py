"""Measures, timers and a service on loopback."""

import compileall
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx

from fabrickb import api, ingest, kb, ontology

FABRICKB = str(Path(sys.executable).with_name("fabrickb"))


class Measure(NamedTuple):
    name: str
    value: float
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    def __str__(self) -> str:
        target = f">= {self.at_least:g}" if self.at_least else f"<= {self.at_most:g}" if self.at_most else ""
        met = (self.at_least or 0) <= self.value <= (self.at_most or self.value)
        return f"{self.name:<58}{self.value:>8.2f}  {target:<8}{'' if met else 'MISSED':<7}{self.detail}"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compile_package() -> None:
    """As installing does for the libraries. Where Python writes no bytecode, each start would compile our code."""
    for package in (api, ingest, kb, ontology):
        compileall.compile_dir(package.__path__[0], quiet=1)


@contextmanager
def serving(
    command: list[str], wait_for: str, *, until_idle: bool = True, **settings: str
) -> Iterator[tuple[int, int]]:
    """Runs `command --port N` with an empty data folder until a path answers. Yields the port and the process id.

    A service that is ready may still be embedding its catalog. With `until_idle`, that is awaited too.
    """
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "FABRICKB_HOME": home, **settings}
        process = subprocess.Popen([*command, "--port", str(port)], env=environment, stderr=subprocess.DEVNULL)
        try:
            wait(port, wait_for, process, until_idle)
            yield port, process.pid
        finally:
            process.terminate()
            process.wait()


def wait(port: int, path: str, process: subprocess.Popen[bytes] | None = None, until_idle: bool = True) -> None:
    deadline = time.monotonic() + 300
    with httpx.Client(trust_env=False) as client:  # a new one for each try would load all certificates again
        while time.monotonic() < deadline and (process is None or process.poll() is None):
            with suppress(httpx.TransportError):
                reply = client.get(f"http://127.0.0.1:{port}{path}")
                if reply.is_success and not (until_idle and "still being embedded" in reply.text):
                    return
            time.sleep(0.1)
    raise RuntimeError(f"{path} did not answer")
