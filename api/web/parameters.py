"""Tells a parameter that a mail or a site added to a shared link from one that its sender mistyped or repeated."""

import re
from collections.abc import Collection, Iterable

from rapidfuzz import fuzz, process

from fabrickb.kb.base.errors import BadParameter
from fabrickb.kb.base.wording import shorten
from fabrickb.kb.snapshot import Snapshot

# "utm_source", "fbclid", "_hsenc", "mc_cid"
_TRACKER = re.compile(
    r"(?:utm|mtm|pk|mc|hsa|gad|oly|vero|mkt)_\w+|_(?:ga|gl|hs\w+)|\w*clid|msclkid|[gw]braid|igshid|srsltid|trk",
    re.IGNORECASE,
)
_WORD = re.compile(r"[a-z]{3,}")  # the "length" of "length_m"
_LEAST_LIKENESS = 70  # "hsot" is 75 percent like "host"
# The parameters that are lists, by the start of their pages' paths
_LISTS = {"/bids": ("review",), "/compare": ("id",), "/matrix": ("part", "host"), "/plans/bom": ("networks",)}


def is_tracker(name: str) -> bool:
    return _TRACKER.fullmatch(name) is not None


def refuse_repeats(path: str, parameters: Iterable[tuple[str, str]]) -> None:
    """Of two values for one field, the framework would take the last in silence."""
    lists = next((names for start, names in _LISTS.items() if path.startswith(start)), ())
    earlier: dict[str, str] = {}
    for name, sent in parameters:
        first, value = earlier.get(name), sent.strip()
        if first and first != value and name not in lists and not is_tracker(name):
            values = f"{shorten(first, 40)!r} and {shorten(value, 40)!r}"
            raise BadParameter(f"The parameter {shorten(name, 40)} is given twice, as {values}. Give one.")
        earlier[name] = value


def names_hardware(snapshot: Snapshot, text: str) -> bool:
    return bool(snapshot.catalog.part_names.get(text) or snapshot.catalog.host_names.get(text))


def field_meant(name: str, fields: Collection[str]) -> str | None:
    """The field that is spelled like this name, or shares a word with it."""
    name = name.lower()
    if alike := process.extractOne(name, fields, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS):
        return alike[0]
    words = set(_WORD.findall(name))
    return next((field for field in fields if words & set(_WORD.findall(field))), None)
