"""The rows of lists: a record, with what the list's filters make of it."""

from dataclasses import dataclass

from fabrickb.kb.catalog.records import HostRecord, PartRecord
from fabrickb.kb.compatibility.results import Support, Verdict


@dataclass
class Fit:
    verdict: Verdict
    support: Support
    reason: str
    reduced_rate_gbps: float | None  # the lowest rate that the link runs at, where that is below the part's top rate
    runs_at: str | None  # that rate in words, or the range and what it depends on


@dataclass
class _Graded:
    reach_grade: str | None  # the fiber grade that `reach_m` holds for


@dataclass
class ListedPart(_Graded, PartRecord):
    pass


@dataclass
class FittingPart(_Graded, Fit, PartRecord):
    pass


@dataclass
class FittingHost(Fit, HostRecord):
    pass
