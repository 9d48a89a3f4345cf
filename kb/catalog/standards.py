"""Rates, form factors, optics and the tables that relate them."""

from dataclasses import dataclass
from typing import NamedTuple, final

from fabrickb.kb.base.memo import copy_without_caches
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.graph.provenance import Backing, Bibliography, Citation, Provenance
from fabrickb.kb.graph.triples import Node, Triples

INFINIBAND = "infiniband"
ETHERNET = "ethernet"


@dataclass(frozen=True, eq=False)
class Rate:
    id: str
    label: str
    protocol: str
    gbps: float
    lanes: int
    lane_gbps: float
    fec: str | None
    sources: tuple[Citation, ...]

    def __str__(self) -> str:
        return self.label


@final
@dataclass(frozen=True, eq=False)
class FormFactor:
    id: str
    label: str
    shape: str  # the form factor that this is one speed or style of, else its own id
    shell: str
    lanes: int | None
    lane_gbps: float | None
    heat_sink: Concept | None
    has_heat_sink_styles: bool
    ethernet_only: bool

    def __str__(self) -> str:
        return self.label


class CageFit(NamedTuple):
    fit: str
    adapter: Concept | None
    maker: Concept | None
    backing: Backing


class Reach(NamedTuple):
    grade: Concept | None
    length_m: float


class Optics(NamedTuple):
    """The optical side of a transceiver or a fiber. Lanes and speed are those of one optical port."""

    standard: "OpticalStandard | None" = None
    type: Concept | None = None
    ports: int = 1
    gbps: float | None = None
    lanes: int | None = None
    lane_gbps: float | None = None
    multiplexing: str | None = None
    wavelengths_nm: tuple[float, ...] = ()
    mode: Concept | None = None
    connector: Concept | None = None
    polish: Concept | None = None
    reaches: tuple[Reach, ...] = ()
    splitter_reach_m: float | None = None
    disputed_reach_m: float | None = None
    uniform_fibers: bool = False
    grade: Concept | None = None
    far_connector: Concept | None = None
    far_polish: Concept | None = None
    legs: int = 1
    fault: str | None = None  # what makes a described cord unfit to join two transceivers
    cords: int | None = 1  # that a description names; None where it may mean one or two

    @property
    def reach_m(self) -> float | None:
        return max([reach.length_m for reach in self.reaches]) if self.reaches else None

    def reach_on(self, grade: Concept) -> Reach | None:
        """The reach that is certain on a grade of fiber: its own, or else that on a worse one."""
        no_better = [r for r in self.reaches if r.grade is None or grade_rank(r.grade) <= grade_rank(grade)]
        return max(no_better, key=lambda reach: reach.length_m, default=None)


@final
@dataclass(frozen=True, eq=False)
class OpticalStandard:
    id: str
    label: str
    gbps: float
    optics: Optics  # `optics.standard` is the engine, if this standard is two of another
    fec_in_module: bool
    provenance: Provenance

    def __str__(self) -> str:
        return self.label


class Interoperation(NamedTuple):
    a: OpticalStandard
    b: OpticalStandard
    relation: str
    legs: int | None
    max_length_m: float | None
    condition: str | None
    note: str | None
    backing: Backing


class CableLimit(NamedTuple):
    kind: str
    min_lane_gbps: float
    max_length_m: float
    sources: tuple[Citation, ...]


def grade_rank(grade: Concept) -> int:
    return int(grade.values["position"][0])


