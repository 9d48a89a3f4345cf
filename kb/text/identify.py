"""What a text itself says of the modules in it, beside what the catalog says of their numbers."""

import re
from dataclasses import dataclass, field

from pydantic.json_schema import SkipJsonSchema

from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.parts import FIBER, Part
from fabrickb.kb.catalog.records import PartRecord, label, notation, part_record
from fabrickb.kb.catalog.standards import INFINIBAND
from fabrickb.kb.text.descriptions import description_reader
from fabrickb.kb.text.figures import AmbiguousFigure, ambiguous_figures
from fabrickb.kb.text.part_match import COPY_MATCHES, LENGTH_MATCHES, READ_MATCHES
from fabrickb.kb.text.ports import PORT_ROW
from fabrickb.kb.text.reading import Reading
from fabrickb.kb.text.resolve import PartMatch, looks_like_a_number, resolve_part, tokens

# "serial number: MT2312FT01234", "S/N 12345"
_SERIAL = re.compile(r"\b(?:serial(?:[ _-]?(?:number|num|no\.?|#))?|s/n|sn(?=\s*[:=#]))[\s:=#]+(?:is )?\S*\d\S*", re.I)
# "not present", "no SFP module detected"
_EMPTY_CAGE = re.compile(r"\b(?:no \w+(?: module)?|not) (?:present|detected|plugged)\b", re.IGNORECASE)
# The "only" of "Ethernet only"
_ONLY = re.compile(r"\bonly\b", re.IGNORECASE)
# " compatible" or " MMA4Z00-NS coded", after a maker's name
_COMPATIBLE_NEXT = re.compile(r"[\s-]*(?:\S+\s+)?(?:compatible|coded)\b", re.IGNORECASE)
# The end of "module for " or "works with ", before a maker's name
_FOR_BEFORE = re.compile(r"\b(?:for|with)\s+$", re.IGNORECASE)
_LONGEST = 1000  # characters of one description


@dataclass
class Module:
    vendor: str | None = None
    part_number: str | None = None
    product_id: str | None = None
    kind: str | None = None
    form_factor: str | None = None
    heat_sink: str | None = None
    protocols: tuple[str, ...] | None = None
    infiniband_rates: list[str] | None = None
    rate_gbps: float | None = None
    optic_type: str | None = None
    fiber: str | None = None
    fiber_grade: str | None = None
    connector: str | None = None
    polish: str | None = None
    length_m: float | None = None
    reach_m: float | None = None
    max_power_w: float | None = None
    far_form_factor: str | None = None
    legs: int | None = None
    third_party: bool = False
    catalog: PartRecord | None = None
    suggestions: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    format: str | None = None  # of device output; a description has none, nor any of the fields below
    port: str | None = None
    applications: tuple[str, ...] = ()
    checksum_ok: bool | None = None
    infiniband_command: str | None = None  # what to run, where `infiniband_rates` is null
    _words: SkipJsonSchema[str | None] = field(default=None, compare=False, repr=False)  # kept out of the JSON

    @property
    def check_as(self) -> str | None:
        """What to give a check for a described module: all its words, since the number alone may be the original's."""
        return self._words or self.part_number


@dataclass
class Identified:
    modules: list[Module]
    kb_version: str
    notes: tuple[str, ...] = ()


def describe_lines(catalog: Catalog, text: str) -> list[Module]:
    """One module for each line that names or describes one; a description that runs over several lines is one."""
    lines = [_SERIAL.sub(" ", line[:_LONGEST]) for line in text.splitlines()]
    lines = [line for line in lines if line.strip() and not _EMPTY_CAGE.search(line)]
    matches = [resolve_part(catalog, line) for line in lines]
    if len(lines) > 1:
        if len(text) <= _LONGEST and not _is_a_list(lines, matches):
            matches = [resolve_part(catalog, " ".join(lines))]
        matches = list(filter(_says_enough, matches))
    return [_module(catalog, found) for found in matches if found.part or found.suggestions]


def _is_a_list(lines: list[str], matches: list[PartMatch]) -> bool:
    """Whether several lines each name a whole part, or each begin with a port."""
    port_rows = [line for line in lines if PORT_ROW.match(line)]
    return sum(map(_is_a_whole_part, matches)) > 1 or len(port_rows) > 1


def _is_a_whole_part(found: PartMatch) -> bool:
    if found.match != "description":
        return found.part is not None
    return bool(found.reading and found.reading.kind and found.reading.form_factor)


