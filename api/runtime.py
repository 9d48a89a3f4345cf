"""The pollers: threads that keep a long-running process in step with what other processes write."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from fabrickb.kb.base import memory
from fabrickb.kb.base.errors import Unavailable
from fabrickb.kb.knowledge import KnowledgeBase

_EVERY_S = 0.25
_log = logging.getLogger(__name__)


def garbage_collector(base: KnowledgeBase, is_quiet: Callable[[], bool]) -> Callable[[], None]:
    """Gives a poller that frees replaced snapshots and other old garbage."""
    version, collections = base.snapshot.version, None

    def free() -> None:
        nonlocal version, collections
        if base.search.loading:
            return
        if collections is None:  # what has grown so far is the models and their indexes, which last
            memory.exempt_loaded_objects()
            collections = memory.FullCollections()
        earlier, version = version, base.snapshot.version
        collections.tend(quiet=is_quiet(), facts_changed=version != earlier)

    return free


@contextmanager
def polling(pollers: Mapping[str, Callable[[], object]]) -> Iterator[set[str]]:
    """Calls each poller four times a second, in a thread of its own, and yields the names of those that are failing.

    A poller that fails is logged once and called again, so the process goes on while the database is away.
    """
    stopped, failing = threading.Event(), set[str]()

    def repeat(name: str) -> None:
        while not stopped.wait(_EVERY_S):
            try:
                pollers[name]()
            except Exception as error:
                if name not in failing:
                    expected = isinstance(error, Unavailable)
                    _log.warning("Cannot follow the %s. %s", name, error if expected else "", exc_info=not expected)
                failing.add(name)
            else:
                if name in failing:
                    _log.warning("Following the %s again.", name)
                failing.discard(name)

    threads = [threading.Thread(target=repeat, args=[name], name=name, daemon=True) for name in pollers]
    for thread in threads:
        thread.start()
    try:
        yield failing
    finally:
        stopped.set()
        for thread in threads:
            thread.join(_EVERY_S)
