"""The parts that are worth offering, and their order of likeness to a given part."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import ne
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.parts import CABLES, FIBER, TRANSCEIVER, Part, Plug
from fabrickb.kb.catalog.standards import OpticalStandard
from fabrickb.kb.compatibility.suggest.shortlist import shortlist
from fabrickb.kb.graph.provenance import Provenance

Makers = frozenset[Concept | None]
_OF_A_MAKER = 3  # parts kept from one host maker among those that are alike in every deciding fact
_OF_THE_REST = 3
_OF_ALL_MAKERS = 5  # of those, the ones tried for a part or a host of some other maker


class _Sort(NamedTuple):
    """The facts of a part that decide what else must be bought with it."""

    mode: Concept | None
    kind: str | None
    legs: tuple[int, int]  # of a fiber, and of a cable
    multiplexing: str | None


@dataclass(slots=True)
class _Traits:
    """What parts are compared by, worked out once for each."""

    part: Part
    sort: _Sort
    lane_gbps: float | None
    standard: OpticalStandard | None
    reach_m: float
    plugs: tuple[object, ...]  # each fact of both ends
    protocols: frozenset[str]
    doubtful: bool
    from_tables: bool  # whether it was read from its maker's tables, and not from a weak list


class CandidateParts:
    """The catalog parts that searches try.

    Of parts alike in every deciding fact only a few are kept, so a large catalog costs no more to search.
    """

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.like: Callable[[Part], list[Part]] = lru_cache(4096)(self._like)
        self.like_for: Callable[[Part, Makers], list[Part]] = lru_cache(4096)(self._like_for)
        self.transceivers_for: Callable[[Makers], list[Part]] = lru_cache(256)(self._transceivers_for)
        self._tiers = lru_cache(2048)(self._tiers_for)

    def prepare(self) -> None:
        """Chooses the parts, and works out what they are compared by."""
        _ = self._peers, self._places

    @cached_property
    def parts(self) -> list[Part]:
        """One entry for each part or range of lengths, the best attested first."""
        host_makers = {host.maker for host in self._catalog.hosts.values()}
        alike: dict[object, list[Part]] = defaultdict(list)
        for part in shortlist(self._catalog, max(_OF_A_MAKER, _OF_THE_REST)):
            if part.variant_of is None and part.at_least(None) and "lead" not in _levels(part.provenance):
                maker = part.maker if part.maker in host_makers else None
                alike[part.kind, part.plug, part.far_plug, part.protocols, part.optics, maker].append(part)
        kept: list[Part] = []
        for group in alike.values():
            group.sort(key=self.standing)
            most = _OF_A_MAKER if group[0].maker in host_makers else _OF_THE_REST
            lengths = {part.length_m: part for part in reversed(group) if part.length_m}
            kept += dict.fromkeys([*group[:most], *lengths.values()])
        return sorted(kept, key=self.standing)

    def standing(self, part: Part) -> tuple[bool, bool, int, str]:
        """A sort key that puts authored, listed and well-attested parts first."""
        listed = any(statement.says == "listed" for statement in self._catalog.statements.on_part(part))
        return part.generated, not listed, part.provenance.of().level.position, part.model

    @cached_property
    def transceivers(self) -> list[Part]:
        return [part for part in self.parts if part.kind == TRANSCEIVER and part.plug]

    def _transceivers_for(self, makers: Makers) -> list[Part]:
        """Those of these makers, and the best attested few of each design."""
        return [part for part in self.transceivers if part not in self._spare or _is_for(part, makers)]

    @cached_property
    def _spare(self) -> set[Part]:
        """The transceivers beyond the best attested few of their design, which are tried only for their own maker."""
        seen, spare = Counter[object](), set()
        for part in self.transceivers:
            design = part.plug, part.protocols, part.optics
            seen[design] += 1
            if seen[design] > _OF_ALL_MAKERS:
                spare.add(part)
        return spare

    @cached_property
    def cables(self) -> list[Part]:
        return [part for part in self.parts if part.kind in CABLES and part.plug]

    @cached_property
    def fibers(self) -> list[Part]:
        return [part for part in self.parts if part.kind == FIBER]

    @cached_property
    def _traits(self) -> dict[Part, _Traits]:
        return {part: _traits_of(part) for part in self.parts}

    @cached_property
    def _places(self) -> dict[Part, int]:
        return {part: place for place, part in enumerate(self.parts)}

    @cached_property
    def _peers(self) -> dict[str, list[list[Part]]]:
        """The cables, the fibers and the transceivers, each in groups that always fall into one tier."""
        peers = {}
        for pool, parts in (("cables", self.cables), (FIBER, self.fibers), (TRANSCEIVER, self.transceivers)):
            groups = defaultdict(list)
            for part in parts:
                traits, is_spare = self._traits[part], part in self._spare
                coded_for = part.coded_for if is_spare else None
                groups[traits.sort, traits.doubtful, traits.from_tables, part.maker, coded_for, is_spare].append(part)
            peers[pool] = list(groups.values())
        return peers

    def _like(self, part: Part) -> list[Part]:
        """Parts that could do the same job, the least changed first."""
        mine, traits = _traits_of(part), self._traits

        def order(other: Part) -> tuple[object, ...]:
            theirs = traits[other]
            return _major_differences(mine.sort, theirs.sort, theirs.doubtful), _minor_differences(mine, theirs)

        if part.kind == FIBER or part.is_cable:
            return sorted(self.cables if part.is_cable else self.fibers, key=order)
        return sorted(self.transceivers_for(frozenset([part.maker])), key=order)

    def _like_for(self, part: Part, makers: Makers) -> list[Part]:
        """As `like`, for hosts of these makers: among parts of one sort, their own come before any other maker's."""
        return list(self.likest(part, makers, None))

    def likest(self, part: Part, makers: Makers, fits: Callable[[Part], bool] | None) -> Iterator[Part]:
        """Those of `like_for` that fit. Only as many are ranked as the caller takes."""
        traits, places = self._traits, self._places
        mine = traits.get(part) or _traits_of(part)
        for tier in self._tiers(mine.sort, part.is_cable, None if part.is_cable else part.maker, makers):
            fitting = list(filter(fits, tier))
            if len(fitting) > 1:
                fitting.sort(key=lambda other: (_minor_differences(mine, traits[other]), places[other]))
            yield from fitting

    def _tiers_for(self, sort: _Sort, is_cable: bool, maker: Concept | None, makers: Makers) -> list[list[Part]]:
        """The parts to try for one of this sort and maker, grouped by their major differences, the fewest first."""
        tiers: dict[tuple[object, ...], list[Part]] = defaultdict(list)
        pool = FIBER if sort.kind == FIBER else TRANSCEIVER
        with_own_maker = makers | {maker}
        for peers in self._peers["cables" if is_cable else pool]:
            other = peers[0]
            if not is_cable and other in self._spare and not _is_for(other, with_own_maker):
                continue
            theirs, is_foreign = self._traits[other], other.maker not in makers
            doubtful = theirs.doubtful and (is_foreign or not theirs.from_tables)
            tiers[_major_differences(sort, theirs.sort, doubtful), is_foreign] += peers
        return [tiers[differences] for differences in sorted(tiers)]


