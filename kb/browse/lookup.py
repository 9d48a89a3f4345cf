"""Tells apart what can be typed into one box: a part or a host, a list of modules, or a question."""

from fabrickb.kb.browse.completions import completions
from fabrickb.kb.browse.words import WordSearch
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.hosts import Host
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.text.entities import Entity, entity_of
from fabrickb.kb.text.host_match import HostMatch
from fabrickb.kb.text.identify import Identified

_SHORTEST_STEM = 4
_MOST_CLOSE = 6


def hardware_named(snapshot: Snapshot, text: str) -> str | None:
    """The key of the one part or host whose name is the whole text. A near miss or a shared name is neither."""
    catalog = snapshot.catalog
    parts, hosts = catalog.part_names.get(text), catalog.host_names.get(text)
    if len(parts) + len(hosts) != 1:
        return None
    if parts:
        return f"part:{parts[0].id}"
    return f"host:{hosts[0].id}" if isinstance(hosts[0], Host) else None


def host_key(catalog: Catalog, found: HostMatch) -> str | None:
    """The key of the host or the family that was named. A described host has none."""
    if found.catalog_id:
        return f"host:{found.catalog_id}"
    named = catalog.host_names.get(found.family) if found.family else []
    return entity_of(named[0]).key if named else None


def label_of(snapshot: Snapshot, id: str, kind: str | None = None) -> str:
    """What to call the record of this id: one of a kind, else a host, a family or a maker."""
    found = (snapshot.entities.get(f"{each}:{id}") for each in ((kind,) if kind else ("host", "concept")))
    return next((entity.label for entity in found if entity), id)


def lists_modules(text: str, found: Identified) -> bool:
    """Whether a text is a device's output, or modules one to a line, and so not a question."""
    from_a_device = bool(found.notes) or any(module.format for module in found.modules)
    return from_a_device or (len(found.modules) > 1 and "?" not in text)


def list_with_stem(snapshot: Snapshot, search: WordSearch, text: str) -> str | None:
    """Gives "parts" or "hosts" if the text is the start of several numbers there, and of none in the other list."""
    catalog = snapshot.catalog
    if " " in text or len(fold(text)) < _SHORTEST_STEM or text.isalpha() or snapshot.entities.concept_named(text):
        return None
    if any(fold(name)[:-1] == fold(text) for name in catalog.part_names.suggest(text)):
        return None  # a part number that lacks one character is a slip, which the answer warns of
    parts = sum(search.has_stem(part, text) for part in catalog.parts.values())
    hosts = sum(search.has_stem(host, text) for host in catalog.hosts.values())
    if parts > 1 and not hosts:
        return "parts"
    return "hosts" if hosts > 1 and not parts else None


def close_records(snapshot: Snapshot, text: str) -> list[Entity]:
    """The parts, hosts and concepts that a name may have been meant for, the likeliest first."""
    catalog, text = snapshot.catalog, text[:200]
    names = [text, *catalog.part_names.suggest(text), *catalog.host_names.suggest(text)]
    names += [completion.name for completion in completions(snapshot, "any", text)]
    found = {}
    for name in names:
        if entity := snapshot.entities.named(name):
            found[entity.key] = entity
    return list(found.values())[:_MOST_CLOSE]