def _says_enough(found: PartMatch) -> bool:
    """In a longer text, a lone word such as "transceiver" or "LC" is a heading or a remark, and no module."""
    reading = found.reading
    if found.match != "description" or reading is None:
        return True
    optics = reading.optic_type or reading.standard, reading.mode, reading.polish, reading.length_m or reading.reaches
    facts = sum(map(bool, (reading.form_factor, reading.gbps, reading.protocols, *optics)))
    return facts > 1 or (facts == 1 and bool(reading.kind) and not (reading.gbps and reading.kind == FIBER))


def _module(catalog: Catalog, found: PartMatch) -> Module:
    reading = found.reading or description_reader(catalog).read("" if found.match == "number" else found.text)
    original = catalog.parts.get(found.part.id) if found.part and found.number else None
    form_factor = reading.form_factor and catalog.standards.form_factors[reading.form_factor.shape]
    return Module(
        vendor=_vendor(reading),
        part_number=found.number or _unknown_number(catalog, found.text),
        kind=reading.kind,
        form_factor=label(form_factor),
        heat_sink=notation(reading.heat_sink),
        protocols=reading.protocols or None,
        infiniband_rates=_infiniband_rates(reading),
        rate_gbps=reading.gbps,
        optic_type=label(reading.optic_type),
        fiber=notation(reading.mode),
        fiber_grade=label(reading.grade),
        connector=label(reading.connector),
        polish=notation(reading.polish),
        length_m=reading.length_m or _numbered_length_m(found),
        reach_m=reading.reach_m,
        max_power_w=reading.max_power_w,
        far_form_factor=label(reading.far_form_factor),
        legs=reading.legs if reading.legs > 1 else None,
        third_party=reading.third_party or found.match == "copy",
        catalog=part_record(original, catalog.concepts) if original else None,
        suggestions=found.suggestions,
        warnings=_warnings(found, original),
        _words=found.text,
    )


def _numbered_length_m(found: PartMatch) -> float | None:
    """The length that a number spells, where the catalog has the cable only in other lengths."""
    return found.part.length_m if found.part and found.match in LENGTH_MATCHES else None


def _warnings(found: PartMatch, original: Part | None) -> tuple[str, ...]:
    named = original or found.number
    warnings = [f"The text says {stated}, but {named} is {recorded}." for stated, recorded in found.contradictions]
    warnings += [f"The text also names {other}, which is not {named}." for other in found.others]
    if found.match in COPY_MATCHES:
        likely = "is" if found.match == "copy" else "may be"
        warnings.append(f"This {likely} a third party's copy of {original}. The catalog record is the original's.")
    elif found.match in LENGTH_MATCHES:
        warnings.append(f"{found.number} is not a recorded length of {original}.")
    elif found.number and (found.match in READ_MATCHES or found.part is None):
        warnings.append(f"{found.number} is not in the catalog. Its facts were read from the number.")
    warnings += [str(AmbiguousFigure(figure.text)) for figure in ambiguous_figures(found.text)]
    return tuple(warnings)


def _vendor(reading: Reading) -> str | None:
    for maker in reading.makers:
        if not _is_target(reading.text, maker.start, maker.end):
            return reading.text[maker.start : maker.end]
    return None


def _infiniband_rates(reading: Reading) -> list[str] | None:
    """Empty if the text rules InfiniBand out, and None if it does not say."""
    if reading.infiniband_rates:
        return [rate.label for rate in reading.infiniband_rates]
    rules_it_out = reading.protocols and INFINIBAND not in reading.protocols and _ONLY.search(reading.text)
    return [] if rules_it_out else None


def _unknown_number(catalog: Catalog, text: str) -> str | None:
    for start, end in tokens(text):
        if _is_a_number(catalog, text[start:end]):
            return text[start:end]
    return None


def _is_a_number(catalog: Catalog, word: str) -> bool:
    """Whether a word that the catalog lacks is a part number all the same."""
    shaped = (
        looks_like_a_number(word) and word.isupper() and (len(word) > 8 or word.count("-") > 1) and word[0].isalpha()
    )
    return shaped and not description_reader(catalog).read(word).wholly_read


def _is_target(text: str, start: int, end: int) -> bool:
    """Whether a maker is named as the one that a third party's part is for, and not as its vendor."""
    return bool(_COMPATIBLE_NEXT.match(text[end:]) or _FOR_BEFORE.search(text[:start]))
