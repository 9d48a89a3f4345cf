"""Finds part numbers in a text: those of the catalog, and those that derive from one by a maker's or seller's rule."""

from typing import NamedTuple

from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.catalog.own import parts_named
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.text.descriptions import description_reader
from fabrickb.kb.text.lexicon import Span, blanked
from fabrickb.kb.text.mentions import find_names, looks_like_a_number, tokens
from fabrickb.kb.text.number_grammar import read_as_original
from fabrickb.kb.text.other_lengths import cable_and_length, in_length, is_likely_length
from fabrickb.kb.text.part_match import Match
from fabrickb.kb.text.read_numbers import find_read_numbers, part_of
from fabrickb.kb.text.reading import Reading
from fabrickb.kb.text.sellers import is_another_sellers, own_sellers

_LONGEST_MAKER = 4  # words


class PartNumber(NamedTuple):
    """A number in a text, with the parts that it may mean."""

    span: Span
    parts: list[Part]
    match: Match


Derivation = tuple[list[Part], Match] | None


def find_numbered_parts(catalog: Catalog, text: str) -> list[PartNumber]:
    """The part numbers in a tidy text, from left to right: the catalog's, and those that a grammar reads."""
    found = _catalog_numbers(catalog, text)
    for span, read in find_read_numbers(catalog, blanked(text, [number.span for number in found])):
        found.append(PartNumber(span, [part_of(catalog, text[span.start : span.end], read, Reading(""))], "read"))
    return sorted(found, key=lambda number: number.span)


def _catalog_numbers(catalog: Catalog, text: str) -> list[PartNumber]:
    """The catalog's numbers in a tidy text, from left to right, with those that only derive from one."""
    found = []
    for span, parts in find_names(catalog.part_names, text):
        if not _only_describes(catalog, text[span.start : span.end], parts, text):
            found.append(PartNumber(span, parts, "number"))
    for span in tokens(text):
        word = text[span.start : span.end]
        is_covered = any(known.span.start <= span.start < known.span.end for known in found)
        if not is_covered and _follows_its_maker(catalog, text, span):
            found.append(PartNumber(span, catalog.part_names.get(word), "number"))
        elif not is_covered and looks_like_a_number(word) and (derived := _derived(catalog, word)):
            found.append(PartNumber(span, *derived))
    return sorted(found, key=lambda number: number.span)


def _follows_its_maker(catalog: Catalog, text: str, word: Span) -> bool:
    """A user's number that is too plain to stand out among words, such as ZX-1, is told by its maker's name."""
    if not catalog.part_names.is_own(text[word.start : word.end]):
        return False
    starts = [span.start for span in tokens(text[: word.start])[-_LONGEST_MAKER:]]
    return any(parts_named(catalog.part_names, text[start : word.end]) for start in starts)


def makers_numbers(catalog: Catalog, text: str) -> list[PartNumber]:
    """The part numbers in a text, but for those that another seller uses for a part of its own."""
    numbers = _catalog_numbers(catalog, text)
    if not numbers or numbers[0].span == (0, len(text)):
        return numbers
    whole = description_reader(catalog).read(text)
    for index, (span, parts, _) in enumerate(numbers):
        if not is_another_sellers(catalog, parts, text[span.start : span.end], text[: span.start], whole):
            return numbers[index:]
    return []


def _only_describes(catalog: Catalog, name: str, parts: list[Part], text: str) -> bool:
    """Whether a name is a description, as "OSFP 400G DR4" is, though a maker that goes unnamed numbers a part so."""
    if " " not in name:
        return False
    reader = description_reader(catalog)
    makers = {maker.concept for maker in reader.read(text).makers}
    return reader.read(name).wholly_read and not any(part.maker in makers for part in parts)


def _derived(catalog: Catalog, word: str) -> Derivation:
    """What a word that the catalog lacks derives from. The first rule that applies decides."""
    for rule in (_with_sellers_prefix, _in_another_length, _with_sellers_suffix):
        if derived := rule(catalog, word):
            return derived
    return None


def _with_sellers_prefix(catalog: Catalog, word: str) -> Derivation:
    """A known number after a maker's name or a reseller's prefix: "NVIDIA-MMA4Z00-NS"."""
    prefix, _, rest = word.partition("-")
    parts = catalog.part_names.get(rest)
    if not parts:
        return None
    for maker in catalog.makers:
        is_its_name = fold(prefix) in map(fold, (maker.label, *maker.aliases))
        if not is_its_name and prefix.upper() not in maker.values.get("number_prefix", ()):
            continue
        if own := [part for part in parts if maker in own_sellers(part)]:
            return own, "number"
        return parts, "number" if maker in catalog.resellers else "copy"
    return None


def _in_another_length(catalog: Catalog, word: str) -> Derivation:
    """A known cable's number with a length that the catalog lacks: "MCP7Y00-N009"."""
    without_suffix = catalog.part_names.get(word.rpartition("-")[0])
    if any(part.orderable for part in without_suffix):
        return None
    found = cable_and_length(catalog, word)
    if found is None:
        return None
    cable, length_m = found
    part = in_length(cable, word, length_m) if length_m else cable
    return [part], "unrecorded_length" if is_likely_length(catalog, cable, length_m) else "unknown_length"


def _with_sellers_suffix(catalog: Catalog, word: str) -> Derivation:
    """A known number with the letters that a seller of copies adds. One letter, or the maker's own, is another part."""
    stem, _, suffix = word.upper().rpartition("-")
    parts = catalog.part_names.get(stem)
    if not suffix.isalpha() or not parts or not parts[0].orderable:
        return None
    if read_as_original(catalog, word.upper()):
        return None  # the suffix is a code of some maker's own
    if any(part.maker and suffix in part.maker.values.get("own_suffix", ()) for part in parts):
        return None
    if any(suffix in maker.values.get("copy_suffix", ()) for maker in catalog.makers):
        return parts, "copy"
    return None if len(suffix) == 1 else (parts, "possible_copy")
