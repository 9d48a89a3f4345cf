"""Holds each port name against the ports that its host has."""

from typing import NamedTuple

from fabrickb.kb.catalog.hosts import Host, PortGroup
from fabrickb.kb.catalog.parts import Plug
from fabrickb.kb.purchasing.schedules.checks import Position
from fabrickb.kb.purchasing.schedules.links import Model
from fabrickb.kb.text.ports import MANAGEMENT, Port, groups_of_form, is_interface_name

_UPLINKS = 8  # a switch with no more cages than this may have twisted-pair ports that the catalog leaves out
_SERVICE_CAGES = 2  # a switch's few slow cages, which are taken to follow its main ones


class HostPort(NamedTuple):
    position: Position
    outcome: str | None = None  # what is wrong with the name, or was not checked
    is_cage: bool = False  # whether it is surely a cage, and no twisted-pair port


def locate(model: Model, port: Port | None, from_zero: bool) -> HostPort:
    """`from_zero` says whether the name counts the ports of a card from 0."""
    host, anywhere = model.host, Position(model.text)
    if host is None or port is None:
        return HostPort(anywhere)
    if port.cage is None and port.number is None:
        return HostPort(anywhere, _unmatched(model, port))
    if len(port.other_slot) == 1:
        return HostPort(anywhere, "no-such-slot", is_cage=True)
    groups = groups_of_form(host, port.form_factor)
    if not groups or port.other_slot:  # a longer slot may name another member of a stack
        return HostPort(anywhere, "port-unrecorded")
    if port.cage is None:
        return HostPort(anywhere, _numbered_link(host, port.number or 0))
    if _lacks(model, host, groups, port, from_zero):
        return HostPort(anywhere, "no-such-port", is_cage=True)
    return _in_cage(model, host, groups, port, port.cage)


def is_beyond_its_cages(host: Host, port: Port, group: PortGroup | None) -> bool:
    """Whether a server's cage has a higher number than those of the kind that its plug goes in."""
    if not host.is_system or group is not host.groups[0] or not group.count or group.first_port is not None:
        return False
    is_only_kind = not any(other.cage is group.cage for other in host.groups[1:])
    return is_only_kind and port.cage is not None and port.cage > group.count


def may_be_another_kind(host: Host, port: Port | None, plug: Plug) -> bool:
    """Whether a port that cannot be placed in a group of its switch may be a cage that does not take this plug."""
    cage = port.cage if port else None
    groups = groups_of_form(host, port.form_factor if port else None)
    if cage is not None and any(group.holds(cage) for group in groups):
        return False
    if cage is not None and port and not port.form_factor:
        if _cages(groups) < _last_cage(groups):
            return True  # the catalog leaves some cages out
        groups = [group for group in groups if group.holds(cage) is None]
        if _counts_from_zero(host):
            cage += 1
            if cage > _last_cage(list(host.groups)):
                return True
    if len(host.groups) < 2:
        return False
    return not all(takes(group, plug) for group in _likely_groups(groups, cage))


def most_links(host: Host, group: PortGroup) -> int:
    """The links that one cage can carry, whatever is plugged into it."""
    if group.links and (group.layouts or host.is_system):
        return max([group.links, *(layout.links for layout in group.layouts)])
    return group.lanes or 8


def is_fully_recorded(host: Host) -> bool:
    """Whether the catalog counts all of a host's cages. Some records begin at a later port."""
    firsts = [group.first_port for group in host.groups if group.first_port is not None]
    return all(group.count for group in host.groups) and min(firsts, default=1) <= 1


def _likely_groups(groups: list[PortGroup], cage: int | None) -> list[PortGroup]:
    if len(groups) != 2 or (groups[0].count or 0) <= _UPLINKS or (groups[1].count or 0) > _SERVICE_CAGES:
        return groups
    main, service = groups
    if service.cage is None or service.cage.shell != "sfp":
        return groups
    return [service] if cage is not None and cage > (main.count or 0) else [main]


def takes(group: PortGroup, plug: Plug) -> bool:
    if group.cage is None or plug.form_factor is None:
        return True  # the link check says what is not known
    return group.cage.shell == plug.form_factor.shell and (plug.lanes or 0) <= (group.lanes or 8)


def _unmatched(model: Model, port: Port) -> str | None:
    name = port.label.rpartition(":")[2] if port.slot else port.label
    if model.is_switch and MANAGEMENT.search(name):
        return "management-port"
    if model.is_card or is_interface_name(name) or MANAGEMENT.search(name):
        return "port-not-matched"
    return "port-not-understood"


def _numbered_link(host: Host, number: int) -> str:
    """A server's plain port number may count its cages, its links or its adapters."""
    links = sum((group.count or 0) * most_links(host, group) for group in host.groups[:1])
    links += sum(group.count or 0 for group in host.groups[1:])
    return "port-unrecorded" if is_fully_recorded(host) and number > links else "port-not-matched"


def _lacks(model: Model, host: Host, groups: list[PortGroup], port: Port, from_zero: bool) -> bool:
    """Whether the host surely has no such cage. A node may hold several cards, and number their ports through."""
    if any(group.count is None for group in groups) or (model.is_card and not port.on_one_card):
        return False
    if port.cage == 0:
        return model.is_switch and _counts_from_one(host, groups, port)
    return (port.cage or 0) > _last_cage(groups) - (from_zero and model.is_card)


def _counts_from_one(host: Host, groups: list[PortGroup], port: Port) -> bool:
    if all(group.first_port for group in groups) or (port.form_factor and not port.counts_links):
        return True
    return bool(host.numberings) and all(numbering.first_port for numbering in host.numberings)


def _counts_from_zero(host: Host) -> bool:
    return bool(host.numberings) and not any(numbering.first_port for numbering in host.numberings)


def _cages(groups: list[PortGroup]) -> int:
    return sum(group.count or 0 for group in groups)


def _last_cage(groups: list[PortGroup]) -> int:
    return max(_cages(groups), *(group.last_port or 0 for group in groups))


def _in_cage(model: Model, host: Host, groups: list[PortGroup], port: Port, cage: int) -> HostPort:
    # "QSFP1" counts the cages of that form, whatever their numbers are on the host.
    holding = [group for group in groups if group.holds(cage)]
    if not holding and not port.form_factor and all(group.holds(cage) is False for group in groups):
        return HostPort(Position(model.text), "port-unrecorded")
    if port.sub is not None and not 0 <= port.sub < _sub_ports(host, holding or groups, port):
        return HostPort(Position(model.text), "no-such-sub-port", is_cage=True)
    if holding:
        return HostPort(Position(model.text, _telling_cage(host, holding[0], cage)), is_cage=True)
    return _in_unnumbered_cage(model, host, groups, port)


def _in_unnumbered_cage(model: Model, host: Host, groups: list[PortGroup], port: Port) -> HostPort:
    if port.form_factor and len(groups) < len(host.groups):
        return HostPort(Position(f"{host.model} {groups[0].cage}"), is_cage=True)
    many = model.is_switch and _cages(groups) > _UPLINKS
    return HostPort(Position(model.text), is_cage=many or port.on_one_card or port.counts_links)


def _sub_ports(host: Host, groups: list[PortGroup], port: Port) -> int:
    return max(most_links(host, group) if port.counts_links else group.lanes or 8 for group in groups)


def _telling_cage(host: Host, group: PortGroup, cage: int) -> str | None:
    """The cage to name in the check, where its number can change the verdict."""
    if group.power_exceptions:
        return str(cage)
    return str(group.first_port) if len(host.groups) > 1 else None
