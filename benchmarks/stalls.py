"""How long a check waits while the same process imports, reviews or ingests.

A check is due every 10 ms, and its time counts from when it was due. A pause thus counts once for each check that it
holds up, and not only for the one that was under way.
"""

import csv
import io
import json
import math
import socket
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle

import httpx
from openpyxl import Workbook

from benchmarks.harness import FABRICKB, Measure, serving
from benchmarks.ingest import documents
from benchmarks.quotes import price_list
from benchmarks.reviews import schedule
from benchmarks.workloads import Request, port_checks
from fabrickb.kb.snapshot import Snapshot

_EVERY_S, _IDLE_S = 0.01, 10
_HEAD = b"POST /v1/check HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
Upload = tuple[str, str, bytes]  # the route, the file's name, and the file


def _parts(prefix: str, rows: int) -> Upload:
    lines = "".join(f"{prefix}-{n}-SR4,Example,transceiver,QSFP56,HDR,{n % 500 + 1}\n" for n in range(rows))
    return "/v1/imports", f"{prefix}.csv", f"part,maker,kind,form_factor,rates,reach_m\n{lines}".encode()


def _as_xlsx(table: bytes) -> bytes:
    workbook, file = Workbook(write_only=True), io.BytesIO()
    sheet = workbook.create_sheet()
    for row in csv.reader(io.StringIO(table.decode())):
        sheet.append(row)
    workbook.save(file)
    return file.getvalue()


def heavy_work(snapshot: Snapshot) -> dict[str, list[Upload]]:
    texts = documents(snapshot, 3, 200)
    return {
        "three-row imports": [_parts(f"EA{n}", 3) for n in range(10)],
        "a review of 50,000 links": [("/v1/reviews", "links.csv", schedule(50_000))],
        "a review of 20,000 links in XLSX": [("/v1/reviews", "links.xlsx", _as_xlsx(schedule(20_000)))],
        "a review of a 500-line quote": [("/v1/reviews", "quote.csv", price_list(snapshot.catalog, 500, 1))],
        "ingests of 600 passages": [("/v1/documents", f"{n}.md", text) for n, text in enumerate(texts)],
        "a 10,000-row import": [_parts("EB", 10_000)],
        "three-row imports after it": [_parts(f"EC{n}", 3) for n in range(10)],
    }


def _upload(port: int, uploads: list[Upload]) -> None:
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=600) as client:
        for route, name, data in uploads:
            client.post(route, files={"file": (name, data)}).raise_for_status()
    time.sleep(0.5)  # what the service does after its reply counts too


def waits(port: int, checks: Iterator[Request], finished: Callable[[], bool]) -> list[float]:
    found, due, end = [], time.perf_counter(), math.inf
    with socket.create_connection(("127.0.0.1", port)) as client, client.makefile("rb") as replies:
        while due < end:
            body = json.dumps(next(checks)).encode()
            time.sleep(max(0, due - time.perf_counter()))
            client.sendall(_HEAD % len(body) + body)
            head = b"".join(iter(replies.readline, b"\r\n"))
            assert head.startswith(b"HTTP/1.1 200"), head
            replies.read(int(head.split(b"content-length: ")[1].split(b"\r\n")[0]))
            found.append(time.perf_counter() - due)
            due += _EVERY_S
            if finished():
                end = min(end, time.perf_counter())
    return found


def _p99(found: list[float]) -> float:
    return statistics.quantiles(found, n=100)[98]


def run() -> Iterator[Measure]:
    snapshot = Snapshot()
    checks, work = cycle(port_checks(snapshot, 40_000)), heavy_work(snapshot)
    with ProcessPoolExecutor(1) as uploader, serving([FABRICKB, "serve"], "/readyz") as (port, _):
        waits(port, checks, uploader.submit(time.sleep, _IDLE_S).done)  # cold caches would flatter the ratios
        idle = _p99(waits(port, checks, uploader.submit(time.sleep, _IDLE_S).done))
        for name, uploads in work.items():
            upload = uploader.submit(_upload, port, uploads)
            found = waits(port, checks, upload.done)
            upload.result()
            detail = f"{_p99(found) * 1000:.0f} against {idle * 1000:.1f} ms; longest {max(found) * 1000:.0f} ms"
            yield Measure(f"P99 of a check during {name} / idle", _p99(found) / idle, None, 10, detail)
