"""Finds a banned or failed part that the catalog lacks by its maker and its number, wherever in a text they stand."""

from dataclasses import replace

from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.names import NameIndex, fold
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.text.mentions import find_names, stands_out
from fabrickb.kb.text.part_match import PartMatch
from fabrickb.kb.text.sellers import sellers_named
from fabrickb.kb.text.words import names_a_purpose


def with_makers_ruled_out(catalog: Catalog, found: PartMatch) -> PartMatch:
    """Where the text names such a maker, it is that maker's part, though the catalog has another's of that number."""
    index, part, text = catalog.own.makers_ruled_out, found.part, found.text
    listed = [entry for span, entries in find_names(index, text) if stands_out(text[slice(*span)]) for entry in entries]
    if part:
        listed += [*index.get(part.model), *index.get(part.base.model)]
    names = tuple(dict.fromkeys(name for maker, name in listed if _names_the_maker(found, maker)))
    if not names:
        return found
    if part is None:
        part = Part("", names[0], None, catalog.as_described, in_catalog=False, may_be=names)
        return replace(found, part=part, match="own_list", number=names[0], suggestions=())
    return replace(found, part=replace(part, in_catalog=False, may_be=(*part.may_be, *names)), namesakes=())


def _names_the_maker(found: PartMatch, maker: str) -> bool:
    """A maker that the part is only said to be for does not count."""
    for seller in sellers_named(found.reading) if found.reading else ():
        if fold(maker) in map(fold, (seller.label, *seller.aliases)):
            return True
    spans = [span for span, _ in find_names(NameIndex([(maker, maker)]), found.text)]
    return any(not names_a_purpose(found.text[: span.start]) for span in spans)
