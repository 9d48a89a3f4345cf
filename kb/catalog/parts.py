"""Parts: transceivers, cables, fibers and adapters."""

from dataclasses import dataclass, replace
from typing import NamedTuple, final

from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.readouts import Readout
from fabrickb.kb.catalog.standards import FormFactor, Optics, Rate, Reach, Standards, completed, grade_rank
from fabrickb.kb.graph.provenance import Bibliography, Provenance
from fabrickb.kb.graph.triples import Node, Triples

TRANSCEIVER = "transceiver"
FIBER = "fiber"
DAC = "dac"
CABLES = (DAC, "acc", "aec", "aoc")  # in the order in which they are offered
NO_OPTICS = Optics()


class Plug(NamedTuple):
    form_factor: FormFactor | None = None
    heat_sink: Concept | None = None
    lanes: int | None = None
    lane_gbps: float | None = None
    links: int = 1  # separate links through this one plug
    legs: int = 1  # plugs like this one at this end of a splitter

    def __str__(self) -> str:
        words = [f"{self.legs} ×" if self.legs > 1 else None, self.heat_sink, self.form_factor or "an unknown plug"]
        lanes = f" ({self.lanes} × {self.lane_gbps:g}G)" if self.lanes and self.lane_gbps else ""
        return " ".join(str(word) for word in words if word) + lanes


class Rebadge(NamedTuple):
    maker: Concept
    numbers: tuple[str, ...]


@final
@dataclass(eq=False, slots=True)
class Part:
    """One part. A cable made in several lengths is a part for each length, and one more that stands for them all."""

    id: str
    model: str
    kind: str | None
    provenance: Provenance
    maker: Concept | None = None
    coded_for: Concept | None = None
    order_numbers: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    rebadges: tuple[Rebadge, ...] = ()
    plug: Plug | None = None
    far_plug: Plug | None = None
    protocols: tuple[str, ...] = ()
    rates: tuple[Rate, ...] = ()
    max_power_w: float | None = None
    optics: Optics = NO_OPTICS
    length_m: float | None = None
    max_length_m: float | None = None
    condition: str | None = None
    withdrawn: bool = False
    note: str | None = None
    variant_of: "Part | None" = None
    variants: tuple["Part", ...] = ()  # shortest first
    own_evidence: Provenance | None = None  # for a variant's number, where it differs from its family's
    in_catalog: bool = True
    generated: bool = False  # by a script, from a public source
    readout: Readout | None = None  # what a device read of this very module
    known_as: tuple[str, ...] = ()  # the names by which the user's own lists may know a part that the catalog lacks
    may_be: tuple[str, ...] = ()  # such names that the words around them put in doubt
    departs: bool = False  # whether this is a copy whose own words differ from the record of its model

    def __str__(self) -> str:
        return f"the copy of {self.model}" if self.departs else self.model

    @property
    def base(self) -> "Part":
        return self.variant_of or self

    @property
    def catalog_id(self) -> str | None:
        """The id that results give. A copy and a length without a record have none: their `id` is another part's."""
        is_unrecorded_length = self.variant_of is not None and self.variant_of.id == self.id
        return self.id if self.in_catalog and not is_unrecorded_length else None

    @property
    def is_cable(self) -> bool:
        return self.kind in CABLES or self.far_plug is not None

    @property
    def top_gbps(self) -> float | None:
        """The top speed of one link."""
        return self.rates[0].gbps if self.rates else self.optics.gbps

    @property
    def orderable(self) -> bool:
        """Whether the model names one thing to buy, and not a range of lengths."""
        return self.in_catalog and (self.length_m is not None or not (self.is_cable or self.kind == FIBER))

    def at_least(self, length_m: float | None) -> "Part | None":
        """The shortest orderable length of this part that suffices."""
        lengths = self.base.variants or (self.base,)
        return next((p for p in lengths if p.orderable and (p.length_m or float("inf")) >= (length_m or 0)), None)


def completed_plug(plug: Plug, standards: Standards) -> Plug:
    """The plug with what it lacks taken from its form factor."""
    named = plug.form_factor
    if named is None:
        return plug
    return plug._replace(
        form_factor=standards.form_factors[named.shape],
        heat_sink=plug.heat_sink or named.heat_sink,
        lanes=plug.lanes or named.lanes,
        lane_gbps=plug.lane_gbps or named.lane_gbps,
    )


