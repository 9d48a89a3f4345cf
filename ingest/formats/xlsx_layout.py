"""Reads from an XLSX file what python-calamine leaves out: hidden rows, formats, comments and missing values."""

import io
import posixpath
import re
from typing import Any, NamedTuple
from zipfile import ZipFile

from lxml import etree

from fabrickb.ingest.formats.sheet_layout import Layout, occurs

_PARSER = {"resolve_entities": False, "no_network": True}
_HIDING = re.compile(rb""" (?:hidden=["'][1t]|(?:ht|width)=["']0(?:\.0+)?["'])""")  # hidden="1", ht="0"
_FORMULA_OR_ERROR = re.compile(rb"""[<:]f[ >/]| t=["']e["']""")  # <f>, t="e"
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|_.|\*.|\[[^]]*]|(.)')  # in a number format: "ft", \m, a space, [Red], or a sign
_AFTER_DIGITS = re.compile(r"(?:\[[^]]*]|_.)*(?:General|[#0?][#0?,.]*(?<!,))([^;]*)")  # the ' "ft"' of '0.0 "ft"'
_CURRENCY = re.compile(r'\[\$([^]-]+)[^]]*]|^(?:_.|\\)*"?([A-Z]{0,3}[$€£¥￥]|[A-Z]{3}(?= ?"))')  # [$€-407], or "$"#,##0
_PERCENTAGES = {"9": "0%", "10": "0.00%"}  # built-in formats, which a file does not spell out
_DECIMALS = re.compile(r"[#0]*0\.(0{1,9})")  # "0.00"
# What Excel puts before a comment's own words: the notice on a threaded one, or the author's line "A. Buyer:"
_COMMENT_HEAD = re.compile(r"\A(?:\[Threaded comment\].*?\nComment:|[^\n:]{1,40}:\r?\n(?=\s*\S))", re.DOTALL)
_PLACE = re.compile(r"([A-Z]{1,3})(\d{1,7})")  # "D5"
_YES = ("1", "true")
_LAST_COLUMN = 16_384


class _Styles(NamedTuple):
    """Cell styles, by their index."""

    struck: set[str]
    units: dict[str, str]
    decimals: dict[str, int]


def xlsx_layouts(archive: ZipFile) -> dict[str, Layout]:
    workbook = _xml(archive, "xl/workbook.xml")
    targets = {link.get("Id"): link.get("Target") for link in _xml(archive, "xl/_rels/workbook.xml.rels")}
    styles = _styles(archive)
    # A program that cannot compute stores 0 for each formula, and asks the spreadsheet to compute on opening.
    never_computed = any(setting.get("fullCalcOnLoad") in _YES for setting in workbook.iter("{*}calcPr"))
    layouts = {}
    for sheet in workbook.iter("{*}sheet"):
        link = next(value for name, value in sheet.items() if name.endswith("}id"))
        path = posixpath.normpath(posixpath.join("/xl", targets[link])).lstrip("/")
        layout = layouts[sheet.get("name")] = _layout(archive.read(path), styles, never_computed)
        _read_comments(archive, path, layout)
    return layouts


def _read_comments(archive: ZipFile, sheet_path: str, layout: Layout) -> None:
    folder, name = posixpath.split(sheet_path)
    links = f"{folder}/_rels/{name}.rels"
    if links not in archive.namelist():
        return
    for link in _xml(archive, links):
        path = posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
        if link.get("Type", "").endswith("/comments") and path in archive.namelist():
            for comment in _xml(archive, path).iter("{*}comment"):
                place = _PLACE.match(comment.get("ref", ""))
                text = "".join(run.text or "" for run in comment.iter("{*}t"))
                if place and (words := " ".join(_COMMENT_HEAD.sub("", text).split())):
                    layout.comments[int(place[2]) - 1, _column_number(place[1]) - 1] = words


def _xml(archive: ZipFile, path: str) -> Any:
    return etree.fromstring(archive.read(path), etree.XMLParser(**_PARSER))


