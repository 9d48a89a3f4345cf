"""A row of parts as a record of the graph."""

import re

from rdflib.term import Node

from fabrickb.ingest.imports.cells import Row, cleaned
from fabrickb.ingest.imports.draft import Draft, concept_node
from fabrickb.ingest.imports.lists import add_own_alias
from fabrickb.ingest.imports.plugs import check_rates, fitting_rates, form_factor, read_plug, read_speeds
from fabrickb.kb.base.wording import number
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.catalog.own import UNNAMED
from fabrickb.kb.catalog.parts import CABLES, FIBER, TRANSCEIVER, Part, Plug, completed_plug
from fabrickb.kb.catalog.standards import ETHERNET, INFINIBAND
from fabrickb.kb.text.described import described_part
from fabrickb.kb.text.descriptions import Reading, description_reader
from fabrickb.kb.text.figures import METRES, WATTS

_ONLY = re.compile(r"\bonly\b", re.IGNORECASE)  # "Ethernet only"
_REACH_ON_GRADE = re.compile(r"\d{1,4} m on OM[1-5](?:, \d{1,4} m on OM[1-5])*")  # "70 m on OM3, 100 m on OM4"


def add_part(draft: Draft, row: Row) -> None:
    inferred = _fill_from_description(row)
    model, maker, kind = row.text("part"), row.text("maker"), row.concept("kind", "part_kind")
    node = draft.record("Part", row.entry.place, fold(maker or ""), fold(model or ""))
    draft.write(
        node,
        row,
        model=("part", model),
        maker=("maker", draft.maker(maker, row.entry.at("maker")) or concept_node(UNNAMED)),
        kind=("kind", kind),
        codedFor=("coded_for", draft.maker(row.text("coded_for"), row.entry.at("coded_for"))),
        orderNumber=("order_number", row.items("order_number")),
        maxPowerW=("max_power_w", row.figure("max_power_w", WATTS)),
        condition=("condition", row.text("condition")),
        note=("note", row.text("note") or row.text("description")),
    )
    draft.back(node, row, inferred=inferred)
    add_own_alias(draft, row, "partName", "part")
    notation = kind and kind.notation
    if notation != FIBER:
        plug = _add_plugs(draft, node, row, notation)
        if notation == TRANSCEIVER:
            _add_transceiver(draft, node, row, plug)
    else:
        _add_optics(draft, node, row)
        far = row.concept("far_connector", "connector")
        draft.write(node, row, farConnector=("far_connector", far), count=("legs", row.whole("legs")))
    if notation in (*CABLES, FIBER):
        length = row.figure("length_m", METRES) or row.figure("reach_m", METRES)
        draft.write(node, row, lengthM=("length_m", length or row.figure("length_m", METRES)))


def _fill_from_description(row: Row) -> bool:
    """Whether the description gave anything that the other cells do not."""
    catalog, description = row.catalog, row.text("description")
    reading = description_reader(catalog).read(description) if description else None
    if reading is None or not reading.describes_a_part:
        return False
    part = described_part(reading, catalog.standards, catalog.as_described)
    _check_description(row, reading, part)
    gaps = {name: value for name, value in _described_cells(row, reading, part).items() if value and not row.text(name)}
    for name, value in gaps.items():
        row.cells[name] = f"{value:.4f}" if isinstance(value, float) else cleaned(str(value))
    row.entry.headers = row.entry.headers | dict.fromkeys(gaps, row.entry.headers.get("description", "description"))
    return bool(gaps)


def _check_description(row: Row, reading: Reading, part: Part) -> None:
    """Reports what the description says that cannot be recorded, or that other cells contradict."""
    plug = part.plug or Plug()
    if reading.split and reading.legs == 1 and not row.text("legs"):
        row.error("legs", "The description is of a splitter. Give its number of legs.")
    if reading.cord_fault or reading.far_polish:
        row.error("description", "A cord that is simplex, pinned, straight or of two polishes cannot be recorded.")
    stated = row.protocols("protocols")
    if INFINIBAND in stated and reading.protocols == (ETHERNET,) and _ONLY.search(reading.text):
        row.error("protocols", "The description says that it is for Ethernet only.")
    top = row.concept("heat_sink", "heat_sink") if reading.heat_sink else None
    if top and plug.heat_sink and top is not plug.heat_sink:
        row.error("heat_sink", f"The description says {plug.heat_sink}.")


def _described_cells(row: Row, reading: Reading, part: Part) -> dict[str, object]:
    plug, far, optics = part.plug or Plug(), part.far_plug or Plug(), part.optics
    protocols = row.protocols("protocols") or part.protocols
    rates = ", ".join(rate.label for rate in part.rates if rate.protocol in protocols)
    return {
        "kind": part.kind,
        "form_factor": plug.form_factor,
        "heat_sink": plug.heat_sink,
        "lanes": plug.lanes,
        "lane_gbps": plug.lane_gbps,
        "links": plug.links > 1 and plug.links,
        "protocols": ", ".join(part.protocols),
        "rates": rates or (part.plug and reading.gbps),
        "max_power_w": part.max_power_w,
        "optical_standard": optics.standard,
        "fiber": optics.grade or reading.mode,
        "connector": reading.connector,
        "polish": reading.polish,
        "reach_m": max((reach.length_m for reach in reading.reaches), default=None),
        "length_m": part.length_m,
        "far_form_factor": far.form_factor,
        "far_heat_sink": far.heat_sink,
        "far_connector": optics.far_connector,
        "legs": reading.legs > 1 and reading.legs,
    }


