"""Splits a sheet into its tables, each with its own header."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from fabrickb.ingest.formats.sheets import Sheet
from fabrickb.ingest.purchasing.cells import cell_text, is_ditto, letter
from fabrickb.ingest.purchasing.columns import Columns, find_columns
from fabrickb.ingest.purchasing.headers import (
    NO_HEADER,
    Header,
    header_at,
    header_score,
    likeliest_header,
    possible_headers,
)
from fabrickb.ingest.purchasing.samples import SAMPLED_ROWS, Sample
from fabrickb.ingest.purchasing.titles import is_title, quote_wordings
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.purchasing.model import Place

_LONGEST_MARK = 60  # characters
_LENGTH_OR_RATE = re.compile(
    r"ft\.?|feet|foot|['′]|[ck]?m|in|inch(?:es)?|yd|米|英尺|G(?:b.*)?", re.IGNORECASE
)  # "ft", "GbE"


@dataclass(eq=False)
class Table:
    sheet: Sheet
    header: Header
    last_row: int
    sample: Sample
    columns: Columns
    repeated_headers: set[int]  # rows, as on each page of a printed table

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The rows under the header that hold anything, with their numbers. A ditto mark has the value above it."""
        dittos, read = self.cells_that(is_ditto), set[int]().union(*self.columns.of.values())
        above: list[str] = []
        for number in range(self.header.row + 1, self.last_row + 1):
            row = self.sheet.rows[number - 1]
            if number in self.repeated_headers or not any(map(str.strip, row)):
                continue
            if dittos:
                row = list(row)
                for column in read.intersection(range(min(len(row), len(above)))):
                    if row[column] in dittos and above[column].strip():
                        row[column] = above[column]
                if sum(map(bool, row)) > 1:  # and not a section's title
                    above = row
            yield number, row

    def cells_that(self, test: Callable[[str], object]) -> set[str]:
        """The cells of a few words or signs, in any column, whose text passes a test."""
        return {cell for cell, text in self._short_cells.items() if test(text)}

    @cached_property
    def _short_cells(self) -> dict[str, str]:
        cells = {cell for row in self.sheet.rows[self.header.row : self.last_row] for cell in row}
        names = {cell for cell in cells if cell[-1:].isdigit() and " " not in cell}  # most of a large table
        return {cell: cell_text(cell) for cell in cells if cell not in names and len(cell) <= _LONGEST_MARK}

    def first_place(self) -> Place:
        """The first row under the header, which takes the remarks on the whole table."""
        return Place(self.sheet.name, next((number for number, _ in self.rows()), self.header.row or 1))

    def distinct(self, column: int) -> set[str]:
        return {row[column] for row in self.sheet.rows[self.header.row : self.last_row] if column < len(row)}

    def title(self, column: int) -> str:
        """The column's header, or else its letter."""
        titles = self.header.titles
        return (titles[column] if column < len(titles) else "") or letter(column)

    def titles_by_meaning(self) -> dict[str, str]:
        return {meaning: " + ".join(map(self.title, columns)) for meaning, columns in self.columns.of.items()}

    def unread_columns(self) -> list[int]:
        read = self.columns.set_aside.union(*self.columns.of.values())
        return [column for column in range(self.width()) if column not in read]

    def width(self) -> int:
        rows = self.sheet.rows[max(self.header.row - 1, 0) : self.last_row]
        return max([len(self.header.titles), *map(len, rows)])


def filled_in(sheet: Sheet) -> Sheet:
    """The sheet with each merged cell on all its rows, and the text of each cell that was not computed.

    A number has the unit of length or speed that its format shows.
    """
    if not (sheet.layout.merged or sheet.layout.uncomputed or sheet.layout.units):
        return sheet
    rows = [list(row) for row in sheet.rows]
    for (row, column), unit in sheet.layout.units.items():
        if _LENGTH_OR_RATE.fullmatch(unit) and row < len(rows) and column < len(rows[row]) and rows[row][column]:
            rows[row][column] += f" {unit}"
    for (row, column), text in sheet.layout.uncomputed.items():
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = text
    for (top, column), (bottom, _) in sheet.layout.merged:
        for cells in rows[top + 1 : bottom + 1]:
            if column < min(len(cells), len(rows[top])) and any(cells):
                cells[column] = rows[top][column]
    return sheet._replace(rows=rows)