def _styles(archive: ZipFile) -> _Styles:
    found = _Styles(set(), {}, {})
    if "xl/styles.xml" not in archive.namelist():
        return found
    styles, fonts = _xml(archive, "xl/styles.xml"), set()
    for index, font in enumerate(styles.iterfind("{*}fonts/{*}font")):
        if any(strike.get("val", "1") in _YES for strike in font.iter("{*}strike")):
            fonts.add(str(index))
    codes = {code.get("numFmtId"): code.get("formatCode", "") for code in styles.iterfind("{*}numFmts/{*}numFmt")}
    codes.setdefault("2", "0.00")  # built in
    for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        if style.get("fontId") in fonts:
            found.struck.add(str(index))
        if unit := _unit((_PERCENTAGES | codes).get(style.get("numFmtId"), "")):
            found.units[str(index)] = unit
        if places := _DECIMALS.fullmatch(codes.get(style.get("numFmtId"), "")):
            found.decimals[str(index)] = len(places[1])
    return found


def _unit(number_format: str) -> str:
    """The text that a format shows after a positive number, or the currency that it shows before one."""
    if currency := _CURRENCY.search(number_format):
        return currency[1] or currency[2]
    after = _AFTER_DIGITS.match(number_format)
    return "".join(map("".join, _LITERAL.findall(after[1]))).strip() if after else ""


def _layout(xml: bytes, styles: _Styles, never_computed: bool) -> Layout:
    layout, row = Layout(), -1
    reads_cells = bool(any(styles) or occurs(_FORMULA_OR_ERROR, xml))
    if not (reads_cells or occurs(_HIDING, xml)):
        return layout
    for _, element in etree.iterparse(io.BytesIO(xml), tag=("{*}row", "{*}col"), **_PARSER):
        size = element.get("ht") or element.get("width") or 1
        hidden = element.get("hidden") in _YES or float(size) == 0
        if element.tag.endswith("col"):
            if hidden:
                last = min(int(element.get("max")), _LAST_COLUMN)
                layout.hidden_columns.update(range(int(element.get("min")) - 1, last))
            continue
        row = int(element.get("r", row + 2)) - 1
        if hidden:
            layout.hidden_rows.add(row)
        if reads_cells:
            _read_styles(element, row, layout, styles)
            _read_missing_values(element, row, layout, never_computed)
        element.clear()
    return layout


def _read_styles(cells: Any, row: int, layout: Layout, styles: _Styles) -> None:
    for cell in cells.iterfind("*[@s]"):
        if cell.get("s") in styles.struck:
            layout.struck.add((row, _column(cell)))
        if cell.get("s") in styles.units and cell.get("t", "n") == "n":
            layout.units[row, _column(cell)] = styles.units[cell.get("s")]
        if cell.get("s") in styles.decimals and cell.get("t", "n") == "n":
            layout.decimals[row, _column(cell)] = styles.decimals[cell.get("s")]


def _read_missing_values(cells: Any, row: int, layout: Layout, never_computed: bool) -> None:
    for formula in cells.iter("{*}f"):
        cell = formula.getparent()
        value = cell.findtext("{*}v")
        is_empty_text = value == "" and cell.get("t") == "str" and not never_computed
        if not (value or is_empty_text) or (never_computed and value == "0"):
            layout.uncomputed[row, _column(cell)] = f"={formula.text or ''}"
    for cell in cells.iterfind("*[@t='e']"):
        layout.uncomputed[row, _column(cell)] = cell.findtext("{*}v") or "#N/A"


def _column(cell: Any) -> int:
    """A cell need not give its place, and is then known by its order."""
    column = _column_number(cell.get("r", "").rstrip("0123456789"))
    return column - 1 if column else int(cell.getparent().index(cell))


def _column_number(letters: str) -> int:
    column = 0
    for letter in letters:
        column = 26 * column + ord(letter) - ord("A") + 1
    return column
