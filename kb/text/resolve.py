"""Works out which part a text names: by standard, by number, by description or by the user's own lists."""

from dataclasses import replace

from fabrickb.kb.base.memo import cached_on_owner
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.parts import CABLES, FIBER, Part
from fabrickb.kb.text.described import described_part, standard_as_part
from fabrickb.kb.text.descriptions import description_reader
from fabrickb.kb.text.host_match import HostMatch, resolve_host
from fabrickb.kb.text.lexicon import Span, blanked, tidy
from fabrickb.kb.text.mentions import find_names, looks_like_a_number, stands_out, tokens
from fabrickb.kb.text.numbered import SPACED_SUFFIX, numbered_match, with_suffix_joined
from fabrickb.kb.text.part_match import COPY_MATCHES, Match, PartMatch
from fabrickb.kb.text.part_numbers import find_numbered_parts, makers_numbers
from fabrickb.kb.text.read_number_match import read_number_match
from fabrickb.kb.text.reading import Reading
from fabrickb.kb.text.ruled_out import with_makers_ruled_out
from fabrickb.kb.text.words import list_items, without_sales_words, worth_naming

__all__ = [
    "HostMatch",
    "Match",
    "PartMatch",
    "find_names",
    "find_numbered_parts",
    "looks_like_a_number",
    "resolve_fiber",
    "resolve_host",
    "resolve_part",
    "tokens",
]

_REMEMBERED = 2048  # texts that had to be read; callers share the results, and change none


def resolve_part(catalog: Catalog, text: str, prefer: Concept | None = None) -> PartMatch:
    """`prefer` is the maker whose part is meant where several use one number."""
    parts = catalog.part_names.get(text)
    if len(parts) == 1 and " " not in text:
        return PartMatch(text, parts[0], "number", text)
    return _read_part(catalog, tidy(text), prefer)


@cached_on_owner(_REMEMBERED)
def _read_part(catalog: Catalog, text: str, prefer: Concept | None) -> PartMatch:
    plain = text if catalog.part_names.get(text) else without_sales_words(text)
    found = replace(_read_catalog_part(catalog, plain, prefer), text=text)
    if not catalog.own.all:
        return found
    if not (found.part and found.match == "number"):
        found = _with_own_lists(catalog, found)
    return with_makers_ruled_out(catalog, found)


def _read_catalog_part(catalog: Catalog, text: str, prefer: Concept | None) -> PartMatch:
    """Tries each way of naming a part, the surest first."""
    if found := _by_standard(catalog, text):
        return found
    if found := _by_number(catalog, text, prefer):
        return found
    reading = description_reader(catalog).read(text)
    if found := read_number_match(catalog, text, reading, prefer):
        return found
    if found := _by_description(catalog, text, reading):
        return found
    return PartMatch(text, None, suggestions=_near_misses(catalog, text, reading), reading=reading)


def _by_standard(catalog: Catalog, text: str) -> PartMatch | None:
    standard = description_reader(catalog).standard_named(text)
    if standard is None or catalog.part_names.get(text):
        return None
    return PartMatch(text, standard_as_part(standard), "standard")


def _by_number(catalog: Catalog, text: str, prefer: Concept | None) -> PartMatch | None:
    numbers = makers_numbers(catalog, text)
    if not numbers:
        return None
    if joined := with_suffix_joined(catalog, text, numbers, prefer):
        return resolve_part(catalog, joined, prefer)
    return numbered_match(catalog, text, numbers, prefer)


def _by_description(catalog: Catalog, text: str, reading: Reading) -> PartMatch | None:
    """A single word that was read only in part is an unknown number, and no description."""
    has_several_words = " " in blanked(text, reading.makers).strip()
    if not reading.describes_a_part or not (reading.wholly_read or has_several_words):
        return None
    if any(_spells_no_optic(catalog, word) for word in text.split()):
        return None
    part = described_part(reading, catalog.standards, catalog.as_described)
    others, unread = _also_described(catalog, reading), worth_naming(reading.unread)
    return PartMatch(text, part, "description", reading=reading, others=others, unread=unread)


