"""What a check takes and gives. The command line, the routes and the answers all use these types."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic.json_schema import SkipJsonSchema

from fabrickb.kb.graph.provenance import Citation
from fabrickb.kb.text.references import HardwareReference

Protocol = Literal["infiniband", "ethernet"]
Verdict = Literal["compatible", "conditional", "unknown", "incompatible"]
Status = Literal["pass", "conditional", "unknown", "fail"]
Support = Literal["listed", "unlisted", "unsupported"]
Role = Literal["module", "far_module", "fiber", "second_fiber"]
EndName = Literal["near", "far"]
Joint = Literal["name", "cage", "ferrule", "span", "link"]  # as fkb:joint defines them

VERDICTS: tuple[Verdict, ...] = ("compatible", "conditional", "unknown", "incompatible")  # by severity


@dataclass(frozen=True)
class CheckRequest:
    module: str
    host: str | None = None
    protocol: Protocol | None = None
    port: str | None = None
    rate_gbps: float | None = None
    firmware: str | None = None
    far_module: str | None = None
    far_host: str | None = None
    far_port: str | None = None
    far_firmware: str | None = None
    fiber: str | None = None
    second_fiber: str | None = None
    length_m: float | None = None


@dataclass
class Finding:
    dimension: str
    status: Status
    rule: str
    message: str
    sources: tuple[Citation, ...]
    end: EndName | None = None
    question: str | None = None  # what to ask the seller, where an answer would settle an open point
    # For the link drawing. The underscore keeps these out of the JSON.
    _joint: SkipJsonSchema[Joint | None] = field(default=None, compare=False, repr=False)
    _side: SkipJsonSchema[EndName | None] = field(default=None, compare=False, repr=False)

    @property
    def joint(self) -> Joint | None:
        """The kind of place on the link that the finding is about."""
        return self._joint

    @property
    def side(self) -> EndName | None:
        """The end that the finding is about, whether it was found in a port or along the path; None for both."""
        return self._side


@dataclass
class Change:
    """The part to use in one role of the request. With no part, the role is to be left empty."""

    part: str | None
    order_number: str | None
    role: Role
    part_id: str | None = None


@dataclass
class Alternative:
    """A part that makes the check pass, with any other changes that it needs."""

    part: str
    order_number: str | None
    role: Role
    verdict: Verdict
    rate_gbps: float | None
    also_change: list[Change]
    part_id: str | None = None


@dataclass
class FieldReport:
    result: str
    text: str
    sources: tuple[Citation, ...]


@dataclass
class Judged:
    """What the names in a request were taken to mean. An id is null for what the catalog has no record of."""

    module: str | None
    host: str | None
    ports: str | None
    far_module: str | None
    far_host: str | None
    far_ports: str | None
    fiber: str | None
    second_fiber: str | None = None
    module_id: str | None = None
    host_id: str | None = None
    far_module_id: str | None = None
    far_host_id: str | None = None
    fiber_id: str | None = None
    second_fiber_id: str | None = None
    _turned: SkipJsonSchema[bool] = field(default=False, compare=False, repr=False)  # for the drawing, as in Finding

    @property
    def turned(self) -> bool:
        """Whether a cable was judged with its far plug in the near host."""
        return self._turned


@dataclass
class CheckResult:
    verdict: Verdict
    summary: str
    support: Support
    protocol: str | None
    rate_gbps: float | None
    judged: Judged
    findings: list[Finding]
    not_checked: list[str]
    notes: list[str]
    settings: list[str]
    field_reports: list[FieldReport]
    alternatives: list[Alternative]
    suggestions: list[str]
    kb_version: str
    suggested: list[HardwareReference] = field(default_factory=list, kw_only=True)  # the records of the suggestions
    right_way_round: CheckRequest | None = field(default=None, kw_only=True)  # where a module and its host were swapped
