"""Parts by hosts: the verdict of each in each."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from fabrickb.kb.base.paging import Page, Paging, paged
from fabrickb.kb.browse.lookup import host_key
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.parts import FIBER
from fabrickb.kb.compatibility.engine.cases import resolve
from fabrickb.kb.compatibility.report import reduced_speed
from fabrickb.kb.compatibility.results import CheckRequest, Protocol, Support, Verdict
from fabrickb.kb.compatibility.rulebook import CONDITIONAL
from fabrickb.kb.compatibility.rules.misplaced import not_found
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.text.resolve import HostMatch, PartMatch, resolve_host, resolve_part

Name = Annotated[str, Field(min_length=1, max_length=200)]
_OTHER_FIELD = {"name/host-as-part": "host", "name/part-as-host": "part"}


class MatrixFilter(Paging):
    part: list[Name] = Field(default=[], max_length=50)
    host: list[Name] = Field(default=[], max_length=20)
    protocol: Protocol | None = None


@dataclass
class Cell:
    part: str
    host: str
    verdict: Verdict
    support: Support
    reason: str
    runs_at: str | None = None  # the rate, where that is below the part's top rate


@dataclass
class Matrix:
    """A row is a part. Where only parts were named, a row is a host, since there may be many."""

    columns: list[str]
    rows: Page[tuple[str, list[Cell]]]
    rows_are_hosts: bool

    def cells(self) -> list[Cell]:
        return [cell for _, cells in self.rows.items for cell in cells]


def matrix(snapshot: Snapshot, wanted: MatrixFilter) -> Matrix:
    """A side that is not named is whatever passes with some name of the other, those that pass most often first."""
    catalog, checker = snapshot.catalog, snapshot.checker
    parts, hosts = list(dict.fromkeys(wanted.part)), list(dict.fromkeys(wanted.host))
    by_host = not hosts
    columns = parts if by_host else hosts

    def request(row: str, column: str) -> CheckRequest:
        return CheckRequest(column, row, wanted.protocol) if by_host else CheckRequest(row, column, wanted.protocol)

    def passes(asked: CheckRequest) -> bool:
        case = resolve(catalog, asked)
        return not case.unresolved() and checker.judge(case).severity <= CONDITIONAL

    def cell(asked: CheckRequest) -> Cell:
        case, runs_at = resolve(catalog, asked), None
        if case.parts["module"].part is None:
            result = checker.check(asked)
        else:
            judgement = checker.judge(case)
            result, runs_at = checker.report(case, judgement), reduced_speed(judgement)
        return Cell(asked.module, asked.host or "", result.verdict, result.support, result.summary, runs_at)

    rows = parts
    if by_host or not parts:
        names = _host_names(catalog) if by_host else _module_names(catalog)
        counts = {name: sum(passes(request(name, column)) for column in columns) for name in names}
        rows = sorted((name for name in names if counts[name]), key=lambda name: (-counts[name], name))
    page = paged(rows, wanted.limit, wanted.offset)
    filled = [(row, [cell(request(row, column)) for column in columns]) for row in page.items]
    return Matrix(columns, Page(filled, page.total), by_host)


@dataclass
class UnknownName:
    """A name of a matrix that was not understood."""

    field: str  # "part" or "host"
    name: str
    reason: str
    suggestions: tuple[str, ...]
    belongs_in: str | None  # the other field, if the name is of that kind


def unknown_names(snapshot: Snapshot, wanted: MatrixFilter) -> list[UnknownName]:
    catalog, unknown = snapshot.catalog, []
    named: list[tuple[str, str, PartMatch | HostMatch]] = []
    named += [("host", name, resolve_host(catalog, name)) for name in dict.fromkeys(wanted.host)]
    named += [("part", name, resolve_part(catalog, name)) for name in dict.fromkeys(wanted.part)]
    for field, name, found in named:
        if not (found.hosts if isinstance(found, HostMatch) else found.part):
            result = not_found(catalog, found)
            reason = snapshot.rules.message(result)
            unknown.append(UnknownName(field, name, reason, found.suggestions, _OTHER_FIELD.get(result.key)))
    return unknown


def record_key(snapshot: Snapshot, name: str, *, is_host: bool) -> str | None:
    """The key of the record that a heading names. A description and a copy have none."""
    if is_host:
        return host_key(snapshot.catalog, resolve_host(snapshot.catalog, name))
    found = resolve_part(snapshot.catalog, name)
    return f"part:{found.part.id}" if found.part and found.match == "number" else None


def _host_names(catalog: Catalog) -> set[str]:
    return {host.model for host in catalog.hosts.values()}


def _module_names(catalog: Catalog) -> set[str]:
    """Transceivers and cables, with one name for all lengths of a cable."""
    families = (part for part in catalog.parts.values() if not part.variant_of)
    return {catalog.name_of(part) for part in families if part.kind not in (FIBER, "adapter")}
