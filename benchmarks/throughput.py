"""Distinct checks over HTTP, against the echo route. Rounds alternate, so that both meet the same machine.

Both run on uvicorn with the same parser, h11.
"""

import json
import selectors
import socket
import sys
from collections.abc import Iterator

from benchmarks.harness import FABRICKB, Measure, seconds, serving
from benchmarks.workloads import Request, link_checks, port_checks
from fabrickb.kb.snapshot import Snapshot

_CLIENTS, _ROUNDS = 8, 10


def send(port: int, requests: list[Request]) -> None:
    """A client on bare sockets, since an HTTP library would itself be the bottleneck."""
    bodies = [json.dumps(request).encode() for request in requests]
    head = b"POST /v1/check HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
    with selectors.DefaultSelector() as waiting:
        for _ in range(_CLIENTS):
            client, body = socket.create_connection(("127.0.0.1", port)), bodies.pop()
            client.sendall(head % len(body) + body)
            waiting.register(client, selectors.EVENT_READ, bytearray())
        while waiting.get_map():
            for (client, _, _, reply), _ in waiting.select():
                reply += client.recv(1 << 16)
                headers, gap, rest = reply.partition(b"\r\n\r\n")
                if not gap or len(rest) < int(headers.split(b"content-length: ")[1].split(b"\r\n")[0]):
                    continue
                assert reply.startswith(b"HTTP/1.1 200"), reply
                reply.clear()
                if bodies:
                    body = bodies.pop()
                    client.sendall(head % len(body) + body)
                else:
                    waiting.unregister(client)
                    client.close()


def run() -> Iterator[Measure]:
    snapshot = Snapshot()
    workloads = {"port": port_checks(snapshot, 40_000), "link": link_checks(snapshot, 20_000)}
    echo = [sys.executable, "-m", "uvicorn", "benchmarks.echo:app", "--no-access-log", "--http", "h11"]
    with serving(echo, "/openapi.json") as (echo_port, _), serving([FABRICKB, "serve"], "/readyz") as (port, _):
        for name, requests in workloads.items():
            spent = {echo_port: 0.0, port: 0.0}
            for index in range(_ROUNDS):
                for target in spent:
                    spent[target] += seconds(lambda: send(target, requests[index::_ROUNDS]))  # noqa: B023
            rates = f"{len(requests) / spent[port]:.0f} against {len(requests) / spent[echo_port]:.0f} a second"
            yield Measure(f"distinct {name} checks / echo route", spent[echo_port] / spent[port], 0.6, detail=rates)
