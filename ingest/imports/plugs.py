"""The lanes, rates and protocols of a plug or a cage, read from a row and held against each other."""

from typing import NamedTuple

from fabrickb.ingest.imports.cells import Row
from fabrickb.kb.base.wording import listing, number
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.catalog.parts import Plug, completed_plug
from fabrickb.kb.catalog.standards import ETHERNET, INFINIBAND, FormFactor, Rate, Standards
from fabrickb.kb.text.figures import GBPS, read_speed


class Speeds(NamedTuple):
    protocols: tuple[str, ...]
    named: list[Rate]
    figures: list[tuple[float, tuple[str, ...]]]  # each speed that names no lanes, with the protocols that it is for


def form_factor(row: Row, column: str) -> FormFactor | None:
    concept = row.concept(column, "form_factor")
    return concept and row.catalog.standards.form_factors[concept.id]


def read_plug(row: Row, speeds: Speeds, legs: int = 1) -> Plug:
    form, lanes, top = form_factor(row, "form_factor"), row.whole("lanes"), row.concept("heat_sink", "heat_sink")
    lane_gbps = row.figure("lane_gbps", GBPS)
    if form:
        check_form_factor(row, form, lanes, lane_gbps, top)
    top = top if form and form.has_heat_sink_styles else None
    plug = completed_plug(Plug(form, top, lanes, lane_gbps), row.catalog.standards)
    twin = plug.lanes == 8 and INFINIBAND in speeds.protocols  # an InfiniBand link has at most four lanes
    links = row.whole("links") or max(legs, 2 if twin else 1)
    if links > (plug.lanes or 16) or (plug.lanes or links) % links:
        row.error("links", f"{links} links cannot share the plug's lanes.")
        links = 1
    elif twin and links == 1:
        row.error("links", "Eight lanes of InfiniBand are two links, or more.")
    return plug._replace(links=links)


def check_form_factor(
    row: Row, form: FormFactor, lanes: int | None, lane_gbps: float | None, top: Concept | None
) -> None:
    if form.lanes and lanes and lanes > form.lanes:
        row.error("lanes", f"A {form} has {form.lanes} lanes.")
    if form.lane_gbps and lane_gbps and lane_gbps > row.catalog.standards.lane_limit(form.lane_gbps):
        row.error("lane_gbps", f"The lanes of a {form} run {number(form.lane_gbps)} Gb/s.")
    if form.heat_sink and top and top is not form.heat_sink:
        row.error("heat_sink", f"A {form} has a {form.heat_sink}.")


def named_rate(row: Row, name: str) -> Rate | None:
    rates, concept, key = row.catalog.standards.rates, row.words.named("generation", name), fold(name)
    return row.words.rates.get(key, rates.get(concept.id) if concept else None) if name else None


def read_speeds(row: Row) -> Speeds:
    stated, named, figures = row.protocols("protocols"), list[Rate](), list[tuple[float, tuple[str, ...]]]()
    for item in row.items("rates"):
        speed = read_speed(item)
        if rate := named_rate(row, item):
            named.append(rate)
        elif speed and speed.times == 1:
            figures.append((speed.gbps, (ETHERNET,) if speed.ethernet else ()))
        else:
            row.refuse("rates", "a rate such as NDR, HDR100 or 400GbE", item)
    protocols = _protocols(row, stated, Speeds((), named, figures))
    return Speeds(protocols, named, [(gbps, meant or protocols or (INFINIBAND, ETHERNET)) for gbps, meant in figures])


def _protocols(row: Row, stated: tuple[str, ...], speeds: Speeds) -> tuple[str, ...]:
    """The protocols that the row states, or else those that its rates imply."""
    implied = {rate.protocol for rate in speeds.named}.union(*(meant for _, meant in speeds.figures))
    if stated and (extra := implied - set(stated)):
        row.error("rates", f"One is a rate of {row.catalog.concepts[extra.pop()]}, which is not among the protocols.")
    return stated or tuple(protocol for protocol in (INFINIBAND, ETHERNET) if protocol in implied)


def fitting_rates(row: Row, plug: Plug, gbps: float, protocols: tuple[str, ...]) -> list[Rate]:
    """For each protocol, the widest rate of a speed that one link can carry. The speed may be that of all its links."""
    rates = [rate for rate in row.catalog.standards.rates.values() if carries(plug, rate, row.catalog.standards)]
    for speed in (gbps, gbps / plug.links):
        found = []
        for protocol in protocols:
            if alike := [rate for rate in rates if (rate.protocol, rate.gbps) == (protocol, speed)]:
                found.append(max(alike, key=lambda rate: rate.lanes))
        if found:
            return found
    return []


def carries(plug: Plug, rate: Rate, standards: Standards) -> bool:
    lanes = (plug.lanes or 16) // plug.links
    return rate.lanes <= lanes and rate.lane_gbps < standards.lane_limit(plug.lane_gbps or rate.lane_gbps)


def check_rates(row: Row, plug: Plug, rates: list[Rate]) -> None:
    if beyond := [rate for rate in rates if not carries(plug, rate, row.catalog.standards)]:
        row.error("rates", f"{listing(beyond)} cannot run on {plug}. Check the form factor, the lanes and the links.")
