"""All tuning of the garbage collector and the allocator. docs/deployment.md gives the measurement behind each."""

import ctypes
import gc
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_M_ARENA_MAX = -8  # from glibc's malloc.h
_NEVER = 2**31 - 1
_SOME_GROWTH, _MUCH_GROWTH, _TOO_MUCH_GROWTH = 1.05, 1.2, 3  # of the objects in memory, since the last full collection
_LONGEST_WAIT_S = 60


def collect_less_often() -> None:
    """Loading the graph and reviewing a large file make many objects and little garbage."""
    gc.set_threshold(50_000, 20, 100)


def exempt_loaded_objects() -> None:
    """Keeps the collector from searching what is loaded by now, since that lives as long as the process."""
    gc.freeze()


@contextmanager
def importing() -> Iterator[None]:
    """For large libraries, which make many objects that last and no garbage. The collector never searches them."""
    gc.disable()
    try:
        yield
    finally:
        exempt_loaded_objects()
        gc.enable()


@contextmanager
def short_pauses() -> Iterator[None]:
    """Lets a check through while another thread works. Full collections are left to `FullCollections`."""
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    gc.set_threshold(4_000, 2, _NEVER)
    sys.setswitchinterval(0.0005)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)


class FullCollections:
    """Frees old cycles, such as a replaced snapshot. That stops every thread, so it waits for a quiet moment."""

    def __init__(self) -> None:
        self._start_anew()

    def _start_anew(self) -> None:
        self._blocks, self._has_old_snapshots = max(sys.getallocatedblocks(), 1), False
        self._grown_since: float | None = None

    def tend(self, *, quiet: bool, facts_changed: bool) -> None:
        """Call it often. A service that is never quiet collects only to keep its memory from growing."""
        growth, now = sys.getallocatedblocks() / self._blocks, time.monotonic()
        self._has_old_snapshots |= facts_changed
        self._grown_since = (self._grown_since or now) if growth > _MUCH_GROWTH else None
        is_worth_it = self._has_old_snapshots or growth > _SOME_GROWTH
        is_overdue = now - (self._grown_since or now) > _LONGEST_WAIT_S
        if (quiet and is_worth_it) or is_overdue or (facts_changed and growth > _TOO_MUCH_GROWTH):
            gc.collect()
            self._start_anew()


def use_one_heap() -> None:
    """glibc gives threads heaps of their own, and each would grow to the most that a request has needed."""
    if "MALLOC_ARENA_MAX" not in os.environ:
        _call_glibc("mallopt", _M_ARENA_MAX, 1)


def return_freed_memory() -> None:
    """glibc would keep the memory that a batch of embeddings worked in."""
    _call_glibc("malloc_trim", 0)


def _call_glibc(function: str, *arguments: int) -> None:
    with suppress(AttributeError, OSError, TypeError):  # other C libraries lack these functions
        getattr(ctypes.CDLL(None), function)(*arguments)
