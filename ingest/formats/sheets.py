"""CSV, spreadsheets and PDF tables as rows of text, numbered as a spreadsheet numbers them."""

import csv
import io
import re
import zipfile
from collections import Counter
from dataclasses import replace
from datetime import date
from itertools import islice, pairwise
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetMetadata, SheetVisibleEnum

from fabrickb.ingest.formats.containers import OLE, ZIP, check_archive, is_pdf, pdf_pages
from fabrickb.ingest.formats.encoding import decode
from fabrickb.ingest.formats.headers import Candidate, find_header
from fabrickb.ingest.formats.ods_layout import ods_layouts
from fabrickb.ingest.formats.sheet_layout import Layout, occurs
from fabrickb.ingest.formats.xlsx_layout import xlsx_layouts
from fabrickb.kb.base.errors import BadInput, TooLarge
from fabrickb.kb.settings import Settings

_SEPARATORS = ",;\t|"
_WIDEST_OVERHANG = 15  # points by which a cell of a PDF may begin to the left of its header
_SPARE_ROWS = 1000  # titles and totals, beside the rows that the limit counts
_MOST_CELLS = 20_000_000  # a sheet is read as one rectangle, so a far-off cell costs as much as a full one
_LINE = re.compile(r".*\n|.+")  # "a,b\r\n"
_ONE_DECIMAL = re.compile(r"\d+\.\d")  # "4.3"
# <c r="D5"><v>
_FAR_CELL = re.compile(rb'r="(?:[A-Z]{3}\d|[A-Z]+\d{7}|[C-Z][A-Z]\d)')  # r="XFD1"
_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d{1,7})"[^>]*[^/>]?>(?=<(?:\w+:)?(?:v|is|f)\b)')


class Sheet(NamedTuple):
    name: str | None  # None where the format has one nameless table
    rows: list[list[str]]
    layout: Layout = Layout()


def read_sheets(name: str, data: bytes, settings: Settings) -> list[Sheet]:
    """The format is told by the content, since exports are often misnamed."""
    most = settings.max_review_rows + _SPARE_ROWS
    if data.startswith((ZIP, OLE)):
        sheets = _workbook(name, data, settings)
    elif is_pdf(data):
        sheets = [Sheet(None, _pdf_rows(name, data, settings))]
    else:
        sheets = [Sheet(None, _csv_rows(name, decode(data, name), most))]
    if sum(len(sheet.rows) for sheet in sheets) > most:
        raise TooLarge(f"{name} has more than {settings.max_review_rows:,} rows (FABRICKB_MAX_REVIEW_ROWS).")
    if not any(any(row) for sheet in sheets for row in sheet.rows):
        raise BadInput(f"{name} is empty.")
    return sheets


def as_shown(sheet: Sheet) -> Sheet:
    """The sheet with the trailing zero that a number's format shows: the release 4.30 is stored as 4.3."""
    rows = [list(row) for row in sheet.rows]
    for (row, column), places in sheet.layout.decimals.items():
        if places == 2 and row < len(rows) and column < len(rows[row]) and _ONE_DECIMAL.fullmatch(rows[row][column]):
            rows[row][column] += "0"
    return sheet._replace(rows=rows)


def _csv_rows(name: str, text: str, most: int) -> list[list[str]]:
    if text.lstrip()[:1] == "<" and re.search(r"<(?:html|table|\?xml)", text[:2000], re.IGNORECASE):  # "<html"
        raise BadInput(f"{name} is a web page or XML. Open it in a spreadsheet, and save it as XLSX or CSV.")
    hint = re.match(r'"?sep=(.)"?.*\n', text, re.IGNORECASE)  # "sep=;"
    text = text[hint.end() :] if hint else text
    lines = (line[0] for line in _LINE.finditer(text))  # one by one, so that other threads get their turn
    reader = csv.reader(lines, delimiter=hint[1] if hint else _separator(text), skipinitialspace=True)
    try:
        rows = list(islice(reader, most + 1))
    except csv.Error as error:
        raise BadInput(f"{name}, line {reader.line_num}: a quotation mark is never closed.") from error
    if reader.line_num > len(rows):
        for number, row in enumerate(rows, 1):
            if any(
                cell.count("\n") > 1 and cell.count(reader.dialect.delimiter) >= 2 * max(2, len(row)) for cell in row
            ):
                raise BadInput(f"{name}, row {number}: a quotation mark is never closed, so it swallows the next rows.")
    return rows


def _separator(text: str) -> str:
    """The one that gives the most rows of one width."""

    def regularity(separator: str) -> tuple[int, int]:
        try:
            rows = list(islice(csv.reader(io.StringIO(text[:60_000]), delimiter=separator, skipinitialspace=True), 200))
        except csv.Error:
            return 0, 0
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return max(_SEPARATORS, key=regularity)


