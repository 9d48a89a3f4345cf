"""Hosts, their port groups and their families."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, final

from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.parts import Rebadge, read_rebadges
from fabrickb.kb.catalog.port_numbering import PortNumbering
from fabrickb.kb.catalog.standards import ETHERNET, FormFactor, Rate, Standards
from fabrickb.kb.graph.provenance import Bibliography, Provenance
from fabrickb.kb.graph.triples import Node, Triples


class HostKind(StrEnum):
    """What a host is. Each value is the notation of an `fkb:HostKind` in the graph."""

    SWITCH = "switch"
    LINE_CARD = "line_card"
    NIC = "nic"
    DPU = "dpu"
    SYSTEM = "system"  # a server, whose network ports are built in or on its cards

    @property
    def is_switch(self) -> bool:
        """Whether it forwards traffic: a switch, or a line card of one."""
        return self in (HostKind.SWITCH, HostKind.LINE_CARD)

    @property
    def is_card(self) -> bool:
        """Whether it is a server's add-in card."""
        return self in (HostKind.NIC, HostKind.DPU)


class Layout(NamedTuple):
    links: int
    gbps: float
    protocol: str | None
    condition: str | None
    disables_next: int = 0  # the ports after a cage that cannot be used while it is set up so
    ports: tuple[int, ...] = ()  # the only ones that can be set up so, where a source lists them


class PowerException(NamedTuple):
    max_power_w: float
    ports: tuple[int, ...]


@final
@dataclass(frozen=True, eq=False, slots=True)
class PortGroup:
    cage: FormFactor | None
    count: int | None
    first_port: int | None
    role: str | None
    heat_sink: Concept | None
    lanes: int | None
    lane_gbps: float | None
    links: int | None
    twin_plugs_only: bool
    protocols: tuple[str, ...]
    rates: dict[str, tuple[Rate, ...]]  # by protocol, fastest first
    layouts: tuple[Layout, ...]
    no_breakout: bool
    accepts: tuple[str, ...]
    refuses: tuple[str, ...]
    max_power_w: float | None
    power_condition: str | None
    power_exceptions: tuple[PowerException, ...]
    max_cage_gbps: float | None = None  # where the lanes cannot all run at their fastest
    unlisted_rates: tuple[str, ...] = ()  # those that its lanes imply, and the maker's list lacks
    provenance: Provenance | None = None  # where the evidence for these ports is not their host's
    built_in_optics: bool = False  # whether the ports take fiber, and no plug
    numbers_per_cage: int = 1  # the port numbers that each cage takes

    @property
    def cage_gbps(self) -> float:
        """The most that one cage carries; 0 if its lanes are not known."""
        return self.max_cage_gbps or (self.lanes or 0) * (self.lane_gbps or 0)

    @property
    def last_port(self) -> int | None:
        if self.first_port is None or self.count is None:
            return None
        return self.first_port + self.count * self.numbers_per_cage - 1

    def __str__(self) -> str:
        unit = self.cage or ("fiber port" if self.built_in_optics else "cage")
        name = f"{self.count} × {unit}" if self.count else str(self.cage or "cages")
        if self.count and (last := self.last_port) is not None:
            name += f", ports {self.first_port}–{last}" if self.count > 1 else f", port {last}"
        return f"{name} ({self.role})" if self.role else name

    def holds(self, port: int) -> bool | None:
        """Whether a cage of this number is in the group; None if the group's numbers are not known."""
        if self.first_port is None or self.last_port is None:
            return None
        return self.first_port <= port <= self.last_port


@final
@dataclass(frozen=True, eq=False, slots=True)
class Host:
    id: str
    model: str
    maker: Concept
    kind: HostKind
    families: tuple[Concept, ...]
    order_numbers: tuple[str, ...]
    aliases: tuple[str, ...]
    rebadges: tuple[Rebadge, ...]
    groups: tuple[PortGroup, ...]
    protocols: tuple[str, ...]
    note: str | None
    provenance: Provenance
    takes_cards: bool = False  # whether it has ports on add-in cards; `groups` are only those on board
    externally_managed: bool = False  # whether it is an InfiniBand switch that runs no subnet manager
    card_slots: int | None = None
    gpus: tuple[str, ...] = ()  # those that this build of a server is sold with
    build_of: str | None = None  # the id of the server that it is another build of
    is_usual_build: bool = False  # whether its name alone means none of its other builds
    trays: int | None = None  # of a rack, whose `groups` are those of one tray
    numberings: tuple[PortNumbering, ...] = ()  # the ways in which its maker names ports
    generated: bool = False  # by a script, from a public source
    in_catalog: bool = True  # false for a host that is given by description
    protocol_unstated: bool = False  # whether that description names none, so that its protocols are only possible

    def __str__(self) -> str:
        return self.model

    @property
    def catalog_id(self) -> str | None:
        """The id that results give."""
        return self.id if self.in_catalog else None

    @property
    def is_switch(self) -> bool:
        """Whether it is a switch, or a line card of one."""
        return self.kind.is_switch

    @property
    def is_card(self) -> bool:
        """Whether it is a server's add-in card: a NIC or a DPU."""
        return self.kind.is_card

    @property
    def is_system(self) -> bool:
        """Whether it is a server."""
        return self.kind is HostKind.SYSTEM