def _spells_no_optic(catalog: Catalog, word: str) -> bool:
    """Whether a word is shaped like a number whose fields do not go together: SR on single-mode, or SR8 at 100G."""
    if word.count("-") < 2:
        return False
    reading = description_reader(catalog).read(word)
    optic_type = reading.optic_type
    if optic_type is None or reading.form_factor is None:
        return False
    if reading.mode and reading.mode not in optic_type.related("fiber_mode"):
        return True
    if reading.gbps is None or not reading.has_optical_lanes(8):
        return False
    speeds = [standard.gbps for standard in catalog.standards.optical.values() if standard.optics.type is optic_type]
    return reading.gbps < min(speeds, default=0)


def _also_described(catalog: Catalog, whole: Reading) -> tuple[str, ...]:
    """The later items of a list in which each describes a part of its own, by its plug and its optic or kind."""
    items = list_items(whole.text)
    designs: dict[object, str] = {}
    for item in items if len(items) > 1 else ():
        reading = description_reader(catalog).read(item)
        if reading.form_factor and (reading.optic_type or reading.kind in CABLES):
            designs.setdefault((reading.form_factor.shape, reading.optic_type, reading.kind), item)
    return tuple(designs.values())[1:]


def _near_misses(catalog: Catalog, text: str, reading: Reading) -> tuple[str, ...]:
    """The numbers that nearly match the text, or else one of its words."""
    without_makers = blanked(text, reading.makers).strip()
    candidates = [without_makers]
    for word in without_makers.split():
        if looks_like_a_number(word) and not description_reader(catalog).read(word).wholly_read:
            candidates.append(word)
    return catalog.part_names.suggest_for_first(candidates)


def _with_own_lists(catalog: Catalog, found: PartMatch) -> PartMatch:
    """Links a part that the catalog lacks to the names by which the user's results and lists know it."""
    text, listed = found.text, []
    for span, records in find_names(catalog.own.uncatalogued, text):
        if span == (0, len(text)) or stands_out(text[span.start : span.end]):
            listed.append((span, records[0]))
    if not listed:
        return found
    span, name = listed[0]
    names = tuple(listed_name for _, listed_name in listed)
    after = description_reader(catalog).read(text[span.end :])
    is_sure = len(names) == 1 and not _may_be_another(text, span, after)
    known_as = names if is_sure else ()
    if found.part and found.match in COPY_MATCHES:
        copy = replace(found.part, known_as=(*found.part.known_as, *known_as), may_be=names)
        return replace(found, part=copy, unread=())
    part = found.part or Part("", name, None, catalog.as_described, protocols=after.protocols)
    part = replace(part, model=name, known_as=known_as, may_be=names, in_catalog=False)
    match = "own_list" if found.match in (None, "description") else found.match
    return replace(found, part=part, match=match, number=name, unread=())


def _may_be_another(text: str, name: Span, after: Reading) -> bool:
    """A seller's name, "compatible" or a suffix may mean another part than the one that was tested."""
    has_suffix = SPACED_SUFFIX.fullmatch(text[name.end :]) and not after.wholly_read
    return bool(name.start or after.makers or after.third_party or has_suffix)


@cached_on_owner(_REMEMBERED)
def resolve_fiber(catalog: Catalog, text: str) -> PartMatch:
    """As `resolve_part`, but a text that describes no other kind of part is a fiber."""
    found = resolve_part(catalog, text)
    reading = found.reading
    if found.match in (None, "description") and reading and reading.form_factor is None:
        stated = reading.mode or reading.connector
        if stated and reading.kind != FIBER and (reading.wholly_read or " " in found.text):
            reading = replace(reading, kind=FIBER, length_m=next((reach.length_m for reach in reading.reaches), None))
            part = described_part(reading, catalog.standards, catalog.as_described)
            return PartMatch(found.text, part, "description", reading=reading, unread=worth_naming(reading.unread))
    return found
