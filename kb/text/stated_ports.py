"""What the words beside a host's name state of its ports, and which hosts have such ports."""

import re
from dataclasses import dataclass

from rapidfuzz.distance import Prefix

from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.hosts import Host, PortGroup
from fabrickb.kb.catalog.standards import FormFactor
from fabrickb.kb.text.described_hosts import COUNT_WORDS, cage_names
from fabrickb.kb.text.descriptions import description_reader
from fabrickb.kb.text.figures import Speed
from fabrickb.kb.text.host_words import link_speeds
from fabrickb.kb.text.mentions import find_names

# ", ", "(" and " with "
_CLAUSE_END = re.compile(r"[,;()]|\bwith\b", re.IGNORECASE)
# "in 100G mode", "4x25G breakout", "400G total", "QSFP28 DAC": the clause is not of the cages themselves
_OF_A_USE = re.compile(
    r"\b(?:modes?|break-?outs?|split\w*|total|aggregate|throughput|capacity|qsa\d*"
    r"|cables?|dacs?|aocs?|optics?|transceivers?|modules?)\b",
    re.IGNORECASE,
)
# "running at 100G", "for QSFP28 hosts", "accepts QSFP28": nor is the rest of this one
_USE_FOLLOWS = re.compile(
    r"\b(?:at|as|to|for|via|run(?:s|ning)?|us(?:ed|ing)|configured|supports?|accepts?|backwards?)\b.*", re.IGNORECASE
)
# "one port to each leaf", "16 ports used"
_PORTS_IN_USE = re.compile(
    r"\w+ ports? (?:to|per|each|in use|(?:un)?used|cabled|connected|free|spare)\b", re.IGNORECASE
)
# "dual-port", "32 ports", "32 x QSFP28"
_COUNT = re.compile(
    rf"(?<![\w./-])(\d{{1,3}}|{'|'.join(COUNT_WORDS)})(?:[ -]?(?:ports?|cages?)\b|\s*x\s*(?=[QO]?SFP))", re.IGNORECASE
)
_MANAGEMENT_PORTS = 2  # that a seller may count, and a record may lack
_SLOWEST_FOUR_LANE_CARD_GBPS = 100  # a slower card of a family is another card, and no mode of this one


@dataclass(frozen=True)
class StatedPorts:
    cages: tuple[FormFactor, ...]
    counts: tuple[int, ...]
    speeds: tuple[Speed, ...]
    lane_gbps: float  # of the InfiniBand generation that is named, or 0

    @property
    def gbps(self) -> float:
        """The fastest link that is stated, or 0."""
        return max((speed.gbps for speed in self.speeds), default=0)


def stated_ports(catalog: Catalog, text: str) -> StatedPorts:
    """Leaves out the hosts' names, and the words that tell how the ports are used."""
    for span, _ in reversed(find_names(catalog.host_names, text)):
        text = f"{text[: span.start]} | {text[span.end :]}"
    text = _PORTS_IN_USE.sub("for", text.replace("×", "x"))
    clauses = [_USE_FOLLOWS.sub("", clause) for clause in _CLAUSE_END.split(text)]
    reading = description_reader(catalog).read(", ".join(clause for clause in clauses if not _OF_A_USE.search(clause)))
    cages = [catalog.standards.form_factors[name.concept.id] for name in cage_names(catalog).find(reading.text)]
    speeds = link_speeds(catalog, reading.text)
    return StatedPorts(tuple(cages), port_counts(reading.text), tuple(speeds), reading.infiniband_lane_gbps or 0)


def port_counts(text: str) -> tuple[int, ...]:
    """The counts that words such as "dual-port" give."""
    return tuple(COUNT_WORDS.get(word.lower()) or int(word) for word in _COUNT.findall(text))


def without_counts(text: str) -> str:
    """The text without words such as "dual-port"."""
    return _COUNT.sub(" ", text)


def fits(stated: StatedPorts, host: Host) -> bool:
    """Whether the words may be of this host. Those of a server may be of any of its cards."""
    if host.is_system or not host.groups:
        return True
    if stated.cages and not any(_is_its_cage(cage, group) for cage in stated.cages for group in host.groups):
        return False
    if stated.counts and not any(_has_ports(host, count) for count in stated.counts):
        return False
    return not all(group.cage_gbps for group in host.groups) or _is_fast_enough(stated, host)


