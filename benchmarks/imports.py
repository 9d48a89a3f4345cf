"""The cost of an import, against its own size and against the catalog's."""

import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.harness import Measure
from fabrickb.ingest.imports.importer import import_file, remove_import
from fabrickb.kb.base.memory import collect_less_often
from fabrickb.kb.imports.model import ImportOptions
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.settings import Settings
from fabrickb.kb.snapshot import Snapshot

_HEADER = "part,maker,kind,form_factor,protocols,rates,max_power_w,optical_standard,connector,length_m"
_STEPS = ("a three-row import", "another replica's refresh", "deleting a three-row import")
_ROUNDS = 9
_numbers = itertools.count()


def parts_csv(rows: int) -> bytes:
    """Transceivers and cables of seven makers, each with a number that was not used before."""
    lines = [_HEADER]
    for number in itertools.islice(_numbers, rows):
        if number % 3:
            facts = f"transceiver,QSFP28,ethernet,100GbE,{3 + number % 20 / 10},100GBASE-SR4,MPO-12,"
        else:
            facts = f"dac,QSFP56,infiniband,HDR,,,,{1 + number % 2}"
        lines.append(f"SYN-{number},Example {'ABCDEFG'[number % 7]},{facts}")
    return "\n".join(lines).encode()


def _busy_seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def _import(base: KnowledgeBase, name: str, rows: int) -> float:
    return _busy_seconds(import_file, base, name, parts_csv(rows), ImportOptions())


def _small_changes(base: KnowledgeBase) -> list[float]:
    """The median time of each step."""
    rounds = []
    with closing(KnowledgeBase(base.settings, base.builtin)) as replica:
        for _ in range(_ROUNDS):
            added, followed = _import(base, "small.csv", 3), _busy_seconds(replica.refresh)
            rounds.append((added, followed, _busy_seconds(remove_import, base, "small.csv")))
    return list(map(median, zip(*rounds, strict=True)))


def run() -> Iterator[Measure]:
    collect_less_often()  # as the `fabrickb` command does
    whole = median(_busy_seconds(Snapshot) for _ in range(3))
    with tempfile.TemporaryDirectory() as home, closing(KnowledgeBase(Settings(home=Path(home)))) as base:
        _import(base, "first.csv", 7)
        few = _small_changes(base)
        thousand = _import(base, "thousand.csv", 1000)
        remove_import(base, "thousand.csv")
        large = _import(base, "large.csv", 10_000)
        many = _small_changes(base)
    for step, before, after in zip(_STEPS, few, many, strict=True):
        detail = f"{after * 1e3:.0f} against {before * 1e3:.0f} ms"
        yield Measure(f"{step}, with 10,000 parts / without", after / before, None, 1.5, detail)
    yield Measure("a three-row import / building a snapshot", few[0] / whole, None, 0.5, f"a snapshot in {whole:.2f} s")
    yield Measure("importing 10,000 rows / building a snapshot", large / whole, None, 30, f"{large:.1f} s")
    yield Measure(
        "import time a row, at 10,000 / at 1,000", large / thousand / 10, None, 1.2, f"{thousand:.2f} s for 1,000"
    )
