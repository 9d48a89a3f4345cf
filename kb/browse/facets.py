"""The values that lists can be filtered by, as the catalog holds them today."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from fabrickb.kb.base.paging import Paging
from fabrickb.kb.browse.browser import Browser
from fabrickb.kb.browse.filters import HostFilter
from fabrickb.kb.snapshot import Snapshot

P = TypeVar("P", bound=Paging)
ALL = 10**9  # a limit that no list reaches


def unpaged(wanted: P) -> P:
    return wanted.model_copy(update={"limit": ALL, "offset": 0})


def part_facets(browser: Browser) -> dict[str, list[str]]:
    return {name: _distinct(values) for name, values in browser.part_values.items()}


def host_facets(browser: Browser) -> dict[str, list[str]]:
    hosts = browser.hosts(unpaged(HostFilter())).items
    return {
        "maker": _distinct(host.maker for host in hosts),
        "kind": _distinct(host.kind for host in hosts),
        "family": _distinct(family for host in hosts for family in host.families),
        "form_factor": _distinct(cage for host in hosts for cage in host.form_factors),
        "rate": _distinct(rate for host in hosts for rate in host.rates),
    }


def concept_types(snapshot: Snapshot) -> dict[str, int]:
    return dict(sorted(Counter(kind for concept in snapshot.concepts.values() for kind in concept.types).items()))


def evidence_levels(snapshot: Snapshot) -> dict[str, tuple[bool, str]]:
    """For each grade of evidence: whether a verdict of compatible can rest on it, and what it means."""
    return {
        node.texts("notation")[0]: (node.flag("trusted"), node.text("definition") or "")
        for node in snapshot.triples.of_type("EvidenceLevel")
    }


def _distinct(values: Iterable[str | None]) -> list[str]:
    return sorted({value for value in values if value}, key=str.casefold)