def fitting_members(stated: StatedPorts, members: tuple[Host, ...]) -> tuple[Host, ...]:
    """The members of a family that the words describe. A card is sold by its fastest speed."""
    fitting = tuple(host for host in members if fits(stated, host))
    if not stated.gbps or not all(host.is_card for host in fitting):
        return fitting
    if sold_so := tuple(host for host in fitting if stated.gbps in _fastest_by_protocol(host)):
        return sold_so
    if stated.gbps < _SLOWEST_FOUR_LANE_CARD_GBPS:
        return tuple(host for host in fitting if all(group.lanes == 1 for group in host.groups))
    return fitting


def models_described(catalog: Catalog, stated: StatedPorts, host: Host) -> tuple[Host, ...]:
    """The models of a host's family that the words describe, and whose names are nearest to its own."""
    relatives = dict.fromkeys(member for family in host.families for member in catalog.members[family])
    relatives.pop(host, None)
    fitting = fitting_members(stated, tuple(relatives))
    shared = {other: Prefix.similarity(other.model, host.model) for other in fitting}
    return tuple(other for other in fitting if shared[other] == max(shared.values()))


def is_a_slower_variant(stated: StatedPorts, host: Host, other: Host) -> bool:
    """Whether the words give all the cages of a slower variant, as "32 x 100G" does for the SN3700C."""
    if not other.model.startswith(host.model) or not stated.gbps or stated.gbps >= _fastest(host):
        return False
    counts = {*stated.counts, *(speed.times for speed in stated.speeds)}
    return any(group.cage_gbps == stated.gbps and group.count in counts for group in other.groups)


def ports_in_brief(host: Host) -> str:
    """A host's cages and its fastest speed, as in "32 × QSFP56, at up to 200 Gb/s"."""
    cages = " and ".join(map(str, host.groups))
    return f"{cages}, at up to {_fastest(host):g} Gb/s" if _fastest(host) else cages


def _is_its_cage(cage: FormFactor, group: PortGroup) -> bool:
    """An older cage of the same shell will do, if it carries the ports' fastest link."""
    if group.cage is None or cage.shape == group.cage.id:
        return True
    if cage.shell != group.cage.shell:
        return False
    if not (cage.lanes and cage.lane_gbps and group.cage.lane_gbps):
        return True  # "QSFP" names no generation
    if cage.lanes != group.cage.lanes:
        return False
    return cage.lanes == 8 or _fastest_link(group) <= cage.lanes * cage.lane_gbps <= group.cage_gbps


def _has_ports(host: Host, count: int) -> bool:
    """A switch's ports may be counted by group, all together, or as the links that its cages split into."""
    cages = [group.count or 0 for group in host.groups]
    if not all(cages):
        return True
    if host.is_card:
        return count == sum(cages)
    alike = [sum(other.count or 0 for other in host.groups if other.cage == group.cage) for group in host.groups]
    return any(count % some == 0 for some in (*cages, *alike)) or 0 <= count - sum(cages) <= _MANAGEMENT_PORTS


def _is_fast_enough(stated: StatedPorts, host: Host) -> bool:
    if stated.lane_gbps > max(group.lane_gbps or 0 for group in host.groups):
        return False
    fastest = _fastest(host)
    in_all = sum((group.count or 0) * min(group.cage_gbps, fastest) for group in host.groups)
    may_be_a_sum = host.is_switch or any(speed.gbps == fastest for speed in stated.speeds)
    for speed in stated.speeds:
        if speed.gbps > fastest and not (may_be_a_sum and speed.total_gbps == in_all):
            return False
        if all(group.count for group in host.groups) and speed.total_gbps > in_all:
            return False
    return True


def _fastest(host: Host) -> float:
    """A switch is sold by what a cage carries, and a card by its fastest link."""
    return max(group.cage_gbps if host.is_switch else _fastest_link(group) for group in host.groups)


def _fastest_link(group: PortGroup) -> float:
    return max((rate.gbps for rates in group.rates.values() for rate in rates), default=group.cage_gbps)


def _fastest_by_protocol(host: Host) -> set[float]:
    return {max(rate.gbps for rate in rates) for group in host.groups for rates in group.rates.values() if rates}