def read_hosts(
    triples: Triples, standards: Standards, bibliography: Bibliography, numberings: dict[str, list[PortNumbering]]
) -> dict[str, Host]:
    return {node.id: _host(node, standards, bibliography, numberings) for node in triples.of_type("Host")}


def _host(
    node: Node, standards: Standards, bibliography: Bibliography, numberings: dict[str, list[PortNumbering]]
) -> Host:
    makers_and_families = (*node.texts("maker"), *node.texts("family"))
    groups = tuple(_group(group, standards, bibliography) for group in node.nodes("portGroup"))
    return Host(
        id=node.id,
        model=node.label,
        maker=standards.concepts[node.texts("maker")[0]],
        kind=HostKind(node.notation("kind") or ""),
        families=tuple(standards.concepts[family] for family in node.texts("family")),
        order_numbers=node.texts("orderNumber"),
        aliases=node.texts("altLabel"),
        rebadges=read_rebadges(node, standards),
        groups=groups,
        protocols=tuple(dict.fromkeys(protocol for group in groups for protocol in group.protocols)),
        note=node.text("note"),
        provenance=bibliography.provenance(node),
        externally_managed=node.flag("externallyManaged"),
        takes_cards=node.flag("takesCards"),
        card_slots=node.integer("cardSlots"),
        gpus=node.texts("gpu"),
        build_of=node.text("buildOf"),
        is_usual_build=node.flag("usualBuild"),
        trays=node.integer("trays"),
        numberings=tuple(numbering for key in makers_and_families for numbering in numberings.get(key, ())),
        generated=node.flag("generated"),
    )


def _group(node: Node, standards: Standards, bibliography: Bibliography) -> PortGroup:
    named = standards.form_factor(node, "cage")
    lanes = node.integer("lanes") or (named and named.lanes)
    lane_gbps = node.number("laneGbps") or (named and named.lane_gbps)
    protocols = node.texts("protocol")
    return PortGroup(
        cage=named and standards.form_factors[named.shape],
        count=node.integer("count"),
        first_port=node.integer("firstPort"),
        role=node.text("role"),
        heat_sink=standards.concept(node, "heatSink") or (named and named.heat_sink),
        lanes=lanes,
        lane_gbps=lane_gbps,
        links=node.integer("links"),
        twin_plugs_only=node.flag("twinPlugsOnly"),
        protocols=protocols,
        rates=_rates_by_protocol(node, standards, lanes or 0, lane_gbps or 0),
        layouts=tuple(map(_layout, node.nodes("layout"))),
        no_breakout=node.flag("noBreakout"),
        accepts=node.texts("accepts"),
        refuses=node.texts("refuses"),
        max_power_w=node.number("maxPowerW"),
        power_condition=node.text("powerCondition"),
        power_exceptions=tuple(map(_power_exception, node.nodes("powerException"))),
        numbers_per_cage=node.integer("numbersPerCage") or 1,
        unlisted_rates=node.texts("unlistedRate"),
        max_cage_gbps=node.number("maxCageGbps"),
        built_in_optics=node.flag("builtInOptics"),
        provenance=bibliography.provenance(node) if "evidence" in node.values else None,
    )


def _rates_by_protocol(node: Node, standards: Standards, lanes: int, lane_gbps: float) -> dict[str, tuple[Rate, ...]]:
    """The rates that a group lists, then each Ethernet rate of a listed speed that its lanes can carry."""
    rates = list(standards.listed_rates(node))
    speeds, unlisted = node.numbers("ethernetGbps"), node.texts("unlistedRate")
    for rate in standards.rates.values():
        is_offered = rate.protocol == ETHERNET and rate.gbps in speeds and rate.id not in unlisted
        if is_offered and rate.lanes <= lanes and rate.lane_gbps <= lane_gbps and rate not in rates:
            rates.append(rate)
    by_protocol = {}
    for protocol in node.texts("protocol"):
        by_protocol[protocol] = tuple(rate for rate in rates if rate.protocol == protocol)
    return by_protocol


def _layout(node: Node) -> Layout:
    return Layout(
        links=int(node.numbers("links")[0]),
        gbps=node.numbers("gbps")[0],
        protocol=node.text("protocol"),
        condition=node.text("condition"),
        disables_next=node.integer("disablesNext") or 0,
        ports=tuple(sorted(map(int, node.numbers("port")))),
    )


def _power_exception(node: Node) -> PowerException:
    return PowerException(node.numbers("maxPowerW")[0], tuple(sorted(map(int, node.numbers("port")))))
