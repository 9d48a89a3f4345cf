"""Refuses what the process has no room for, at once, so that what it has taken on still gets an answer."""

import math
import time
from collections import Counter

from starlette.exceptions import HTTPException

from fabrickb.api.gate.routes import LoadClass
from fabrickb.kb.base.callers import Caller
from fabrickb.kb.settings import Settings

_QUIET_S = 0.5


class LoadShedder:
    """Only the event loop changes it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.open = Counter[LoadClass]()
        self._last_left = 0.0
        self._allowances: dict[str, tuple[float, float]] = {}  # by name: requests left, and when

    def enter(self, load: LoadClass, caller: Caller) -> None:
        """Counts a request as open, or raises 429 if its load class is full or its key is over the rate limit."""
        if self.open[load] >= getattr(self._settings, f"max_open_{load}"):
            raise _too_many(f"The service is busy with other {load} (FABRICKB_MAX_OPEN_{load.upper()})", 1)
        if caller.key_id:
            self._spend(caller.name)
        self.open[load] += 1

    def leave(self, load: LoadClass) -> None:
        self.open[load] -= 1
        self._last_left = time.monotonic()

    def is_quiet(self) -> bool:
        """Whether no request is open, and none has been lately."""
        return not any(list(self.open.values())) and time.monotonic() - self._last_left > _QUIET_S

    def _spend(self, name: str) -> None:
        """Takes one request from the name's token bucket, which refills evenly over a minute."""
        most, now = self._settings.max_requests_per_minute, time.monotonic()
        left, then = self._allowances.get(name, (most, now))
        left = min(most, left + (now - then) * most / 60)
        if left < 1:
            cause = f"This key has made over {most:,} requests in a minute (FABRICKB_MAX_REQUESTS_PER_MINUTE)"
            raise _too_many(cause, math.ceil((1 - left) * 60 / most))
        self._allowances[name] = (left - 1, now)


def _too_many(cause: str, seconds: int) -> HTTPException:
    return HTTPException(429, f"{cause}. Try again in {seconds} s.", {"Retry-After": str(seconds)})
