"""A buyer's own rows beside what the review found in them, and finding earlier reviews."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from fabrickb.kb.base.paging import Page, Paging, Text, paged
from fabrickb.kb.base.wording import shorten
from fabrickb.kb.purchasing.model import Review, ReviewFinding, ReviewRecord, ReviewVerdict, RowStatus
from fabrickb.kb.text.lexicon import tidy

Mark = Literal["error", "not_understood", "affected", "warning", "note", "not_judged", "checked", "not_hardware"]
MARKS: tuple[Mark, ...] = get_args(Mark)  # in the order in which rows are shown
_MOST_COLUMNS = 60


class ReviewFilter(Paging):
    q: Text = None
    verdict: ReviewVerdict | None = None


class RowFilter(Paging):
    mark: Mark | None = None
    order: Literal["worst", "file"] = "worst"
    since: Text = None
    sheet: Text = None  # the one whose columns are offered for correcting


def find_reviews(records: list[ReviewRecord], wanted: ReviewFilter) -> Page[ReviewRecord]:
    """The reviews whose file name, date, id or owner holds each word."""
    words = (wanted.q or "").casefold().split()
    found = [
        record
        for record in records
        if wanted.verdict in (None, record.verdict) and all(word in _searched(record) for word in words)
    ]
    return paged(found, wanted.limit, wanted.offset)


def _searched(record: ReviewRecord) -> str:
    owner = (record.owner or "").removeprefix("local:")
    return f"{record.name} {record.reviewed_at[:10]} {record.id} {owner}".casefold()


@dataclass(slots=True)
class MarkedRow:
    """`findings` are this row's own; `shared` are those of other rows that name it as related."""

    sheet: str | None
    row: int
    mark: Mark
    cells: list[str]
    findings: list[ReviewFinding]
    shared: list[ReviewFinding]


@dataclass
class Column:
    index: int
    letter: str
    title: str
    name: str  # what to call it in a correction: its header, or its letter where the header would not tell


def marked_rows(review: Review, sheets: Mapping[str | None, list[list[str]]]) -> list[MarkedRow]:
    """Every row that the review reports or that a finding names, in the file's order."""
    own: dict[tuple[str | None, int], list[ReviewFinding]] = defaultdict(list)
    shared: dict[tuple[str | None, int], list[ReviewFinding]] = defaultdict(list)
    for finding in review.findings:
        own[finding.sheet, finding.row].append(finding)
        for row in finding.related_rows:
            shared[finding.sheet, row].append(finding)
    statuses: dict[tuple[str | None, int], RowStatus] = {(row.sheet, row.row): row.status for row in review.rows}
    statuses |= {place: "checked" for place in (*own, *shared) if place not in statuses}
    rows = []
    for (sheet, row), status in statuses.items():
        mine, others = own.get((sheet, row), []), shared.get((sheet, row), [])
        rows.append(MarkedRow(sheet, row, _mark(status, mine, others), _row(sheets.get(sheet, []), row), mine, others))
    return rows


class MarkedFile:
    def __init__(
        self, review: Review, sheets: Mapping[str | None, list[list[str]]], letter: Callable[[int], str]
    ) -> None:
        self._rows = marked_rows(review, sheets)
        counts = Counter(row.mark for row in self._rows)
        self.counts = {mark: counts[mark] for mark in MARKS if counts[mark]}
        self.columns = {
            mapping.sheet: _columns(sheets.get(mapping.sheet, []), mapping.header_row, letter)
            for mapping in review.mappings
        }

    def choices(self, sheet: str | None) -> dict[str, str]:
        """The columns of a sheet that a correction can name, each with how to know it."""
        return {
            column.name: f"{column.letter}: {shorten(column.title, 40)}" if column.title else column.letter
            for column in self.columns[sheet]
        }

    def rows(self, wanted: RowFilter) -> list[MarkedRow]:
        rows = [row for row in self._rows if wanted.mark in (None, row.mark)]
        return rows if wanted.order == "file" else sorted(rows, key=lambda row: MARKS.index(row.mark))


def _mark(status: RowStatus, own: list[ReviewFinding], shared: list[ReviewFinding]) -> Mark:
    """A row that was not judged is never shown as one that only has a note, nor one that shares an error as sound."""
    marks: list[Mark] = [status, *(finding.severity for finding in own)]
    marks += ["affected" if finding.severity == "error" else finding.severity for finding in shared]
    worst = min(marks, key=MARKS.index)
    return status if worst == "note" and status != "checked" else worst


def _row(rows: list[list[str]], number: int | None) -> list[str]:
    return rows[number - 1] if number and number <= len(rows) else []


def _columns(rows: list[list[str]], header_row: int | None, letter: Callable[[int], str]) -> list[Column]:
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})[:_MOST_COLUMNS]
    header = list(map(tidy, _row(rows, header_row)))
    titles = Counter(title.lower() for title in header)
    columns = []
    for index in used:
        title = header[index] if index < len(header) else ""
        columns.append(
            Column(index, letter(index), title, title if title and titles[title.lower()] == 1 else letter(index))
        )
    return columns
