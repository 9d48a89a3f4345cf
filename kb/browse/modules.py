"""The modules of one paste, with the like ones together and each told from the others."""

from dataclasses import dataclass, field, fields, replace

from fabrickb.kb.base.wording import listing, shorten
from fabrickb.kb.text.identify import Module

_MOST_NAMED = 16


@dataclass
class ModuleGroup:
    """Modules of which the text states the same. A place counts the text's modules from 1."""

    module: Module
    places: list[int] = field(default_factory=list)
    ports: list[str | None] = field(default_factory=list)
    namesake: int | None = None  # the place of the first module with this number, if that one is different
    differences: list[str] = field(default_factory=list)  # the fields in which it is

    @property
    def number(self) -> str | None:
        return self.module.part_number or self.module.product_id

    @property
    def select(self) -> str:
        """What chooses this module for a check. A port or a number may occur twice."""
        return f"#{self.places[0]}"

    @property
    def where(self) -> str:
        """As in "#1 in eth2 and #3 in eth4"."""
        named = []
        for place, port in zip(self.places, self.ports, strict=True):
            named.append(f"#{place} in {shorten(port, 40)}" if port else f"#{place}")
        return listing(named, most=_MOST_NAMED)


def group_modules(modules: list[Module]) -> list[ModuleGroup]:
    groups: dict[str, ModuleGroup] = {}
    for place, module in enumerate(modules, 1):
        group = groups.setdefault(repr(replace(module, port=None)), ModuleGroup(module))
        group.places.append(place)
        group.ports.append(module.port)
    first_of_number: dict[str | None, ModuleGroup] = {}
    for group in groups.values():
        first = first_of_number.setdefault(group.number, group)
        if group.number and first is not group:
            group.namesake, group.differences = first.places[0], _differences(first.module, group.module)
    return list(groups.values())


def _differences(one: Module, other: Module) -> list[str]:
    names = [stated.name for stated in fields(Module) if stated.compare and stated.name != "port"]
    return [name for name in names if getattr(one, name) != getattr(other, name)]
