"""Identifies the modules in a text, and checks the one that a device printed."""

from dataclasses import dataclass, replace

from fabrickb.ingest.devices.reader import Output, as_printed, as_text, read_output
from fabrickb.kb.base.errors import BadInput
from fabrickb.kb.base.wording import listing, shorten
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.catalog.readouts import Readout
from fabrickb.kb.catalog.records import label, notation, part_record
from fabrickb.kb.catalog.standards import INFINIBAND
from fabrickb.kb.compatibility.results import CheckRequest, CheckResult
from fabrickb.kb.compatibility.rules import device as device_rules
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.text.form_factors import form_factor_reader
from fabrickb.kb.text.identify import Identified, Module, describe_lines
from fabrickb.kb.text.merging import is_third_party, match_readout
from fabrickb.kb.text.ports import PORT_ROW

_WARNINGS = (
    "device/checksum",
    "device/cut-short",
    "device/other-module",
    "device/differs",
    "device/copy",
    "device/out-of-range",
    "device/doubtful-reading",
    "device/state",
    "device/link-status",
    "device/link-status-unknown",
)
_MOST_NOTES = 50
_COUNTS_NOT_JUDGED = "The bit error rates and error counters in this output were not judged."


@dataclass
class DumpCheck(CheckResult):
    module: Module


def identify(snapshot: Snapshot, text: str) -> Identified:
    """The text is device output, or descriptions."""
    output = read_output(snapshot.catalog, text)
    if not output.is_device_output:
        return Identified(_described(snapshot, as_printed(text)), snapshot.version)
    described = {readout: _module(snapshot, readout) for readout in set(output.modules)}
    modules = [replace(described[readout], port=readout.port) for readout in output.modules]
    missing = () if modules else (_no_module(snapshot, text),)
    skipped = (_COUNTS_NOT_JUDGED,) if output.has_error_counts else ()
    return Identified(modules, snapshot.version, (*missing, *_other_faults(snapshot, output), *skipped))


def _described(snapshot: Snapshot, text: str) -> list[Module]:
    """In a port's row that came without its heading, a number that nothing explains may be the serial number."""
    modules = describe_lines(snapshot.catalog, text)
    port_rows = " ".join(line for line in text.splitlines() if PORT_ROW.match(line.lstrip("!# \t")))
    words = set(port_rows.split())
    for module in modules:
        number = module.part_number or ""
        if number in words and not module.catalog and not form_factor_reader(snapshot.catalog).first_printed(number):
            module.part_number = None
    return [replace(module, _words=None) for module in modules] if port_rows else modules


def file_text(snapshot: Snapshot, data: bytes, name: str) -> str:
    """A file as the text that `identify` and `check_dump` take. It may be a binary copy of a module's memory."""
    return as_text(snapshot.catalog, data, name)


def check_dump(
    snapshot: Snapshot, text: str, request: CheckRequest, select: str | None = None, heat_sink: str | None = None
) -> DumpCheck:
    """Judges the module in a device's output, in place of the request's own.

    `select` is the port, the part number or the place ("#2") of one among several. `heat_sink` is "finned" or "flat".
    """
    output = read_output(snapshot.catalog, text)
    if not output.modules:
        raise BadInput(" ".join([_no_module(snapshot, text), *_other_faults(snapshot, output)[:2]]))
    readout = _chosen(output.modules, select)
    if heat_sink:
        tops = {style.notation: style for style in snapshot.catalog.concepts.values() if "heat_sink" in style.types}
        if heat_sink not in tops:
            raise BadInput(f"heat_sink must be {listing(tops, 'or')}.")
        readout = replace(readout, heat_sink=tops[heat_sink])
    result = DumpCheck(**vars(snapshot.checker.check(request, readout)), module=_module(snapshot, readout))
    result.notes = [*result.notes, *_other_faults(snapshot, output)]
    if output.has_error_counts:
        result.summary += f" {_COUNTS_NOT_JUDGED}"
    return result