def _add_plugs(draft: Draft, node: Node, row: Row, kind: str | None) -> Plug:
    speeds, legs = read_speeds(row), (kind in CABLES and row.whole("legs")) or 1
    plug = read_plug(row, speeds, legs)
    if plug.form_factor is None:
        row.error("form_factor", "A value is needed.")
    elif plug.lanes is None:
        row.error("lanes", f"The name {plug.form_factor} does not tell one port from two. Give the lanes: 4 or 8.")
    rates = list(speeds.named)
    for gbps, protocols in speeds.figures:
        rates += (found := fitting_rates(row, plug, gbps, protocols))
        if not found:
            row.error("rates", f"No known rate of {number(gbps)} Gb/s runs on {plug}. Check the lanes and the links.")
    check_rates(row, plug, rates)
    plug = plug._replace(lane_gbps=plug.lane_gbps or max((rate.lane_gbps for rate in rates), default=None))
    draft.write(node, row, protocol=("protocols", list(map(concept_node, speeds.protocols))), rate=("rates", rates))
    _add_plug(draft, node, row, plug, "")
    if kind in CABLES:
        far_form, far_top = form_factor(row, "far_form_factor"), row.concept("far_heat_sink", "heat_sink")
        if legs > 1 and far_form is None:
            row.error("far_form_factor", "A splitter needs the form factor of its legs.")
        if legs > 1 or far_form or far_top:
            _add_plug(draft, node, row, _far_plug(row, plug, Plug(far_form, far_top, legs=legs)), "far_")
    return plug


def _far_plug(row: Row, head: Plug, far: Plug) -> Plug:
    """The head's lanes are shared out among the legs, unless the legs' form factor cannot take them."""
    form = far.form_factor or head.form_factor
    lanes, lane_gbps = head.lanes and max(1, head.lanes // far.legs), head.lane_gbps
    if (
        form
        and form.lanes
        and form.lane_gbps
        and ((lanes or 0) > form.lanes or (lane_gbps or 0) > row.catalog.standards.lane_limit(form.lane_gbps))
    ):
        lanes, lane_gbps = form.lanes, form.lane_gbps
    top = far.heat_sink if form and form.has_heat_sink_styles else None
    links = max(1, min(head.links // far.legs, lanes or 1))
    return completed_plug(Plug(form, top, lanes, lane_gbps, links, far.legs), row.catalog.standards)


def _add_plug(draft: Draft, node: Node, row: Row, plug: Plug, end: str) -> None:
    draft.nested(
        node,
        "farPlug" if end else "plug",
        row,
        formFactor=(f"{end}form_factor", plug.form_factor),
        heatSink=(f"{end}heat_sink", plug.heat_sink),
        lanes=("legs" if end else "lanes", plug.lanes),
        laneGbps=("lane_gbps", plug.lane_gbps),
        links=("links", plug.links if plug.links > 1 else None),
        count=("legs", plug.legs if plug.legs > 1 else None),
    )


def _add_transceiver(draft: Draft, node: Node, row: Row, plug: Plug) -> None:
    named = row.concept("optical_standard", "optical_standard", "optic_type")
    standard = named and row.catalog.standards.optical.get(named.id)
    mode = _add_optics(draft, node, row, graded=False)
    if standard and mode and standard.optics.mode and standard.optics.mode.id != mode:
        row.error("fiber", f"{standard} runs on {standard.optics.mode} fiber.")
    if (
        standard
        and plug.lanes
        and plug.lane_gbps
        and standard.gbps > plug.lanes * row.catalog.standards.lane_limit(plug.lane_gbps)
    ):
        row.error("optical_standard", f"{standard} is faster than {plug}.")
    draft.write(
        node,
        row,
        opticalStandard=("optical_standard", named if standard else None),
        opticType=("optical_standard", None if standard else named),
        opticalPorts=("links", 2 if plug.links == 2 else None),
    )
    _add_reaches(draft, node, row, mode)


def _add_reaches(draft: Draft, node: Node, row: Row, mode: str | None) -> None:
    if by_grade := _REACH_ON_GRADE.fullmatch(row.text("reach_m") or "") and row.items("reach_m"):
        for item in by_grade:
            metres, _, name = item.partition(" m on ")
            on = row.words.named("fiber_grade", name)
            draft.nested(node, "reach", row, lengthM=("reach_m", float(metres)), fiberGrade=("reach_m", on))
        return
    reach = row.figure("reach_m", METRES)
    if reach is None:
        reach = row.figure("length_m", METRES)
    if reach is not None:
        fiber = row.concept("fiber", "fiber_mode", "fiber_grade")
        grade = fiber if fiber and "fiber_grade" in fiber.types and mode == "mmf" else None
        draft.nested(node, "reach", row, lengthM=("reach_m", reach), fiberGrade=("fiber", grade))


def _add_optics(draft: Draft, node: Node, row: Row, *, graded: bool = True) -> str | None:
    """Gives the fiber's mode."""
    fiber = row.concept("fiber", "fiber_mode", "fiber_grade")
    grade = fiber if fiber and "fiber_grade" in fiber.types else None
    mode = grade.related("fiber_mode")[0] if grade else fiber
    connector, _, polish = (row.text("connector") or "").partition("/")
    if polish and row.words.named("polish", polish) and not row.text("polish"):
        row.cells |= {"connector": connector, "polish": polish}
    draft.write(
        node,
        row,
        fiberMode=("fiber", mode),
        fiberGrade=("fiber", grade if graded else None),
        connector=("connector", row.concept("connector", "connector")),
        polish=("polish", row.concept("polish", "polish")),
    )
    return mode and mode.id
