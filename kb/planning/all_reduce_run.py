"""One run of all_reduce_perf, as read."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

Bypass = Literal["sockets", "nvlink", "infiniband", "mixed", "other-network"]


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
    ranks: int | None = None
    largest_error: float = 0  # in the error column of old versions
    differing_bits: bool = False  # whether a #bitdiff column counts any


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


def collapse(sizes: list[Bandwidth], from_bytes: float, once_percent: float, twice_percent: float) -> Fall | None:
    """A dip that is too deep, or that lasts for two sizes, to be NCCL's change from one algorithm to the next."""
    collapses = []
    for sweep in _sweeps(sizes):
        peak, was_low = sweep[0], False
        for size in sweep:
            peak = max(peak, size, key=_speed)
            if size.size_bytes < from_bytes or not peak.bus_gbytes_per_s:
                continue
            fall = Fall(peak, size)
            if fall.percent_kept < (twice_percent if was_low else once_percent):
                collapses.append(fall)
            was_low = fall.percent_kept < twice_percent
    return min(collapses, key=lambda fall: fall.percent_kept, default=None)


def lone_peak(sizes: list[Bandwidth], large_bytes: float, target_percent: float, kept_percent: float) -> Fall | None:
    """A large message, or the one before the best, that is far slower than latency can explain.

    Where the best size meets the target, latency takes at most the rest of its time, and no longer at a smaller size.
    """
    sweep = max(_sweeps(sizes), key=lambda sweep: max(map(_speed, sweep)))
    best, share = max(sweep, key=_speed), target_percent / 100
    for size, following in pairwise(sweep):
        if 0 < size.size_bytes < best.size_bytes and (size.size_bytes >= large_bytes or following is best):
            explained = 1 / (share + (1 - share) * best.size_bytes / size.size_bytes)
            if 100 * size.bus_gbytes_per_s < kept_percent * explained * best.bus_gbytes_per_s:
                return Fall(best, size)
    return None


def _speed(size: Bandwidth) -> float:
    return size.bus_gbytes_per_s


def _sweeps(sizes: list[Bandwidth]) -> list[list[Bandwidth]]:
    """A run of several data types or operations goes through the sizes once for each."""
    sweeps: list[list[Bandwidth]] = []
    for size in sizes:
        if not sweeps or size.size_bytes < sweeps[-1][-1].size_bytes:
            sweeps.append([])
        sweeps[-1].append(size)
    return sweeps