def _other_faults(snapshot: Snapshot, output: Output) -> list[str]:
    """The faults of ports whose module the output does not name."""
    notes = []
    for unnumbered in output.unnumbered_ports:
        notes.append(f"Port {shorten(unnumbered, 40)}: The module gives no part number, so it was not identified.")
    for port, health in output.other_ports:
        place = f"Port {shorten(port, 40)}" if port else "A port that the output does not name"
        notes += [
            f"{place}: {snapshot.rules.message(fault)}" for fault in device_rules.faults(snapshot.catalog, health)
        ]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"There are {len(notes)} such faults in all."]
    return notes


def _chosen(found: list[Readout], select: str | None) -> Readout:
    wanted = fold(select or "")
    by_place = {f"#{place}": readout for place, readout in enumerate(found, 1)}
    if wanted in by_place:
        return by_place[wanted]
    chosen = [readout for readout in found if not wanted or fold(readout.port or "") == wanted] or [
        readout for readout in found if wanted in (fold(readout.part_number or ""), fold(readout.product_id or ""))
    ]
    if len(set(chosen)) == 1:
        return chosen[0]
    problem = "The output holds several modules" if chosen else f"No module matches {shorten(select or '', 40)!r}"
    raise BadInput(f"{problem}. {_how_to_select(by_place)}")


def _how_to_select(by_place: dict[str, Readout]) -> str:
    """Lists the modules that differ, by their places if their ports and numbers do not tell them apart."""
    places: dict[Readout, str] = {}
    for place, readout in by_place.items():
        places.setdefault(readout, place)
    names = [f"{readout.name} in {readout.port}" if readout.port else readout.name for readout in places]
    if len(set(names)) == len(names):
        return f"Select one by its port or its part number: {listing(names)}."
    placed = [f"'{place}' for {name}" for place, name in zip(places.values(), names, strict=True)]
    return f"Select one by its place in the output: {listing(placed)}."


def _no_module(snapshot: Snapshot, text: str) -> str:
    codes = snapshot.catalog.codes
    command = codes.infiniband_command(codes.format_of(text))
    return f"This output names no module: it has no vendor and part number. Run {command}."


def _rate_gbps(readout: Readout) -> float | None:
    """All links of the module together, else its fastest rate, else the speed that was printed."""
    if readout.links > 1 and readout.lanes and readout.lane_gbps:
        return readout.lanes * readout.lane_gbps
    rates = (*(readout.infiniband_rates or ()), *readout.ethernet_rates)
    return max((rate.gbps for rate in rates), default=None) or readout.printed_gbps


def _module(snapshot: Snapshot, readout: Readout) -> Module:
    catalog, optics = snapshot.catalog, readout.optics
    found = match_readout(catalog, readout)
    record = catalog.parts.get(found.part.id) if found.part else None
    said = [result for result in device_rules.reading(catalog, found, INFINIBAND) if result.key in _WARNINGS]
    rates = readout.infiniband_rates
    return Module(
        vendor=readout.vendor,
        part_number=readout.part_number,
        product_id=readout.product_id,
        kind=readout.kind,
        form_factor=label(readout.form_factor),
        heat_sink=notation(readout.heat_sink),
        protocols=readout.protocols or None,
        infiniband_rates=None if rates is None else [rate.label for rate in rates],
        rate_gbps=_rate_gbps(readout),
        optic_type=label(optics.standard.optics.type if optics.standard else optics.type),
        fiber=notation(optics.mode),
        connector=label(optics.connector),
        length_m=readout.length_m,
        reach_m=optics.reach_m,
        max_power_w=readout.max_power_w,
        third_party=found.match == "copy" or is_third_party(catalog, readout),
        catalog=part_record(record, catalog.concepts) if record else None,
        suggestions=found.suggestions,
        warnings=(*readout.warnings, *map(snapshot.rules.message, said)),
        format=readout.format,
        port=readout.port,
        applications=readout.applications,
        checksum_ok=readout.checksum_ok,
        infiniband_command=readout.infiniband_command if rates is None else None,
    )
