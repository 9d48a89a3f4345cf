"""The time from a process's start until `/readyz` answers 200, with the models already downloaded."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from benchmarks.harness import FABRICKB, Measure, wait
from fabrickb.kb.settings import Settings

_ROUNDS = 3
_BARE = (
    "import sys; from sentence_transformers import SentenceTransformer; "
    "SentenceTransformer(sys.argv[1], device='cpu', local_files_only=True); print(flush=True); sys.stdin.read()"
)


class Start(NamedTuple):
    seconds: float
    cpu_seconds: float


def _cpu_seconds(process: subprocess.Popen[bytes]) -> float:
    return sum(psutil.Process(process.pid).cpu_times()[:2])


def bare_model() -> Start:
    """A process that only imports sentence-transformers and loads the embedding model. Its exit does not count."""
    command, began = [sys.executable, "-c", _BARE, Settings().embedding_model], time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout.readline(), "the model did not load"
        start = Start(time.perf_counter() - began, _cpu_seconds(process))
        process.kill()
    return start


def services(homes: list[Path]) -> Start:
    """Starts a service on each data folder at once, and waits until the last is ready."""
    with ExitStack() as probes:
        ports = [probes.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in homes]
    began, processes = time.perf_counter(), []
    with ExitStack() as running:
        for home, port in zip(homes, ports, strict=True):
            command = [FABRICKB, "serve", "--port", str(port)]
            process = running.enter_context(subprocess.Popen(command, env=_at(home), stderr=subprocess.DEVNULL))
            running.callback(process.kill)
            processes.append(process)
        for port, process in zip(ports, processes, strict=True):
            wait(port, "/readyz", process, until_idle=False)
        return Start(time.perf_counter() - began, sum(map(_cpu_seconds, processes)))


def _at(home: Path) -> dict[str, str]:
    return {**os.environ, "FABRICKB_HOME": str(home), "FABRICKB_DATABASE_URL": ""}


def with_parts(folder: Path, count: int) -> Path:
    rows = "".join(f"EX-{n}-SR4,Example,transceiver,QSFP56,HDR,{n % 500 + 1}\n" for n in range(count))
    file, home = folder / "parts.csv", folder / "parts"
    file.write_text(f"part,maker,kind,form_factor,rates,reach_m\n{rows}")
    subprocess.run([FABRICKB, "import", file], env=_at(home), check=True, capture_output=True)
    return home


def _ratio(name: str, starts: list[Start], others: list[Start], at_most: float | None) -> Measure:
    start, other = (Start(*map(median, zip(*rounds, strict=True))) for rounds in (starts, others))
    by_cpu = start.cpu_seconds / other.cpu_seconds
    detail = f"{start.seconds:.1f} s against {other.seconds:.1f} s; {by_cpu:.2f} by CPU time"
    return Measure(name, start.seconds / other.seconds, None, at_most, detail)


def run() -> Iterator[Measure]:
    with tempfile.TemporaryDirectory() as name:
        folder, bare, empty, large = Path(name), [], [], []
        parts = with_parts(folder, 10_000)
        for number in range(_ROUNDS):
            bare.append(bare_model())
            empty.append(services([folder / f"empty-{number}"]))
            large.append(services([parts]))
        yield _ratio("ready from an empty folder / loading one bare model", empty, bare, 1.5)
        yield _ratio("ready with 10,000 parts / loading one bare model", large, bare, 1.5)
        five = services([folder / f"one-of-five-{number}" for number in range(5)])
        yield _ratio("five services ready together / one", [five], empty, 5)
