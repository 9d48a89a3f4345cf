"""Tells a parameter that a mail or a site added to a shared link from one that its sender mistyped."""

import re
from collections.abc import Collection

from rapidfuzz import fuzz, process

from fabrickb.kb.snapshot import Snapshot

# "utm_source", "fbclid", "_hsenc", "mc_cid"
_TRACKER = re.compile(
    r"(?:utm|mtm|pk|mc|hsa|gad|oly|vero|mkt)_\w+|_(?:ga|gl|hs\w+)|\w*clid|msclkid|[gw]braid|igshid|srsltid|trk",
    re.IGNORECASE,
)
_WORD = re.compile(r"[a-z]{3,}")  # the "length" of "length_m"
_LEAST_LIKENESS = 70  # "hsot" is 75 percent like "host"


def is_tracker(name: str) -> bool:
    return _TRACKER.fullmatch(name) is not None


def names_hardware(snapshot: Snapshot, text: str) -> bool:
    return bool(snapshot.catalog.part_names.get(text) or snapshot.catalog.host_names.get(text))


def field_meant(name: str, fields: Collection[str]) -> str | None:
    """The field that is spelled like this name, or shares a word with it."""
    name = name.lower()
    if alike := process.extractOne(name, fields, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS):
        return alike[0]
    words = set(_WORD.findall(name))
    return next((field for field in fields if words & set(_WORD.findall(field))), None)
