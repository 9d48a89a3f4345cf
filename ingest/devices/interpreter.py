"""Turns the fields that a device printed into a readout."""

import re

from fabrickb.ingest.devices.media import Media, read_media
from fabrickb.ingest.devices.printed_types import printed_gbps
from fabrickb.ingest.devices.rates import Rates, read_rates
from fabrickb.ingest.devices.readings import Readings, health
from fabrickb.ingest.devices.records import Record
from fabrickb.kb.base.wording import shorten
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.codes import GENERIC, PrintedState
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.parts import DAC
from fabrickb.kb.catalog.readouts import Health, Readout
from fabrickb.kb.catalog.standards import FormFactor
from fabrickb.kb.text import figures
from fabrickb.kb.text.descriptions import description_reader
from fabrickb.kb.text.form_factors import form_factor_reader

# " - Host Assign (0x11)"
_APPLICATION_DETAIL = re.compile(r" - (?:Host Lanes|Host Assign|Media Assign) \([^()]*\)")
# "0x11", "17"
_CODE = re.compile(r"0x[0-9a-fA-F]{1,2}|[1-9]\d{0,2}")
_MOST_WATTS = 100  # a higher figure is not a module's
_LONGEST = 80  # characters of a vendor or a number


def interpret(catalog: Catalog, record: Record, format: str, ending: str) -> Readout:
    """`ending` is the last line of the text, if no line break follows it."""
    format = "eeprom" if record.from_memory else format
    number, vendor = record.number, record.vendor
    form = _form_factor(catalog, record)
    rates = read_rates(catalog, record, form)
    media = read_media(catalog, record, [rate.gbps for rate in (*rates.infiniband, *rates.ethernet)])
    applications = record.all("application")
    whole = _shows_all_rates(record, rates)
    runs_infiniband = bool(_infiniband_lane_gbps(catalog, record.readings))
    return Readout(
        format=format,
        infiniband_command=catalog.codes.infiniband_command(format, port_runs_infiniband=runs_infiniband),
        sources=catalog.as_read.sources,
        port=_text(record.printed_port),
        vendor=_text(vendor),
        vendor_is_blank=vendor is None and "vendor" in record.fields,
        third_party=record.third_party,
        part_number=_text(number),
        product_id=_text(record.first("product_id")),
        kind=media.kind,
        form_factor=form and catalog.standards.at_speed(form, rates.lane_gbps),
        heat_sink=_heat_sink(catalog, record) if format == GENERIC else None,
        lanes=rates.lanes,
        links=rates.links,
        infiniband_rates=rates.infiniband or (() if whole else None),
        rates_are_whole=whole,
        ethernet=rates.says_ethernet,
        ethernet_rates=rates.ethernet,
        lane_gbps=rates.lane_gbps,
        printed_gbps=printed_gbps(record),
        optics=media.optics,
        length_m=media.length_m,
        max_power_w=_watts(record, "max_power") or _watts(record, "power_class"),
        applications=tuple(_APPLICATION_DETAIL.sub("", application) for application in applications[:16]),
        applications_are_whole=_shows_all_applications(record),
        checksum_ok=record.checksum_ok,
        cut_short=bool(number and ending.endswith(number)) and format != GENERIC,
        health=_health(catalog, record.readings, media, rates),
        warnings=tuple(dict.fromkeys(record.warnings)),
    )


def _health(catalog: Catalog, readings: Readings, media: Media, rates: Rates) -> Health:
    slow = _slow_link(catalog, readings, rates)
    if media.kind == DAC:  # it measures nothing, whatever the device prints
        of_the_port = [(state, value) for state, value in readings.states if not state.of_module]
        readings = Readings(status_codes=readings.status_codes, states=of_the_port)
    lanes = None
    if (standard := media.optics.standard) and standard.optics.lanes:
        lanes = standard.optics.lanes * max(rates.links, standard.optics.ports)
    found = health(catalog.codes, readings, has_optics=not media.is_copper, optical_lanes=lanes)
    return found._replace(states=found.states + slow)


def _infiniband_lane_gbps(catalog: Catalog, readings: Readings) -> float | None:
    """The speed of the port's lanes, if it has linked at an InfiniBand rate."""
    if not readings.speed:
        return None
    return description_reader(catalog).read(readings.speed.removeprefix("IB-")[:20]).infiniband_lane_gbps


def _slow_link(catalog: Catalog, readings: Readings, rates: Rates) -> tuple[tuple[PrintedState, str], ...]:
    """An InfiniBand link that came up on one lane, or on slower lanes than its module has."""
    if not readings.speed:
        return ()
    state, linked = catalog.codes.state_named("speed"), _infiniband_lane_gbps(catalog, readings)
    if not (state and linked):
        return ()
    if readings.width != 1 and all(rate.lane_gbps <= linked for rate in rates.infiniband):
        return ()
    return ((state, shorten(readings.speed, 20) + (f" {readings.width}x" if readings.width else "")),)


def _heat_sink(catalog: Catalog, record: Record) -> Concept | None:
    return description_reader(catalog).read(" ".join(record.all("identifier", "type"))[:200]).heat_sink


def _shows_all_rates(record: Record, rates: Rates) -> bool:
    """Whether an InfiniBand rate that the record lacks is one that the module lacks."""
    if record.rates_are_whole or record.from_memory:
        return record.rates_are_whole
    if rates.says_ethernet and _lists_all(record):
        return True
    return bool(rates.infiniband and record.all("infiniband", "application"))


def _shows_all_applications(record: Record) -> bool:
    if record.from_memory:
        return record.rates_are_whole and bool(record.all("application"))
    return _lists_all(record)


def _lists_all(record: Record) -> bool:
    """Whether another field follows the applications, and the device could name each: old ones lack InfiniBand's."""
    applications = record.all("application")
    named = not any(application.lower().startswith("unknown") for application in applications)
    return bool(applications) and named and list(record.fields)[-1] != "application"


def _text(value: str | None) -> str | None:
    return shorten("".join(filter(str.isprintable, value)), _LONGEST) or None if value else None


def _form_factor(catalog: Catalog, record: Record) -> FormFactor | None:
    names = record.all("identifier")
    for code in record.all("identifier_code"):
        if _CODE.fullmatch(code) and (known := catalog.codes.tables["identifiers"].get(int(code, 0))):
            names.append(known.label)
    for text in (*names, *record.types):
        if form := form_factor_reader(catalog).first_printed(text):
            return form
    return None


def _watts(record: Record, field: str) -> float | None:
    """The highest figure, since a module of a high class also states the highest of the low ones."""
    stated = []
    for name, value in record.fields.get(field, ()):
        text = f"{value} W" if "(w)" in name.lower() else value
        for power in figures.powers(text, printed=True):
            is_a_floor = text[: power.start].rstrip().endswith(">")
            if not is_a_floor and power.watts < _MOST_WATTS:
                stated.append(power.watts)
    return max(stated, default=0) or None
