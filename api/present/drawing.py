"""A check as a row of pieces and the joints between them, with each finding at its place."""

from dataclasses import dataclass, field, replace
from typing import Literal

from fabrickb.kb.base.wording import number
from fabrickb.kb.browse.lookup import host_key
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.parts import CABLES
from fabrickb.kb.compatibility.engine.cases import Case, resolve
from fabrickb.kb.compatibility.results import Alternative, CheckRequest, CheckResult, EndName, Finding, Judged, Status
from fabrickb.kb.text.identify import Module
from fabrickb.kb.text.resolve import HostMatch, PartMatch

Kind = Literal["host", "module", "fiber", "cable", "joint", "link"]
_WORST_FIRST: tuple[Status, ...] = ("fail", "unknown", "conditional", "pass")


@dataclass
class Spot:
    """A piece or a joint. A piece with no name was not given. `key` is its record's, as "part:MMA4Z00-NS"."""

    kind: Kind
    name: str | None = None
    detail: str | None = None
    key: str | None = None
    unrecognised: bool = False
    findings: list[Finding] = field(default_factory=list)

    @property
    def status(self) -> Status | None:
        """The worst that was found here. None where nothing was checked."""
        found = {"unknown"} if self.unrecognised else {finding.status for finding in self.findings}
        return next((status for status in _WORST_FIRST if status in found), None)

    @property
    def dimensions(self) -> list[str]:
        return list(dict.fromkeys(found.dimension for found in self.findings if found.status == self.status != "pass"))


@dataclass
class Layout:
    spots: list[Spot]  # pieces and joints in turn, from the near host
    whole: Spot  # what belongs to no one place
    alternatives: list[tuple[Alternative, CheckRequest]]
    spellings: list[tuple[str, str, CheckRequest]]  # a name as typed, a name that is close, and the check with that


def with_alternative(request: CheckRequest, alternative: Alternative) -> CheckRequest:
    parts = {change.role: change.part for change in alternative.also_change} | {alternative.role: alternative.part}
    return replace(request, **parts)  # type: ignore[arg-type]


def lay_out(catalog: Catalog, request: CheckRequest, result: CheckResult, read: Module | None = None) -> Layout:
    """Draws a check. `read` is the module that a device printed, if that was checked in place of the request's."""
    case = resolve(catalog, request)
    row = _row(catalog, case, result.judged, read)
    any_unrecognised = any(spot.unrecognised for spot in row.spots)
    for finding in result.findings:
        if finding.joint == "name" and finding.status == "unknown" and any_unrecognised:
            continue  # the piece itself is marked
        for spot in row.places(finding) or [row.whole]:
            spot.findings.append(finding)
    alternatives = [(option, with_alternative(request, option)) for option in result.alternatives]
    return Layout(row.spots, row.whole, alternatives, _spellings(case, module_was_read=read is not None))


@dataclass
class _Row:
    """The pieces of a link, and those of its joints that findings can be placed at."""

    spots: list[Spot]
    whole: Spot
    span: Spot
    cages: dict[EndName, Spot] = field(default_factory=dict)
    ferrules: dict[EndName, Spot] = field(default_factory=dict)

    def places(self, finding: Finding) -> list[Spot]:
        """The spots that a finding is drawn at; none if it belongs to the whole link."""
        if finding.joint == "ferrule" and self.ferrules:
            if finding.side in self.ferrules:
                return [self.ferrules[finding.side]]
            return list(self.ferrules.values())
        if finding.joint in ("ferrule", "span"):
            return [self.span]
        if finding.side:
            return [self.cages[finding.side]] if finding.side in self.cages else []
        if finding.joint == "cage" or (finding.joint == "link" and len(self.cages) == 1):
            return list(self.cages.values())
        return []


def _row(catalog: Catalog, case: Case, judged: Judged, read: Module | None) -> _Row:
    request = case.request
    host, far_host = _host(catalog, case.host, judged.ports), _host(catalog, case.far_host, judged.far_ports)
    module = Spot("module", judged.module, "as the device read it") if read else _part(catalog, case.parts["module"])
    if not read:
        module.detail = _plugged_ends(case, judged) or module.detail
    cage, far_cage, whole = Spot("joint"), Spot("joint"), Spot("link")
    row = _Row([host, cage, module], whole, span=whole)
    if host.name and not host.unrecognised:
        row.cages["near"] = cage
    if far_host.name and not far_host.unrecognised:
        row.cages["far"] = far_cage
    if _is_one_cable(case, read):
        module.kind, row.span = "cable", module
        if request.far_host:
            row.spots += [far_cage, far_host]
    elif request.far_module or request.far_host or request.fiber or request.length_m:
        _add_optical_path(row, catalog, case)
        row.spots += [far_cage, far_host]
    return row


def _plugged_ends(case: Case, judged: Judged) -> str | None:
    """The plugs that are in the hosts, of a cable whose ends differ."""
    cable = case.parts["module"].part
    if cable is None or cable.far_plug in (None, cable.plug):
        return None
    near, far = (cable.far_plug, cable.plug) if judged.turned else (cable.plug, cable.far_plug)
    return " to ".join(str(plug) for plug in (near, far if case.far_host else None) if plug)


def _is_one_cable(case: Case, read: Module | None) -> bool:
    if case.request.fiber or "far_module" in case.parts:
        return False
    if read:
        return read.kind in CABLES
    part = case.parts["module"].part
    return part is not None and part.is_cable


def _add_optical_path(row: _Row, catalog: Catalog, case: Case) -> None:
    """Adds the fiber with a ferrule at each end, and the far module."""
    fiber, far_module = _part(catalog, case.parts.get("fiber"), "fiber"), _part(catalog, case.parts.get("far_module"))
    details = []
    if case.request.length_m:
        details.append(f"{number(case.request.length_m)} m")
    if second := case.parts.get("second_fiber"):
        details.append(f"and {second.text}")
    fiber.detail = ", ".join(details) or fiber.detail
    ferrule, far_ferrule = Spot("joint"), Spot("joint")
    if fiber.name:
        row.ferrules["near"] = ferrule
        if far_module.name and not far_module.unrecognised:
            row.ferrules["far"] = far_ferrule
    row.span = fiber
    row.spots += [ferrule, fiber, far_ferrule, far_module]


def _spellings(case: Case, *, module_was_read: bool) -> list[tuple[str, str, CheckRequest]]:
    named: dict[str, PartMatch | HostMatch | None] = {"host": case.host, "far_host": case.far_host}
    named.update(case.parts.items())
    if module_was_read:
        del named["module"]
    spellings = []
    for role, found in named.items():
        if found:
            for name in found.suggestions:
                spellings.append((found.text, name, replace(case.request, **{role: name})))  # type: ignore[arg-type]
    return spellings


def _host(catalog: Catalog, found: HostMatch | None, ports: str | None) -> Spot:
    if found is None or not found.hosts:
        return Spot("host", found and found.text, unrecognised=found is not None)
    if found.family:
        return Spot("host", found.family, f"a family of {len(found.hosts)}", host_key(catalog, found))
    return Spot("host", found.hosts[0].model, ports, host_key(catalog, found))


def _part(catalog: Catalog, found: PartMatch | None, kind: Kind = "module") -> Spot:
    if found is None or found.part is None:
        return Spot(kind, found.text if found else None, unrecognised=found is not None)
    part = found.part
    detail = str(part.plug) if part.plug and part.plug.form_factor else None
    if found.match == "number" and part.id in catalog.parts:
        return Spot(kind, part.model, detail, f"part:{part.id}")
    return Spot(kind, found.text, detail)