def read_rebadges(node: Node, standards: Standards) -> tuple[Rebadge, ...]:
    return tuple(
        Rebadge(standards.concepts[sold.texts("maker")[0]], sold.texts("orderNumber")) for sold in node.nodes("soldAs")
    )


def read_parts(triples: Triples, standards: Standards, bibliography: Bibliography) -> dict[str, Part]:
    wholes = [node for node in triples.of_type("Part") if "variantOf" not in node.values]
    parts = {node.id: _part(node, standards, bibliography) for node in wholes}
    lengths: dict[Part, list[Part]] = {}
    for node in triples.of_type("Variant"):
        base = parts[node.texts("variantOf")[0]]
        grade = standards.concept(node, "fiberGrade")
        parts[node.id] = replace(
            base,
            id=node.id,
            model=node.label,
            order_numbers=node.texts("orderNumber"),
            aliases=node.texts("altLabel"),
            rebadges=read_rebadges(node, standards),
            length_m=node.number("lengthM"),
            max_power_w=max(node.numbers("maxPowerW"), default=base.max_power_w),
            optics=base.optics._replace(grade=grade) if grade else base.optics,
            generated=base.generated or node.flag("generated"),
            variant_of=base,
            own_evidence=bibliography.provenance(node) if "evidence" in node.values else None,
        )
        lengths.setdefault(base, []).append(parts[node.id])
    for base, variants in lengths.items():
        base.variants = tuple(sorted(variants, key=lambda part: part.length_m or 0))
        base.max_length_m = max(base.max_length_m or 0, base.variants[-1].length_m or 0)
    return parts


def shortened(optics: Optics, limit: Reach) -> Optics:
    """Optics with an accepted reach, which fills a gap or shortens the reach on its fiber grade and on worse ones."""
    reaches = []
    for reach in optics.reaches:
        is_on_better = limit.grade and reach.grade and grade_rank(reach.grade) > grade_rank(limit.grade)
        reaches.append(reach if is_on_better else reach._replace(length_m=min(reach.length_m, limit.length_m)))
    return optics._replace(reaches=tuple(reaches) or (limit,), disputed_reach_m=None)


def _part(node: Node, standards: Standards, bibliography: Bibliography) -> Part:
    optics = completed(standards.stated_optics(node))
    for accepted in node.nodes("acceptedReach"):
        optics = shortened(optics, Reach(standards.concept(accepted, "fiberGrade"), accepted.numbers("lengthM")[0]))
    for length_m in node.numbers("acceptedReachM"):
        optics = shortened(optics, Reach(None, length_m))
    plug = _plug(node.node("plug"), standards)
    if plug and optics.ports > plug.links and optics.standard and optics.gbps == optics.standard.gbps:
        plug = plug._replace(links=optics.ports)  # each optical port is a whole engine
    return Part(
        id=node.id,
        model=node.label,
        kind=node.notation("kind"),
        provenance=bibliography.provenance(node),
        maker=standards.concept(node, "maker"),
        coded_for=standards.concept(node, "codedFor"),
        order_numbers=node.texts("orderNumber"),
        aliases=node.texts("altLabel"),
        rebadges=read_rebadges(node, standards),
        plug=plug,
        far_plug=_plug(node.node("farPlug"), standards),
        protocols=node.texts("protocol"),
        rates=standards.listed_rates(node),
        max_power_w=max(node.numbers("maxPowerW"), default=None),  # an accepted claim may add a figure
        optics=optics,
        length_m=node.number("lengthM"),
        max_length_m=node.number("maxLengthM"),
        condition=node.text("condition"),
        withdrawn=node.flag("withdrawn"),
        generated=node.flag("generated"),
        note=node.text("note"),
    )


def _plug(node: Node | None, standards: Standards) -> Plug | None:
    if node is None:
        return None
    stated = Plug(
        standards.form_factor(node, "formFactor"),
        standards.concept(node, "heatSink"),
        node.integer("lanes"),
        node.number("laneGbps"),
        node.integer("links") or 1,
        node.integer("count") or 1,
    )
    return completed_plug(stated, standards)