class Standards:
    def __init__(self, triples: Triples, concepts: dict[str, Concept], bibliography: Bibliography) -> None:
        self.concepts = concepts
        rates = [_rate(node, bibliography) for node in triples.of_type("Rate")]
        self.rates = {rate.id: rate for rate in sorted(rates, key=lambda rate: (-rate.gbps, -rate.lane_gbps))}
        self.form_factors = {node.id: self._form_factor(node) for node in triples.of_type("FormFactor")}
        self.optical: dict[str, OpticalStandard] = {}
        for node in sorted(triples.of_type("OpticalStandard"), key=lambda node: "opticalStandard" in node.values):
            self.optical[node.id] = self._optical_standard(node, bibliography)
        self.fits = {
            (cage, plug): CageFit(
                node.text("fit") or "",
                self.concept(node, "adapter"),
                self.concept(node, "maker"),
                bibliography.provenance(node).of(),
            )
            for node in triples.of_type("CageFit")
            for cage in node.texts("cage")
            for plug in node.texts("formFactor")
        }
        pairs = [self._interoperation(node, bibliography) for node in triples.of_type("Interoperation")]
        self.interoperations = {key: pair for pair in pairs for key in ((pair.a, pair.b), (pair.b, pair.a))}
        tolerances = {node.id: node.numbers("value")[0] for node in triples.of_type("Tolerance")}
        self._lane_tolerance = tolerances["LaneTolerance"]
        self.cable_limits = [
            CableLimit(
                node.notation("kind") or "",
                node.numbers("minLaneGbps")[0],
                node.numbers("maxLengthM")[0],
                bibliography.cited(node),
            )
            for node in triples.of_type("CableLimit")
        ]

    def with_concepts(self, concepts: dict[str, Concept]) -> "Standards":
        """The very same rates, form factors and optics, among more concepts."""
        standards = copy_without_caches(self)
        standards.concepts = concepts
        return standards

    def concept(self, node: Node, name: str) -> Concept | None:
        key = node.text(name)
        return self.concepts[key] if key else None

    def form_factor(self, node: Node, name: str) -> FormFactor | None:
        key = node.text(name)
        return self.form_factors[key] if key else None

    def listed_rates(self, node: Node) -> tuple[Rate, ...]:
        """The rates that a node names, fastest first."""
        named = node.texts("rate")
        return tuple(rate for rate in self.rates.values() if rate.id in named) if named else ()

    def lane_limit(self, nominal_gbps: float) -> float:
        """The speed at which a lane of this nominal speed gives out. FDR's 14G still runs on the 10G lanes of QSFP+."""
        return nominal_gbps * self._lane_tolerance

    def at_speed(self, form: FormFactor, lane_gbps: float | None) -> FormFactor:
        """Devices name a family loosely: a 200G QSFP56 module says QSFP28, and a 100G one may say QSFP+."""
        if not lane_gbps or not form.lanes or (form.lanes == 8 and lane_gbps <= (form.lane_gbps or 0)):
            return form
        fast_enough = [
            other
            for other in self.form_factors.values()
            if (other.shell, other.lanes) == (form.shell, form.lanes) and other.shape == other.id
            if self.lane_limit(other.lane_gbps or 0) > lane_gbps
        ]
        return min(fast_enough, key=lambda other: other.lane_gbps or 0, default=form)

    def twin_of(self, engine: OpticalStandard) -> OpticalStandard | None:
        return next((standard for standard in self.optical.values() if standard.optics.standard is engine), None)

    def stated_optics(self, node: Node) -> Optics:
        """The optical facts that a node itself states."""
        standard = node.text("opticalStandard")
        return Optics(
            standard=self.optical[standard] if standard else None,
            type=self.concept(node, "opticType"),
            ports=node.integer("opticalPorts") or 1,
            mode=self.concept(node, "fiberMode"),
            connector=self.concept(node, "connector"),
            polish=self.concept(node, "polish"),
            reaches=tuple(Reach(self.concept(r, "fiberGrade"), r.numbers("lengthM")[0]) for r in node.nodes("reach")),
            splitter_reach_m=node.number("splitterReachM"),
            disputed_reach_m=node.number("disputedReachM"),
            uniform_fibers=node.flag("uniformFibers"),
            grade=self.concept(node, "fiberGrade"),
            far_connector=self.concept(node, "farConnector"),
            legs=node.integer("count") or 1,
        )

    def _form_factor(self, node: Node) -> FormFactor:
        shape = node.node("shape") or node
        return FormFactor(
            id=node.id,
            label=node.label,
            shape=shape.id,
            shell=node.text("shellFamily") or node.id,
            lanes=node.integer("lanes"),
            lane_gbps=node.number("laneGbps"),
            heat_sink=self.concept(node, "heatSink"),
            has_heat_sink_styles=shape.flag("hasHeatSinkStyles"),
            ethernet_only=any(form.flag("ethernetOnly") for form in (node, *node.nodes("shellFamily"))),
        )

    def _optical_standard(self, node: Node, bibliography: Bibliography) -> OpticalStandard:
        stated, gbps, lanes = self.stated_optics(node), node.numbers("gbps")[0], node.integer("opticalLanes")
        optics = stated._replace(
            gbps=gbps / stated.ports,
            lanes=lanes and lanes // stated.ports,
            lane_gbps=node.number("opticalLaneGbps"),
            multiplexing=node.text("multiplexing"),
            wavelengths_nm=node.numbers("wavelengthNm"),
        )
        return OpticalStandard(
            node.id, node.label, gbps, optics, node.flag("fecInModule"), bibliography.provenance(node)
        )

    def _interoperation(self, node: Node, bibliography: Bibliography) -> Interoperation:
        return Interoperation(
            self.optical[node.texts("standardA")[0]],
            self.optical[node.texts("standardB")[0]],
            node.texts("relation")[0],
            node.integer("count"),
            node.number("maxLengthM"),
            node.text("condition"),
            node.text("note"),
            bibliography.provenance(node).of(),
        )


