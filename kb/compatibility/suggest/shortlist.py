"""The parts that may be chosen as candidates. A large import is sifted once, and not for each later snapshot."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter

from fabrickb.kb.base.memo import cached_on_owner
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.catalog.record_sets import RecordSet


def shortlist(catalog: Catalog, most: int) -> Iterable[Part]:
    """The parts in order, less those that no statement names and that have `most` equals with earlier numbers."""
    if len(catalog.record_sets) == 1:
        return catalog.parts.values()
    kept = {catalog.parts.get(id) for statement in catalog.statements.all for id in statement.parts}
    for records in catalog.record_sets:
        unused = frozenset(record.id for record in catalog.superseded if record.id in records.wholes)
        kept.update(_first_of_each_design(records, unused, most))
    return filter(kept.__contains__, catalog.parts.values())


@cached_on_owner(2)
def _first_of_each_design(records: RecordSet, unused: frozenset[str], most: int) -> list[Part]:
    alike: dict[object, list[Part]] = defaultdict(list)
    for part in records.wholes.values():
        if part.id not in unused:
            design = part.kind, part.plug, part.far_plug, part.protocols, part.optics, part.length_m
            evidence = tuple((entry.backing.level, entry.covers) for entry in part.provenance.entries)
            alike[design, evidence, part.maker, part.generated, part.at_least(None) is None].append(part)
    kept = []
    for parts in alike.values():
        kept += sorted(parts, key=attrgetter("model"))[:most]
    return kept
