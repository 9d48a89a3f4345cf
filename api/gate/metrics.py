"""Prometheus metrics."""

import os
from collections.abc import Mapping
from pathlib import Path

from prometheus_client import CollectorRegistry, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead

WORKERS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"  # where several workers keep their counts
_BUCKETS_S = (0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self._seconds = Histogram(
            "fabrickb_request_seconds",
            "Time to answer a request",
            ("method", "route", "status"),
            registry=self._registry,
            buckets=_BUCKETS_S,
        )
        self._up = Gauge(
            "fabrickb_up",
            "Whether a part of the service works",
            ("part",),
            registry=self._registry,
            multiprocess_mode="livemostrecent",
        )
        self._series: dict[tuple[str, str, int], Histogram] = {}

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        labels = (method, route, status)
        if labels not in self._series:
            self._series[labels] = self._seconds.labels(*labels)
        self._series[labels].observe(seconds)

    def text(self, up: Mapping[str, bool]) -> bytes:
        for part, works in up.items():
            self._up.labels(part).set(works)
        if WORKERS_FOLDER not in os.environ:
            return generate_latest(self._registry)
        of_all = CollectorRegistry()
        MultiProcessCollector(of_all)  # type: ignore[no-untyped-call]
        return generate_latest(of_all)


def forget_worker(pid: int) -> None:
    """Drops a dead worker's gauges. Its counts stay in the sums, which must never fall."""
    mark_process_dead(pid)  # type: ignore[no-untyped-call]
    for file in Path(os.environ[WORKERS_FOLDER]).glob(f"*_{pid}.db"):
        if not file.stat().st_size:  # it died as it made the file, which would fail every reading
            file.unlink()
