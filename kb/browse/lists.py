"""The lists of parts and hosts, which may be narrowed to what fits one host or one part."""

from fabrickb.kb.base.paging import Page
from fabrickb.kb.browse.browser import Browser
from fabrickb.kb.browse.filters import (
    FittingHostFilter,
    FittingPartFilter,
    HostFilter,
    HostListFilter,
    PartFilter,
    PartListFilter,
)
from fabrickb.kb.browse.rows import FittingHost, FittingPart, ListedPart
from fabrickb.kb.catalog.records import HostRecord, PartRecord

PartList = tuple[Page[ListedPart] | Page[FittingPart], type[PartRecord]]
HostList = tuple[Page[HostRecord] | Page[FittingHost], type[HostRecord]]


def part_list(browser: Browser, wanted: PartListFilter) -> PartList:
    """A page of parts, and the type of its records."""
    others = wanted.model_dump(exclude={"host"})
    if wanted.host:
        return browser.parts_for(wanted.host, FittingPartFilter.model_construct(**others)), FittingPart
    return browser.parts(PartFilter.model_construct(**others)), ListedPart


def host_list(browser: Browser, wanted: HostListFilter) -> HostList:
    """A page of hosts, and the type of its records."""
    others = wanted.model_dump(exclude={"part"})
    if wanted.part:
        return browser.hosts_for(wanted.part, FittingHostFilter.model_construct(**others)), FittingHost
    return browser.hosts(HostFilter.model_construct(**others)), HostRecord
