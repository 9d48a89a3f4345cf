"""Thirty minutes of mixed requests from 64 clients. A client that is shed waits as long as it is told to."""

import asyncio
import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import httpx
import psutil

from benchmarks.harness import FABRICKB, Measure, serving
from benchmarks.questions import CASES
from benchmarks.workloads import link_checks, port_checks
from fabrickb.kb.snapshot import Snapshot

_CLIENTS, _SECONDS = 64, 1800
_QUOTE = (Path(__file__).parent.parent / "examples" / "quote.csv").read_bytes()


async def load(port: int, process: psutil.Process) -> tuple[Counter[str], list[int]]:
    snapshot, chance, outcomes, memory = Snapshot(), random.Random(9), Counter[str](), []
    checks, end = port_checks(snapshot, 30_000) + link_checks(snapshot, 10_000), time.monotonic() + _SECONDS

    def file(name: str, text: str) -> dict[str, object]:
        return {"files": {"file": (name, text.format(chance.randrange(10**6)).encode())}, "data": {"replace": "true"}}

    mix = [  # a weight, and what to send
        (600, "POST /v1/check", lambda: {"json": chance.choice(checks)}),
        (80, "GET /check", lambda: {"params": chance.choice(checks)}),
        (60, "GET /v1/parts", lambda: {"params": {"offset": chance.randrange(400), "limit": 20}}),
        (40, "POST /v1/identify", lambda: {"json": {"text": f"{chance.randrange(1, 99)}m 400G OSFP NDR AOC"}}),
        (
            40,
            "GET /v1/connect",
            lambda: {"params": {"host": "QM9700", "far_host": "CX7", "length_m": chance.randrange(1, 99)}},
        ),
        (30, "POST /v1/ask", lambda: {"json": {"question": chance.choice(CASES)["question"]}}),
        (15, "GET /v1/search", lambda: {"params": {"q": chance.choice(CASES)["question"]}}),
        (20, "GET /sparql", lambda: {"params": {"query": "SELECT ?part { ?part a fkb:Part } LIMIT 20"}}),
        (20, "POST /v1/reviews", lambda: {"files": {"file": ("quote.csv", _QUOTE)}}),
        (5, "POST /v1/plans/fabric", lambda: {"json": {"gpus": chance.randrange(8, 9000)}}),
        (5, "POST /v1/documents", lambda: file(f"{chance.randrange(20)}.txt", "Hall {} has InfiniBand at 1 µs.")),
        (0.2, "POST /v1/imports", lambda: file("items.csv", "alias,part\nitem-{},MMA4Z00-NS\n")),
    ]

    async def client() -> None:
        async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120) as web:
            while time.monotonic() < end:
                ((_, route, request),) = chance.choices(mix, [weight for weight, _, _ in mix])
                try:
                    reply = await web.request(*route.split(), **request())
                except httpx.TransportError as error:
                    outcomes[f"{route} {type(error).__name__}"] += 1
                    continue
                shed = reply.status_code == 429 and int(reply.headers["retry-after"])
                outcomes["shed" if shed else "ok" if reply.is_success else f"{route} {reply.status_code}"] += 1
                await asyncio.sleep(shed)

    async def watch() -> None:
        while time.monotonic() < end:
            memory.append(process.memory_info().rss)
            await asyncio.sleep(1)

    await asyncio.gather(watch(), *(client() for _ in range(_CLIENTS)))
    return outcomes, memory


def run() -> Iterator[Measure]:
    with serving([FABRICKB, "serve"], "/readyz") as (port, process):
        outcomes, memory = asyncio.run(load(port, psutil.Process(process)))
    share = (outcomes["ok"] + outcomes["shed"]) / outcomes.total()
    yield Measure("share answered, or shed with Retry-After", share, 1, None, str(dict(outcomes)))
    sixth = len(memory) // 6
    medians = [statistics.median(memory[part * sixth :][:sixth]) / 1e6 for part in range(6)]
    detail = f"{', '.join(f'{median:.0f}' for median in medians)} MB, by five minutes"
    yield Measure("memory in minutes 26-30 / in minutes 6-10", medians[5] / medians[1], None, 1.05, detail)
