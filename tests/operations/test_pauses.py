"""What keeps checks flowing beside heavy work. `python -m benchmarks stalls` times it."""

import gc
import re
import sys
import time
import weakref

import pytest

from fabrickb.api.gate.shedding import LoadShedder
from fabrickb.ingest.formats.sheet_layout import occurs
from fabrickb.kb.base import memory
from fabrickb.kb.base.callers import NOBODY
from fabrickb.kb.settings import Settings


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def collections():
    with memory.short_pauses():
        yield memory.FullCollections()


def old_garbage():
    cycle = Cycle()
    gc.collect(1)  # makes it old
    return weakref.ref(cycle)


def later(monkeypatch, seconds):
    now = time.monotonic()
    monkeypatch.setattr(time, "monotonic", lambda: now + seconds)


def test_a_full_collection_waits_for_a_quiet_moment(collections):
    garbage = old_garbage()
    collections.tend(quiet=False, facts_changed=True)
    assert garbage()
    collections.tend(quiet=True, facts_changed=False)
    assert not garbage()


@pytest.mark.parametrize(("growth", "collected"), [(1.1, False), (1.3, True)])
def test_a_service_that_is_never_quiet_collects_once_its_growth_lasts(collections, monkeypatch, growth, collected):
    garbage, blocks = old_garbage(), sys.getallocatedblocks()
    monkeypatch.setattr(sys, "getallocatedblocks", lambda: blocks * growth)
    collections.tend(quiet=False, facts_changed=True)
    later(monkeypatch, 61)
    collections.tend(quiet=False, facts_changed=False)
    assert (garbage() is None) == collected


@pytest.mark.parametrize(
    ("growth", "quiet", "facts_changed", "collected"),
    [(1, True, False, False), (1.1, True, False, True), (4, False, False, False), (4, False, True, True)],
)
def test_growing_memory_calls_for_a_collection(collections, monkeypatch, growth, quiet, facts_changed, collected):
    garbage, blocks = old_garbage(), sys.getallocatedblocks()
    monkeypatch.setattr(sys, "getallocatedblocks", lambda: blocks * growth)
    collections.tend(quiet=quiet, facts_changed=facts_changed)
    assert (garbage() is None) == collected


def test_a_service_is_quiet_only_a_while_after_its_last_request(monkeypatch):
    shedder = LoadShedder(Settings())
    shedder.enter("tasks", NOBODY)
    later(monkeypatch, 10)
    assert not shedder.is_quiet()
    shedder.leave("tasks")
    assert not shedder.is_quiet()
    later(monkeypatch, 1)
    assert shedder.is_quiet()


def test_the_interpreter_is_left_as_it_was_found():
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    with memory.short_pauses():
        assert gc.get_threshold()[2] > 10**9
    assert gc.get_threshold() == thresholds
    assert sys.getswitchinterval() == pytest.approx(interval, abs=2e-6)


@pytest.mark.parametrize("place", [0, 99_995, 100_000, 299_990])
def test_a_mark_is_found_wherever_the_slices_of_a_sheet_meet(place):
    mark = re.compile(rb' hidden="1"')
    assert occurs(mark, b"x" * place + b' hidden="1"')
    assert not occurs(mark, b"x" * place + b' hidden="0"')
