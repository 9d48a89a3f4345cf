"""What lists can be filtered by, and how a record is held against a filter."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from fabrickb.kb.base.paging import MAX_LIMIT, Paging, Text
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.catalog.parts import FIBER
from fabrickb.kb.compatibility.results import Protocol

Figure = Annotated[float | None, Field(allow_inf_nan=False)]
Level = Literal["first_hand", "maker_copy", "derived", "second_hand", "weak", "lead"]


class _Hardware(Paging):
    q: Text = Field(default=None, description="Words that the record must hold, or a piece of any of its numbers")
    maker: Text = None
    protocol: Protocol | None = None
    form_factor: Text = None
    heat_sink: Literal["finned", "flat"] | None = None
    rate: Text = Field(default=None, description="A rate's label, such as NDR, or a speed, such as 400G")
    rate_gbps: Figure = Field(default=None, description="The top speed of one link")
    min_rate_gbps: Figure = None
    max_rate_gbps: Figure = None
    lane_gbps: Figure = None
    min_power_w: Figure = None
    max_power_w: Figure = None
    order_number: Text = None
    evidence_level: Level | None = None


class PartFilter(_Hardware):
    kind: Literal["transceiver", "dac", "acc", "aec", "aoc", "fiber", "adapter"] | None = None
    orderable: bool | None = None
    withdrawn: bool | None = None
    variant_of: Text = None
    lanes: int | None = None
    links: int | None = None
    legs: int | None = None
    far_form_factor: Text = None
    far_heat_sink: Literal["finned", "flat"] | None = None
    optical_standard: Text = None
    optic_type: Text = None
    fiber: Literal["smf", "mmf"] | Text = Field(default=None, description="Or a grade, such as OM4, or a part number")
    fiber_grade: Text = None
    connector: Text = None
    polish: Literal["apc", "upc"] | None = None
    reach_m: Figure = None
    min_reach_m: Figure = None
    max_reach_m: Figure = None
    length_m: Figure = None
    min_length_m: Figure = None
    max_length_m: Figure = None


class HostFilter(_Hardware):
    kind: Literal["switch", "line_card", "nic", "dpu", "system"] | None = None
    family: Text = None
    cages: int | None = None
    min_cages: int | None = None
    max_cages: int | None = None


class PartListFilter(PartFilter):
    host: Text = Field(default=None, description="Only parts that work in this host or family, each with its verdict")


class HostListFilter(HostFilter):
    part: Text = Field(default=None, description="Only hosts that this part works in, each with its verdict")


class _Fits(Paging):
    verdict: Literal["compatible", "conditional", "unknown", "incompatible"] | None = Field(
        default=None, description="Only this verdict; by default, compatible and conditional"
    )


class FittingPartFilter(PartFilter, _Fits):
    pass


class FittingHostFilter(HostFilter, _Fits):
    pass


class ConceptFilter(Paging):
    q: Text = Field(default=None, description="Words that the concept's names or note must hold")
    type: Text = Field(default=None, description="Such as fabric, mechanism, problem or form_factor")


class SearchFilter(Paging):
    q: str = Field(min_length=1, max_length=2000, pattern=r"\S")
    kind: Literal["passage", "concept", "part", "host"] | None = None
    limit: int = Field(default=10, ge=0, le=MAX_LIMIT)
    offset: int = Field(default=0, ge=0, le=MAX_LIMIT)


class ClaimFilter(Paging):
    source: Annotated[str | None, Field(max_length=1000)] = None
    subject: Text = None
    property: Text = None
    status: Text = None


def matches(record: object, wanted: Mapping[str, object]) -> bool:
    """Whether a record has each wanted value.

    `min_x` and `max_x` bound the number `x`; a singular such as `protocol` looks in the list `protocols`. Text is
    compared as part numbers are, without case, spaces or dashes. A value that is not known matches nothing.
    A fiber carries any protocol.
    """
    return all(_has(record, name, value) for name, value in wanted.items() if value is not None)


def _has(record: object, name: str, wanted: object) -> bool:
    if name == "protocol" and getattr(record, "kind", None) == FIBER:
        return True
    bound, _, bare = name.partition("_")
    if bound in ("min", "max") and isinstance(wanted, int | float):
        held = getattr(record, bare if hasattr(record, bare) else f"max_{bare}")
        return held is not None and bool(held >= wanted if bound == "min" else held <= wanted)
    plural = f"{name[:-1]}ies" if name.endswith("y") else f"{name}s"
    values = [getattr(record, name)] if hasattr(record, name) else getattr(record, plural)
    if isinstance(wanted, str):
        return any(value is not None and fold(str(value)) == fold(wanted) for value in values)
    return wanted in values