def _workbook(name: str, data: bytes, settings: Settings) -> list[Sheet]:
    if data.startswith(ZIP):
        check_archive(name, data, settings)
        _check_extent(name, data)
    elif "EncryptedPackage".encode("utf-16-le") in data:
        raise BadInput(f"{name} is encrypted. Save a copy without its password.")
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        layouts = _layouts(data)
        return [_sheet(book, about, layouts, settings) for about in book.sheets_metadata]
    except (CalamineError, OSError, ValueError, KeyError, SyntaxError, zipfile.BadZipFile) as error:
        raise BadInput(f"{name} is not a spreadsheet that can be read. Save it again as XLSX or CSV.") from error


def _layouts(data: bytes) -> dict[str, Layout]:
    """None of the binary formats, XLS and XLSB, has one that can be read."""
    if not data.startswith(ZIP):
        return {}
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "content.xml" in archive.namelist():
        return ods_layouts(archive)
    return xlsx_layouts(archive) if "xl/workbook.xml" in archive.namelist() else {}


def _sheet(book: CalamineWorkbook, about: SheetMetadata, layouts: dict[str, Layout], settings: Settings) -> Sheet:
    layout = layouts.get(about.name, Layout(shows_hidden_rows=False))
    sheet = book.get_sheet_by_name(about.name, load_merged_cells=not layout.holds_merges)
    rows = [[cell if type(cell) is str else _text(cell) for cell in row] for row in sheet.to_python(False)]
    last_formula = max((row for row, _ in layout.uncomputed), default=-1)
    height = min(last_formula, settings.max_review_rows + _SPARE_ROWS) + 1  # any more is refused as too many
    rows += [[] for _ in range(len(rows), height)]
    hidden = about.visible != SheetVisibleEnum.Visible
    merged = layout.merged if layout.holds_merges else sheet.merged_cell_ranges
    return Sheet(about.name, rows, replace(layout, hidden=hidden, merged=merged))


def _check_extent(name: str, data: bytes) -> None:
    archive = zipfile.ZipFile(io.BytesIO(data))
    try:
        sheets = [archive.read(path) for path in archive.namelist() if path.startswith("xl/worksheets/sheet")]
    except Exception as error:  # each compression method has errors of its own
        raise BadInput(f"{name} is damaged or cut short. Save it again.") from error
    for xml in sheets:
        if occurs(_FAR_CELL, xml):
            cells = _CELL.findall(xml)
            width = max(
                (sum((c - 64) * 26**i for i, c in enumerate(reversed(column))) for column, _ in cells), default=0
            )
            if width * max((int(row) for _, row in cells), default=0) > _MOST_CELLS:
                raise TooLarge(f"{name} has a cell far from its table. Delete the empty rows and columns between them.")


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def _pdf_rows(name: str, data: bytes, settings: Settings) -> list[list[str]]:
    rows: list[list[str]] = []
    starts: list[float] = []
    with pdf_pages(name, data, settings) as pages:
        for page in pages:
            ruled = [table for table in page.find_tables() if len(table.rows) > 1 and len(table.rows[0].cells) > 1]
            for table in ruled:
                # "MMA4Z00-\nNS" is one part number
                rows += [[re.sub(r"(?<=-)\n", "", cell or "") for cell in row] for row in table.extract()]
            if not ruled:
                rows += _by_position(page, starts)
            page.close()
    return rows


def _by_position(page: Any, starts: list[float]) -> list[list[str]]:
    """Rows of a table without rules. Columns begin where the cells of the first full line do, also on later pages."""
    lines: dict[int, list[dict[str, Any]]] = {}
    for cell in page.extract_words(keep_blank_chars=True, x_tolerance=2):
        top = next((line for line in lines if abs(line - cell["top"]) < 3), round(cell["top"]))
        lines.setdefault(top, []).append(cell)
    ordered = [sorted(cells, key=lambda cell: cell["x0"]) for _, cells in sorted(lines.items())]
    if not starts and (header := find_header(ordered, lambda cells: Candidate((len(cells),), cells), len(ordered))):
        starts.append(0)
        for left, right in pairwise(header[1]):
            starts.append(right["x0"] - min((right["x0"] - left["x1"]) / 2, _WIDEST_OVERHANG))
    rows = []
    for cells in ordered:
        row = [""] * len(starts)
        for cell in cells:
            column = sum(start <= cell["x0"] for start in starts) - 1
            row[column] = f"{row[column]} {cell['text']}".strip()
        rows.append(row)
    return rows
