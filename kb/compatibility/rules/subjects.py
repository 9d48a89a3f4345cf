"""What rules are given: one subject for each list in `lists.py`, and the records that subjects hold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self, TypeVar, final

from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.hosts import Host, PortGroup
from fabrickb.kb.catalog.parts import Part, Plug
from fabrickb.kb.catalog.standards import Interoperation, Rate
from fabrickb.kb.catalog.statements import Statement
from fabrickb.kb.compatibility.results import EndName, Support
from fabrickb.kb.compatibility.rulebook import Rulebook, RuleResult
from fabrickb.kb.graph.provenance import Citation, Provenance
from fabrickb.kb.text.resolve import PartMatch

_S = TypeVar("_S")
Rule = Callable[[_S], list[RuleResult]]
Rates = tuple[Rate, ...]  # fastest first
CITED = 2  # sources cited for each side of a fact; a record lists them all


class Mode(NamedTuple):
    """How a plug is asked to run."""

    protocol: str
    gbps: float | None = None  # of one link
    legs: int = 1  # the ways that a splitter fiber divides each of its links
    divided: bool = False  # whether it may light only some of its optical lanes for a link


@dataclass(slots=True)
class Side:
    """What is known of one end before it is judged."""

    part: Part | None = None
    host: Host | None = None
    groups: frozenset[PortGroup] | None = None
    port: str | None = None
    firmware: str | None = None


@dataclass(slots=True)
class Link:
    """A request for one protocol and one pair of hosts."""

    near: Side
    far: Side
    protocol: str
    fiber: Part | None = None
    second_fiber: Part | None = None
    length_m: float | None = None
    gbps: float | None = None


@final
@dataclass(slots=True)
class End:
    """One end of a link, judged. It is shared between checks, and never changed once it is returned."""

    part: Part
    plug: Plug
    host: Host | None
    results: list[RuleResult]
    severity: int
    rates: Rates = ()
    group: PortGroup | None = None
    port: int | None = None
    links: int = 1
    support: Support = "unlisted"
    seated: bool = True
    settings: list[str] = field(default_factory=list)
    listings: Sequence[Statement] = ()  # the maker's listings of the part for these cages, under this protocol
    # What rules on the whole link have found of this end alone, since it recurs in many links.
    in_links: dict[object, list[RuleResult]] = field(default_factory=dict, init=False, compare=False, repr=False)

    def rate_at(self, gbps: float | None) -> Rate | None:
        """The rate by which this end runs a speed."""
        for rate in self.rates:
            if rate.gbps == gbps:
                return rate
        return None


class Pairing(NamedTuple):
    """How the signals of two transceivers compare."""

    results: list[RuleResult]
    legs: int = 1  # the far ends that one optical port of the faster part serves
    slowed: bool = False  # whether the faster part must drop its lane rate
    table: Interoperation | None = None


class Split(NamedTuple):
    """How the optical lanes at a fiber's head are divided."""

    results: list[RuleResult]
    legs: int = 1


@dataclass(slots=True)
class Subject:
    """Something that rules judge. A rule may look at what the rules before it found, and changes nothing."""

    catalog: Catalog
    rulebook: Rulebook
    results: list[RuleResult] = field(init=False, default_factory=list)
    failed: tuple[str, ...] = field(init=False, default=())  # the dimensions that have failed so far

    def run(self, rules: Sequence[Rule[Self]]) -> list[RuleResult]:
        """Runs the rules in order, and returns all that has been found of this subject."""
        for rule in rules:
            if results := rule(self):
                self.add(results)
        return self.results

    def add(self, results: list[RuleResult]) -> None:
        outcomes = self.rulebook.outcomes
        for result in results:
            outcome = outcomes[result.key]
            if outcome.status == "fail":
                self.failed += (outcome.dimension,)
            elif result.only_if_failing:
                continue
            self.results.append(result)


@dataclass(slots=True)
class PlugInMode(Subject):
    """One plug of a part, and how it is asked to run."""

    part: Part
    plug: Plug
    mode: Mode
    sold_rates: Rates  # the part's own rates in this mode
    speed_result: RuleResult | None  # what is to be said if it is not sold for the speed that was asked for

    def part_says(self, *facts: str) -> tuple[Citation, ...]:
        """The sources of these properties of the part."""
        return self.part.provenance.of(*facts).sources[:CITED]


@dataclass(slots=True)
class PlugInPort(PlugInMode):
    """One plug in one group of a host's ports."""

    host: Host
    group: PortGroup
    number: int | None  # of the cage, if one was named
    # The engine works these out before the rules that read them.
    listings: Sequence[Statement] = ()  # the maker's listings of the part for these cages, under any protocol
    rates: Rates = ()  # those that the part and the port both run
    rate_result: RuleResult | None = None  # how those were found
    support: Support = "unlisted"
    support_statement: Statement | None = None

    @property
    def seated(self) -> bool:
        return "form_factor" not in self.failed

    @property
    def port_provenance(self) -> Provenance:
        return self.group.provenance or self.host.provenance

    def host_says(self, *facts: str) -> tuple[Citation, ...]:
        """The sources of these properties of the ports."""
        return self.port_provenance.of(*facts).sources[:CITED]


@dataclass(slots=True)
class OpticalPath(Subject):
    """Up to two transceivers and their fibers, laid one way round. A splitter's single end is its head."""

    head: Part | None
    leg: Part | None
    head_is_far: bool
    fiber: Part | None
    second_fiber: Part | None
    run_m: float | None
    pairing: Pairing
    split: Split

    @property
    def modules(self) -> list[Part]:
        return [part for part in (self.head, self.leg) if part]

    def side(self, *, on_leg: bool) -> EndName:
        """The end of the link that the fiber's head, or its leg, is at."""
        return "near" if on_leg == self.head_is_far else "far"

    def side_of(self, module: Part) -> EndName | None:
        """The end that a transceiver is at; None if both ends have that part."""
        if self.head is self.leg:
            return None
        return self.side(on_leg=module is self.leg)


@dataclass(slots=True)
class CableRun(Subject):
    """A cable with its own plugs, on the run of a link."""

    cable: Part
    link: Link


@dataclass(slots=True)
class LinkedEnds(Subject):
    """The judged ends of a link. Its results begin with those of the cable or the optical path."""

    link: Link
    near: End
    far: End | None
    gbps: float | None = None
    compared_rates: tuple[Rates, Rates] | None = None  # of the near and the far end, where a common one was sought


@dataclass(slots=True)
class EndOfLink(Subject):
    """One judged end, with what the whole link adds to it."""

    end: End
    firmware: str | None
    issues: list[Statement]  # the known issues and field reports that bear on it
    has_path: bool  # whether a far end or a fiber was given


@dataclass(slots=True)
class NamedPart(Subject):
    """A part as a request named it."""

    found: PartMatch
    protocol: str
