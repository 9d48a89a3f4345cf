"""What a review gives. Fields with a default are missing from reviews that earlier releases stored."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict  # pydantic cannot read that of Python 3.11

from fabrickb.kb.graph.provenance import Citation
from fabrickb.kb.purchasing.design.model import DesignComparison

Severity = Literal["error", "warning", "note"]
RowStatus = Literal["checked", "not_hardware", "not_judged", "not_understood"]
ReviewVerdict = Literal["approve", "incomplete", "reject"]


class Place(NamedTuple):
    sheet: str | None
    row: int


@dataclass
class SheetMapping:
    """How a sheet was read: for each meaning, the header of its column."""

    sheet: str | None
    kind: Literal["quote", "schedule", "nodes", "other"]
    header_row: int | None
    columns: dict[str, str]


class FixPart(TypedDict):
    part: str | None
    part_id: NotRequired[str | None]
    order_number: str | None
    quantity: int
    role: str


Fix = TypedDict(
    "Fix",
    {
        "part": str,
        "part_id": NotRequired[str | None],
        "order_number": str | None,
        "quantity": int,
        "role": str,
        "verdict": str,
        "with": list[FixPart],
        "instruction": NotRequired[str],  # the whole fix, as one thing to do
    },
)


@dataclass
class ReviewFinding:
    sheet: str | None
    row: int
    related_rows: list[int]
    severity: Severity
    dimension: str
    message: str
    fixes: list[Fix]
    sources: tuple[Citation, ...]
    rule: str | None = None


@dataclass
class RowReport:
    sheet: str | None
    row: int
    status: RowStatus
    subject: str | None = None  # the part or the link that the row is about, by which revisions are matched
    part_ids: tuple[str, ...] = ()  # of the catalog's parts and hosts that the row names
    host_ids: tuple[str, ...] = ()


@dataclass
class Network:
    """The links that a file implies among hosts that reach each other."""

    protocol: str | None
    server_links: int
    switch_links: int
    oversubscription: float | None  # the leaves' bandwidth to servers over that to other switches
    rate_gbps: float | None  # of most of its links
    hosts: list[str]  # their models
    size: str | None = None  # the quantity column, where the quote has one for each of several cluster sizes
    host_ids: list[str | None] = field(default_factory=list)  # one for each of `hosts`


@dataclass
class ReviewRecord:
    id: str
    name: str
    verdict: ReviewVerdict
    summary: str
    file_sha256: str
    kb_version: str
    reviewed_at: str
    revises: str | None = field(default=None, kw_only=True)  # the id of the review that this one follows
    superseded_by: str | None = field(default=None, kw_only=True)  # the id of the current revision, unless this is it
    owner: str | None = field(default=None, kw_only=True)  # the name of the key that it belongs to, once it is stored


@dataclass
class Review(ReviewRecord):
    findings: list[ReviewFinding]
    not_checked: list[str]
    mappings: list[SheetMapping]
    rows: list[RowReport]
    networks: list[Network] = field(default_factory=list)
    ask_the_seller: list[str] = field(default_factory=list)
    dropped_corrections: list[str] = field(default_factory=list)  # those of the earlier revision that no longer fit
    design: DesignComparison | None = None
