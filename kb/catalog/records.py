"""Parts and hosts as the API gives them. A value that is not known is None."""

from dataclasses import dataclass, field

from fabrickb.kb.catalog.concepts import Concept, snake_case
from fabrickb.kb.catalog.hosts import Host, PortGroup
from fabrickb.kb.catalog.parts import Part, Plug
from fabrickb.kb.catalog.sentences import host_sentence, part_sentence
from fabrickb.kb.catalog.standards import FormFactor, OpticalStandard
from fabrickb.kb.catalog.statements import Statement
from fabrickb.kb.graph.provenance import Citation, Provenance


@dataclass
class EvidenceRecord:
    """The sources for the named facts; with none named, for every other fact."""

    level: str
    facts: list[str]
    note: str | None
    sources: tuple[Citation, ...]


@dataclass
class StatementRecord:
    says: str
    parts: tuple[str, ...]
    parts_described_as: str | None
    hosts: tuple[str, ...]
    protocols: tuple[str, ...]
    firmware: tuple[str, ...]
    condition: str | None
    setting: str | None
    note: str | None
    sources: tuple[Citation, ...]
    min_firmware: tuple[str, ...] = ()


@dataclass
class PartRecord:
    id: str
    part: str
    order_number: str | None
    maker: str | None
    kind: str | None
    summary: str
    orderable: bool
    withdrawn: bool
    variant_of: str | None
    protocols: list[str]
    rates: list[str]
    rate_gbps: float | None
    form_factor: str | None
    heat_sink: str | None
    lanes: int | None
    lane_gbps: float | None
    links: int | None
    far_form_factor: str | None
    far_heat_sink: str | None
    legs: int
    optical_standard: str | None
    optic_type: str | None
    fiber: str | None
    fiber_grade: str | None
    connector: str | None
    polish: str | None
    reach_m: float | None
    length_m: float | None
    max_power_w: float | None
    condition: str | None
    evidence_level: str


@dataclass
class PartDetail(PartRecord):
    order_numbers: tuple[str, ...]
    aliases: tuple[str, ...]
    sold_as: dict[str, tuple[str, ...]]
    lengths: list[str]
    reach_m_by_grade: dict[str, float]
    note: str | None
    evidence: list[EvidenceRecord]
    statements: list[StatementRecord]
    sources: tuple[Citation, ...]
    corrections: list[str] = field(default_factory=list)  # what the user's imports changed, in sentences
    ruled_out: list[str] = field(default_factory=list)  # the user's bans and failed tests, of it or of its lengths


@dataclass
class LayoutRecord:
    links: int
    gbps: float
    protocol: str | None
    condition: str | None


@dataclass
class PortGroupRecord:
    count: int | None
    first_port: int | None
    role: str | None
    form_factor: str | None
    heat_sink: str | None
    lanes: int | None
    lane_gbps: float | None
    links: int | None
    protocols: tuple[str, ...]
    rates: list[str]
    layouts: list[LayoutRecord]
    max_power_w: float | None
    max_power_w_by_port: dict[str, float]


@dataclass
class HostRecord:
    id: str
    host: str
    order_number: str | None
    maker: str
    kind: str
    summary: str
    families: list[str]
    protocols: list[str]
    form_factors: list[str]
    heat_sinks: list[str]
    rates: list[str]
    rate_gbps: float | None
    lane_gbps: float | None
    cages: int | None
    max_power_w: float | None
    evidence_level: str


@dataclass
class HostDetail(HostRecord):
    order_numbers: tuple[str, ...]
    aliases: tuple[str, ...]
    sold_as: dict[str, tuple[str, ...]]
    port_groups: list[PortGroupRecord]
    note: str | None
    evidence: list[EvidenceRecord]
    statements: list[StatementRecord]
    sources: tuple[Citation, ...]
    corrections: list[str] = field(default_factory=list)  # what the user's imports changed, in sentences


def label(named: Concept | FormFactor | OpticalStandard | None) -> str | None:
    return named and named.label


def notation(concept: Concept | None) -> str | None:
    return concept and concept.notation