def find_tables(catalog: Catalog, sheet: Sheet, named: Collection[str], *, corrected: bool) -> list[Table]:
    """A sheet with no header is one table of the kind "other".

    `named` are the headers that the user gave a meaning. `corrected` is whether the user says that there is a table.
    """
    main = _main_header(catalog, sheet, named, corrected)
    possible = {header.row: header for header in possible_headers(sheet.rows)} | {main.row: main}
    candidates = [header for _, header in sorted(possible.items()) if header.row]
    beginning = _beginning_a_table(catalog, sheet, candidates, named) or {main.row}
    headers: list[Header] = []
    repeated = set[int]()
    for header in candidates:
        if headers and header.titles == headers[-1].titles:
            repeated.update((header.first_row, header.row))
        elif header.row in beginning:
            headers.append(header)
    headers = headers or [NO_HEADER]
    ends = [header.first_row - 1 for header in headers[1:]] + [len(sheet.rows)]
    return [_table(catalog, sheet, header, end, repeated) for header, end in zip(headers, ends, strict=True)]


def _beginning_a_table(catalog: Catalog, sheet: Sheet, candidates: list[Header], named: Collection[str]) -> set[int]:
    """The rows of the headers that have a table under them. Each is judged by the rows down to the next such header."""
    rows, last_row = set(), len(sheet.rows)
    for header in reversed(candidates):
        if header.row >= last_row:
            continue
        if _is_named(header, named) or _stands_alone(_table(catalog, sheet, header, last_row, set())):
            rows.add(header.row)
            last_row = header.first_row - 1
    return rows


def _table(catalog: Catalog, sheet: Sheet, header: Header, last_row: int, repeated: set[int]) -> Table:
    numbers = range(header.row + 1, last_row + 1)[:SAMPLED_ROWS]
    sample = Sample(catalog, [sheet.rows[number - 1] for number in numbers if number not in repeated])
    return Table(sheet, header, last_row, sample, find_columns(header.titles, sample, {}), repeated)


def _main_header(catalog: Catalog, sheet: Sheet, named: Collection[str], corrected: bool) -> Header:
    """A row that names a part or a host is no header, whatever its other words."""
    header = likeliest_header(sheet.rows, named)
    sample = Sample(catalog, sheet.rows[header.row :])
    titles = {column: title for column, title in enumerate(header.titles) if title}
    if not any(sample.is_known(title) and not is_title(title) for title in titles.values()):
        if header_score(header.titles, named) >= 2:
            return header
        is_short = len(titles) <= 3 and all(len(title.split()) <= 3 for title in titles.values())
        if is_short and any(sample.share(column, sample.is_known) > 0.3 for column in titles):
            return header
    return _untitled_header(sheet.rows) if corrected else NO_HEADER


def _is_named(header: Header, named: Collection[str]) -> bool:
    return any(title and header.column_titled(title) is not None for title in named)


def _untitled_header(rows: list[list[str]]) -> Header:
    """A header in unknown words: the first full row, if it has no figures."""
    fullest = max((sum(map(bool, row)) for row in rows[:SAMPLED_ROWS]), default=0)
    for index, row in enumerate(rows):
        if fullest > 1 and sum(map(bool, row)) == fullest:
            above = "".join(cell for earlier in rows[: index + 1] for cell in earlier[1:]) + row[0]
            return NO_HEADER if any(map(str.isdigit, above)) else header_at(rows, index)
    return NO_HEADER


def _stands_alone(table: Table) -> bool:
    """Whether a header begins a table, and is not a section's title or a block of addresses."""
    of, sample = table.columns.of, table.sample
    if table.columns.kind == "quote":
        naming = [*of.get("number", ()), *of.get("description", ())]
        titled = [column for column in naming if quote_wordings(table.title(column))]
        if "quantity" in of:
            return bool(titled) or len(list(filter(None, table.header.titles))) > 2
        return any(sample.share(column, sample.is_known) for column in titled)
    if table.columns.kind == "nodes":
        return sample.share(of["a_model"][0], sample.is_host) > 0
    return table.columns.kind == "schedule" and len(of) > 2
