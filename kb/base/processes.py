"""What a process may use of the machine, and how long a child process lives."""

import ctypes
import math
import os
import signal
import sys
import threading
import time
from pathlib import Path

_PR_SET_PDEATHSIG = 1  # from Linux's prctl.h
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")  # "150000 100000" for a core and a half, or "max 100000"
_MOST_THREADS = 4  # of one process; the models' matrices are too small to share out further


def usable_cores() -> int:
    """The cores that this process may run on, or its container's quota if that is less."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    try:
        quota, period = map(int, _CPU_QUOTA.read_text().split())
    except (OSError, ValueError):
        return cores
    return min(cores, math.ceil(quota / period))


def share_cores(workers: int) -> None:
    """Bounds the threads of PyTorch, BLAS and the tokenizers, here and in child processes, unless the user has.

    They read these variables when they are imported.
    """
    if os.environ.get("OMP_NUM_THREADS"):
        return
    threads = str(max(1, min(usable_cores() // workers, _MOST_THREADS)))
    os.environ["OMP_NUM_THREADS"] = threads
    os.environ.setdefault("RAYON_NUM_THREADS", threads)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # a thread that spins takes the core from the one it awaits


def end_with_parent(parent: int) -> None:
    """Has this process end when its parent does, however that ends.

    On Linux the kernel does it, and so even to a process that hangs. It takes the thread that started this process for
    the parent, so that thread must last.
    """
    if sys.platform == "linux" and ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL) == 0:
        _end_if_orphaned(parent)
    else:
        threading.Thread(target=_watch, args=[parent], name="parent", daemon=True).start()


def _watch(parent: int) -> None:
    while True:
        _end_if_orphaned(parent)
        time.sleep(0.5)


def _end_if_orphaned(parent: int) -> None:
    if os.getppid() != parent:
        os._exit(1)
