"""What a workbook knows of a sheet beside its values."""

import re
from dataclasses import dataclass, field

Cell = tuple[int, int]  # row and column, both counted from 0

_SLICE, _LONGEST_MARK = 100_000, 100


@dataclass(frozen=True)
class Layout:
    """Rows and columns are counted from 0."""

    hidden: bool = False
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    struck: set[Cell] = field(default_factory=set)
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)  # each range's first and last cell
    uncomputed: dict[Cell, str] = field(default_factory=dict)  # an error value, or a formula with no stored result
    units: dict[Cell, str] = field(default_factory=dict)  # what a number's format shows beside it: "ft", "€"
    decimals: dict[Cell, int] = field(default_factory=dict)  # the places that a number's format shows
    comments: dict[Cell, str] = field(default_factory=dict)
    shows_hidden_rows: bool = True  # False for a format whose hidden rows and columns cannot be read
    holds_merges: bool = False  # True for ODS, whose merged cells python-calamine does not read


def occurs(mark: re.Pattern[bytes], xml: bytes) -> bool:
    """Whether a short mark is in a sheet's XML. One search of megabytes would hold up every other thread."""
    return any(mark.search(xml, start, start + _SLICE + _LONGEST_MARK) for start in range(0, len(xml), _SLICE))