def _rate(node: Node, bibliography: Bibliography) -> Rate:
    return Rate(
        id=node.id,
        label=node.label,
        protocol=node.texts("protocol")[0],
        gbps=node.numbers("gbps")[0],
        lanes=int(node.numbers("lanes")[0]),
        lane_gbps=node.numbers("laneGbps")[0],
        fec=node.text("fec"),
        sources=bibliography.cited(node),
    )


def completed(stated: Optics) -> Optics:
    """The optics with what they lack taken from their standard or their optic type. Twin standards become engines."""
    if stated.standard is None:
        modes = [mode for known in (stated.type, stated.grade) if known for mode in known.related("fiber_mode")]
        return stated._replace(mode=stated.mode or next(iter(modes), None))
    usual = stated.standard.optics
    connector = stated.connector
    if connector is None or (usual.connector and connector in usual.connector.related("broader")):
        connector = usual.connector
    optics = stated._replace(
        standard=usual.standard or stated.standard,
        type=stated.type or usual.type,
        ports=max(stated.ports, usual.ports),
        gbps=usual.gbps,
        lanes=usual.lanes,
        lane_gbps=usual.lane_gbps,
        multiplexing=usual.multiplexing,
        wavelengths_nm=usual.wavelengths_nm,
        mode=stated.mode or usual.mode,
        connector=connector,
        polish=stated.polish or usual.polish,
        reaches=_reaches(stated.reaches, usual.reaches),
    )
    if usual.standard:
        return completed(optics)
    if optics.ports == 2 and usual.lanes == 8 and usual.gbps:  # one eight-lane standard, through two connectors
        return optics._replace(lanes=4, gbps=usual.gbps / 2)
    return optics


def _reaches(stated: tuple[Reach, ...], usual: tuple[Reach, ...]) -> tuple[Reach, ...]:
    """A part's reaches by grade. The standard fills in a grade only if the part reaches as far as the standard does."""
    graded = {reach.grade: reach.length_m for reach in usual if reach.grade}
    if not stated or not graded:
        return stated or usual
    if stated[0].grade is None:
        limit, best = stated[0].length_m, max(graded.values())
        if limit > best:
            return (Reach(max(graded, key=grade_rank), limit), *(reach for reach in usual if reach.length_m < best))
        if limit in graded.values():
            return tuple(Reach(grade, min(limit, length)) for grade, length in graded.items())
        # A shortened part's reach is quoted on the best fiber. It shrinks on the others as the standard's does.
        return tuple(Reach(grade, length * limit // best) for grade, length in graded.items())
    own = {reach.grade: reach.length_m for reach in stated if reach.grade}
    if all(length >= graded.get(grade, float("inf")) for grade, length in own.items()):
        best_own = max(own.values())
        own = {grade: min(length, best_own) for grade, length in graded.items()} | own
    return tuple(Reach(grade, length) for grade, length in own.items())
