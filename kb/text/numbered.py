"""Works out the part of a text that holds a known number: the maker's own, another length of it, or a copy."""

import re
from dataclasses import replace

from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.parts import FIBER, TRANSCEIVER, Part
from fabrickb.kb.catalog.standards import Reach, Standards
from fabrickb.kb.text.contradictions import contradictions
from fabrickb.kb.text.copies import copy_of
from fabrickb.kb.text.descriptions import description_reader
from fabrickb.kb.text.figures import distances
from fabrickb.kb.text.lexicon import blanked
from fabrickb.kb.text.mentions import looks_like_a_number
from fabrickb.kb.text.part_match import COPY_MATCHES, READ_MATCHES, PartMatch
from fabrickb.kb.text.part_numbers import PartNumber
from fabrickb.kb.text.reading import Reading
from fabrickb.kb.text.sellers import is_copy, sellers_named, unknown_seller
from fabrickb.kb.text.words import (
    adds_an_item,
    ends_an_item,
    list_items,
    names_a_purpose,
    worth_naming,
)

# " T" or " - FLT" after a number
SPACED_SUFFIX = re.compile(r" ?-? ?[A-Za-z]{1,4}")
# The " or -T" of "MMA4Z00-NS or -T"
_OTHER_SUFFIX = re.compile(r"[\s,]*(?:or|and)\s+-\w", re.IGNORECASE)
# "1310nm"
_WAVELENGTH = re.compile(r"\b(\d{3,4})\s?nm\b", re.IGNORECASE)


def with_suffix_joined(catalog: Catalog, text: str, numbers: list[PartNumber], prefer: Concept | None) -> str | None:
    """The text with a suffix that was typed after a space joined to its number: "MMA4Z00-NS T" is MMA4Z00-NS-T."""
    span, parts, match = numbers[0]
    after = text[span.end :]
    if match != "number" or not SPACED_SUFFIX.fullmatch(after):
        return None
    reading = description_reader(catalog).read(_other_words(text, numbers))
    if reading.wholly_read or is_copy(catalog, _meant_part(catalog, parts, reading, prefer), reading):
        return None
    return f"{text[: span.end]}-{after.strip(' -')}"


def numbered_match(catalog: Catalog, text: str, numbers: list[PartNumber], prefer: Concept | None) -> PartMatch:
    """The part that the first number means, held against the words around it."""
    span, parts, match = numbers[0]
    number, words = text[span.start : span.end], _other_words(text, numbers)
    reading = description_reader(catalog).read(words)
    part = _meant_part(catalog, parts, reading, prefer)
    copied = is_copy(catalog, part, reading)

    found = PartMatch(text, part, match, number, unread=worth_naming(reading.unread))
    if copied and part.kind == TRANSCEIVER:
        reading = _with_reach_and_mode(reading, words, catalog.standards)
    found.reading = reading = with_length(reading, part, words)
    found.part = part = _in_stated_length(part, reading, numbers)
    found.contradictions = tuple(contradictions(reading, part, catalog.standards))
    if copied and (reading.length_m or match != "unknown_length"):
        found.match = "copy"
    found.others = _other_parts(catalog, found, numbers)
    if found.match in ("possible_copy", "unknown_length"):
        found.suggestions = tuple(catalog.part_names.suggest(number))

    sellers = sellers_named(reading)
    if found.match in COPY_MATCHES:
        found.part = copy_of(catalog, part, reading)
        found.part.known_as = _sold_as(sellers, number)
        return found
    found.seller = unknown_seller(catalog, text[: span.start])
    if part.maker not in sellers and part.maker is not prefer:
        found.namesakes = tuple(other for other in parts if other.maker is not part.maker)
    return found


def _other_words(text: str, numbers: list[PartNumber]) -> str:
    """The text without its numbers. A later one with spaces in it stays, since it also describes the part."""
    later = [span for span, _, _ in numbers[1:] if " " not in text[span.start : span.end]]
    return blanked(text, [numbers[0].span, *later])


def _meant_part(catalog: Catalog, parts: list[Part], reading: Reading, prefer: Concept | None) -> Part:
    """Of several makers' parts with one number: the named maker's, the preferred maker's, or one banned or failed."""
    sellers, in_doubt = sellers_named(reading), catalog.own.speaks_against
    return min(parts, key=lambda part: (part.maker not in sellers, part.maker is not prefer, not in_doubt(part)))


def _sold_as(sellers: list[Concept], number: str) -> tuple[str, ...]:
    return tuple(f"{name} {number}" for seller in sellers for name in (seller.label, *seller.aliases))


def with_length(reading: Reading, part: Part, rest: str) -> Reading:
    """Beside a cable's number, a bare distance is its length."""
    if reading.kind is None and (part.is_cable or part.kind == FIBER):
        lengths = (distance.metres for distance in distances(rest) if distance.metres and not distance.is_bound)
        return replace(reading, length_m=next(lengths, None))
    return reading


def _with_reach_and_mode(reading: Reading, rest: str, standards: Standards) -> Reading:
    """For a copy of a transceiver, a bare distance is its reach, and a wavelength shows its fiber mode."""
    metres = [distance.metres for distance in distances(rest) if distance.metres]
    if metres and not reading.reaches:
        reading = replace(reading, reaches=(Reach(None, max(metres)),))
    if reading.mode is None and (wavelength := _WAVELENGTH.search(rest)):
        optics = [standard.optics for standard in standards.optical.values()]
        modes = {usual.mode for usual in optics if int(wavelength[1]) in usual.wavelengths_nm}
        if len(modes) == 1:
            reading = replace(reading, mode=modes.pop())
    return reading


def _in_stated_length(part: Part, reading: Reading, numbers: list[PartNumber]) -> Part:
    """The one length of a range that a second number, or the words, single out."""
    if numbers[0].match != "number":
        return part
    lengths = [parts[0] for _, parts, _ in numbers[1:] if parts[0].variant_of is part]
    lengths += [length for length in part.variants if length.length_m == reading.length_m]
    return lengths[0] if lengths else part


def _other_parts(catalog: Catalog, found: PartMatch, numbers: list[PartNumber]) -> tuple[str, ...]:
    """What else in the text is, or may be, a part of its own. The module that a fiber is "for" is not."""
    text, part, first = found.text, found.part, numbers[0].span
    assert part is not None
    others = []
    for span, parts, _ in numbers[1:]:
        name = text[slice(*span)]
        if " " in name or any(part in (other, *other.variants) for other in parts):
            continue
        if parts[0].kind != part.kind and names_a_purpose(text[: span.start]):
            found.unread += (name,)
        else:
            others.append(name)
    return tuple(others) or listed_beside(catalog, found, text[: first.start], text[first.end :])


def listed_beside(catalog: Catalog, found: PartMatch, before: str, after: str) -> tuple[str, ...]:
    """A description or an unknown number that is joined to a maker's number as the next item of a list."""
    joined, items = adds_an_item(after), list_items(found.text)
    if joined and (found.contradictions or _OTHER_SUFFIX.match(after)):
        return tuple(list_items(after)[:1])
    if found.contradictions and ends_an_item(before):
        return tuple(list_items(before)[-1:])
    if found.match not in ("number", *READ_MATCHES):
        return ()  # a seller's own number stands beside that of the original
    numbers = [word for word in found.unread if word in items and looks_like_a_number(word) and word.isupper()]
    follows = joined or len(items) == 2
    return tuple(word for word in numbers if (follows and word in after) or catalog.part_names.suggest(word))
