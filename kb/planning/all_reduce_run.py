"""One run of all_reduce_perf, as read."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Bypass = Literal["sockets", "nvlink", "infiniband"]


@dataclass
class Bandwidth:
    size_bytes: int
    bus_gbytes_per_s: float
    variation_percent: float | None = None  # of the iterations' times, where the run printed i_cv%


@dataclass
class AllReduceLog:
    """What NCCL and the test said beside the table."""

    bypass: Bypass | None = None  # what carried traffic between hosts in place of RoCE
    nodes: int | None = None  # as NCCL counted them
    failure: str | None = None
    warning: str | None = None
    under_own_minimum: bool = False


@dataclass
class AllReduceRun:
    """What all_reduce_perf printed. A size's bandwidth is that of the slower of its two runs."""

    sizes: list[Bandwidth]
    nodes: int | None
    ranks_per_node: int | None
    groups_per_node: int  # of ranks that ran side by side; the bandwidth is that of one
    wrong_values: bool
    finished: bool
    unread_rows: int
    log: AllReduceLog = field(default_factory=AllReduceLog)


class Fall(NamedTuple):
    peak: Bandwidth
    low: Bandwidth

    @property
    def percent_kept(self) -> float:
        return 100 * self.low.bus_gbytes_per_s / self.peak.bus_gbytes_per_s


def deepest_fall(sizes: list[Bandwidth], large_bytes: float) -> Fall | None:
    """The worst of the large messages and the last one, against the best before it. Smaller ones dip in sound runs."""
    falls = []
    for sweep in _sweeps(sizes):
        peak = sweep[0]
        for size in sweep:
            if size.bus_gbytes_per_s >= peak.bus_gbytes_per_s:
                peak = size
            elif size.size_bytes >= large_bytes or size is sweep[-1]:
                falls.append(Fall(peak, size))
    return min(falls, key=lambda fall: fall.percent_kept, default=None)


def _sweeps(sizes: list[Bandwidth]) -> list[list[Bandwidth]]:
    """A run of several data types or operations goes through the sizes once for each."""
    sweeps: list[list[Bandwidth]] = []
    for size in sizes:
        if not sweeps or size.size_bytes < sweeps[-1][-1].size_bytes:
            sweeps.append([])
        sweeps[-1].append(size)
    return sweeps