def _is_for(part: Part, makers: Makers) -> bool:
    """Whether a part is made by one of these makers, or coded for one."""
    return part.maker in makers or (part.coded_for or part.maker) in makers


@lru_cache(4096)
def _levels(provenance: Provenance) -> tuple[str, ...]:
    return tuple(provenance.of(fact).level.name for fact in ("plug", "protocol"))


def is_doubtful(part: Part) -> bool:
    """Whether a part is offered only where nothing better attested will do."""
    return part.generated or "weak" in _levels(part.provenance) or (part.kind != FIBER and not part.protocols)


def _traits_of(part: Part) -> _Traits:
    plug, optics = part.plug or Plug(), part.optics
    return _Traits(
        part=part,
        sort=_Sort(
            optics.mode, part.kind, (optics.legs, part.far_plug.legs if part.far_plug else 1), optics.multiplexing
        ),
        lane_gbps=optics.lane_gbps or plug.lane_gbps,
        standard=optics.standard,
        reach_m=optics.reach_m or 0,
        plugs=(*plug, *(part.far_plug or plug)),
        protocols=frozenset(part.protocols),
        doubtful=is_doubtful(part),
        from_tables=part.generated and "weak" not in _levels(part.provenance),
    )


def _major_differences(mine: _Sort, theirs: _Sort, doubtful: bool) -> tuple[bool, ...]:
    """The differences that change what else must be bought, or how far the facts can be trusted."""
    return (
        mine.mode is not theirs.mode,
        mine.kind != theirs.kind,
        mine.legs != theirs.legs,
        doubtful,
        mine.multiplexing != theirs.multiplexing,
    )


def _minor_differences(mine: _Traits, theirs: _Traits) -> tuple[object, ...]:
    """A sort key for parts with the same major differences from one, the weightiest difference first."""
    part, other = mine.part, theirs.part
    return (
        theirs.doubtful,
        mine.lane_gbps != theirs.lane_gbps,
        mine.standard is not theirs.standard,
        part.maker is not None and part.maker is not other.maker,
        theirs.reach_m < mine.reach_m,
        0 if mine.plugs == theirs.plugs else sum(map(ne, mine.plugs, theirs.plugs)),
        abs(theirs.reach_m - mine.reach_m),
        mine.protocols != theirs.protocols,
        other.withdrawn,
        -Prefix.similarity(part.model, other.model),
    )