def part_record(part: Part, concepts: dict[str, Concept]) -> PartRecord:
    plug, far, optics = part.plug or Plug(), part.far_plug or Plug(), part.optics
    return PartRecord(
        id=part.id,
        part=part.model,
        order_number=next(iter(part.order_numbers), None),
        maker=label(part.maker),
        kind=part.kind,
        summary=part_sentence(part, concepts),
        orderable=part.orderable,
        withdrawn=part.withdrawn,
        variant_of=part.variant_of and part.variant_of.id,
        protocols=list(part.protocols),
        rates=[rate.label for rate in part.rates],
        rate_gbps=part.top_gbps,
        form_factor=label(plug.form_factor),
        heat_sink=notation(plug.heat_sink),
        lanes=plug.lanes,
        lane_gbps=plug.lane_gbps,
        links=part.plug and plug.links,
        far_form_factor=label(far.form_factor),
        far_heat_sink=notation(far.heat_sink),
        legs=max(far.legs, optics.legs),
        optical_standard=label(optics.standard),
        optic_type=label(optics.type),
        fiber=notation(optics.mode),
        fiber_grade=label(optics.grade),
        connector=label(optics.connector),
        polish=notation(optics.polish),
        reach_m=optics.reach_m,
        length_m=part.length_m,
        max_power_w=part.max_power_w,
        condition=part.condition,
        evidence_level=part.provenance.of().level.name,
    )


def part_detail(part: Part, concepts: dict[str, Concept], statements: list[Statement]) -> PartDetail:
    return PartDetail(
        **vars(part_record(part, concepts)),
        order_numbers=part.order_numbers,
        aliases=part.aliases,
        sold_as={sold.maker.label: sold.numbers for sold in part.rebadges},
        lengths=[variant.id for variant in part.base.variants],
        reach_m_by_grade={reach.grade.label: reach.length_m for reach in part.optics.reaches if reach.grade},
        note=part.note,
        evidence=_evidence(part.provenance) + (_evidence(part.own_evidence, "model") if part.own_evidence else []),
        statements=list(map(_statement, statements)),
        sources=part.provenance.sources,
    )


def host_record(host: Host, concepts: dict[str, Concept]) -> HostRecord:
    groups = host.groups
    rates = list(dict.fromkeys(rate for group in groups for listed in group.rates.values() for rate in listed))
    counts = [group.count for group in groups]
    return HostRecord(
        id=host.id,
        host=host.model,
        order_number=next(iter(host.order_numbers), None),
        maker=host.maker.label,
        kind=host.kind.value,
        summary=host_sentence(host, concepts),
        families=[family.label for family in host.families],
        protocols=list(host.protocols),
        form_factors=list(dict.fromkeys(group.cage.label for group in groups if group.cage)),
        heat_sinks=list(dict.fromkeys(top for group in groups if (top := notation(group.heat_sink)))),
        rates=[rate.label for rate in rates],
        rate_gbps=max((rate.gbps for rate in rates), default=None),
        lane_gbps=max((group.lane_gbps for group in groups if group.lane_gbps), default=None),
        cages=None if None in counts or not groups else sum(count or 0 for count in counts),
        max_power_w=max((group.max_power_w for group in groups if group.max_power_w), default=None),
        evidence_level=host.provenance.of().level.name,
    )


def host_detail(host: Host, concepts: dict[str, Concept], statements: list[Statement]) -> HostDetail:
    return HostDetail(
        **vars(host_record(host, concepts)),
        order_numbers=host.order_numbers,
        aliases=host.aliases,
        sold_as={sold.maker.label: sold.numbers for sold in host.rebadges},
        port_groups=list(map(_group, host.groups)),
        note=host.note,
        evidence=_evidence(host.provenance) + _group_evidence(host),
        statements=list(map(_statement, statements)),
        sources=host.provenance.sources,
    )


def _group_evidence(host: Host) -> list[EvidenceRecord]:
    return [record for group in host.groups if group.provenance for record in _evidence(group.provenance, str(group))]


def _group(group: PortGroup) -> PortGroupRecord:
    return PortGroupRecord(
        count=group.count,
        first_port=group.first_port,
        role=group.role,
        form_factor=label(group.cage),
        heat_sink=notation(group.heat_sink),
        lanes=group.lanes,
        lane_gbps=group.lane_gbps,
        links=group.links,
        protocols=group.protocols,
        rates=[rate.label for rates in group.rates.values() for rate in rates],
        layouts=[LayoutRecord(way.links, way.gbps, way.protocol, way.condition) for way in group.layouts],
        max_power_w=group.max_power_w,
        max_power_w_by_port={
            str(port): exception.max_power_w for exception in group.power_exceptions for port in exception.ports
        },
    )


def _evidence(provenance: Provenance, *facts: str) -> list[EvidenceRecord]:
    return [
        EvidenceRecord(
            entry.backing.level.name, list(map(snake_case, entry.covers or facts)), entry.note, entry.backing.sources
        )
        for entry in provenance.entries
    ]


def _statement(s: Statement) -> StatementRecord:
    says = f"field_report_{s.says}" if s.is_field_report else s.says
    return StatementRecord(
        says,
        s.parts,
        s.subject,
        s.hosts,
        s.protocols,
        s.firmware,
        s.condition,
        s.setting,
        s.note,
        s.sources,
        s.min_firmware,
    )
