"""Finds the part numbers of a datasheet's ordering table, each with what its row or column says of it."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from fabrickb.ingest.documents.blocks import Block, cells, heading_text
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.text.descriptions import description_reader
from fabrickb.kb.text.lexicon import tidy
from fabrickb.kb.text.resolve import looks_like_a_number, tokens

Span = tuple[int, int]
# "Part number", "P/N", "Ordering code", "SKU"
_NUMBER_LABEL = (
    r"(?:(?:part|order(?:ing)?|product|model|item|article) ?(?:number|no\b\.?|code|id\b|#)s?"
    r"|(?:p/?n|opn|sku|model)\b)"
)
_COUNTED_WORD = re.compile(r"\d+(?:\.\d+)?(?:-[A-Z]?[a-z]{2,})+")  # "76-pad", "8-Channel", "5-year"
_NUMBER_HEADER = re.compile(rf"\W*(?:\w+ ){{0,2}}{_NUMBER_LABEL}\W*", re.IGNORECASE)  # "Acme part number"
_ALIGNED_HEADER = re.compile(rf"\W*{_NUMBER_LABEL}\s+[^\W\d]", re.IGNORECASE)  # "Part number   Description"
# "7. Ordering information", "How to order"
_ORDERING = re.compile(r"[\W\d]*(?:order(?:ing)?(?: \w+){0,2}|how to order|(?:part|model) numbers)\W*", re.IGNORECASE)
_PRODUCT_HEADER = re.compile(r"(?:product|part|module|transceiver)s?(?: name)?", re.IGNORECASE)  # "Product"
_FOREIGN = re.compile(r"compatib|equivalent|replace|\boem\b|cross|mat(?:es|ing)|\bhost|switch", re.I)  # "Replaces"
_DESCRIPTION = re.compile(r"descri|product|name|^$", re.IGNORECASE)  # "Product description"
_GAP = re.compile(r"\s{2,}")  # the spaces between the columns of "AX-400   500 m"
_FOOTNOTE = re.compile(r"\s*(?:\(\d\)|\[\d\]|[*†‡¹²³]+)$")  # the "(1)" of "AX-400 (1)"
MOST_ROWS = 200


class Cell(NamedTuple):
    label: str  # its header; empty for a description
    text: str
    span: Span  # of its row


class Listed(NamedTuple):
    """A part number, with the row that names it."""

    model: str
    span: Span
    cells: list[Cell]
    is_under_ordering: bool


def numbers_in(catalog: Catalog, words: Iterable[str]) -> list[str]:
    """The words that are part numbers with a dash."""
    return [word for word in words if "-" in word and _is_number(catalog, word)]


def _is_number(catalog: Catalog, word: str) -> bool:
    if _COUNTED_WORD.fullmatch(word):
        return False
    return looks_like_a_number(word) and " " not in word and not description_reader(catalog).read(word).wholly_read


def listed_numbers(catalog: Catalog, text: str, blocks: list[Block]) -> list[Listed]:
    """The numbers of the tables and lists by which parts are ordered, in the order of the text."""
    found: list[Listed] = []
    under_ordering, header = False, list[str]()
    for index, block in enumerate(blocks):
        words = text[block.start : block.end]
        if block.kind == "table_head":
            found += _of_table(catalog, text, _table_at(blocks, index), under_ordering)
        elif _ORDERING.fullmatch(words):
            under_ordering, header = True, []
        elif block.kind != "table_row":
            header = _aligned_header(catalog, words) or header
            lines = list(_of_lines(catalog, text, block, header)) if under_ordering or header else []
            found += [listed._replace(is_under_ordering=under_ordering) for listed in lines]
            if block.kind == "heading" and not lines and not _aligned_header(catalog, words):
                under_ordering, header = False, []
    return found


def _table_at(blocks: list[Block], head: int) -> list[Block]:
    end = head + 1
    while end < len(blocks) and blocks[end].kind == "table_row":
        end += 1
    return blocks[head:end]


def _clean(text: str) -> str:
    return _FOOTNOTE.sub("", tidy(text).replace("**", "").replace("`", "")).strip()


def _number_cell(catalog: Catalog, cell: str) -> str | None:
    number = cell.replace("- ", "-")  # a narrow column breaks a number after a dash
    return number if _is_number(catalog, number) else None


def _cell(label: str, text: str, span: Span) -> Cell:
    return Cell("" if _DESCRIPTION.search(label) else label, text, span)


def _of_table(catalog: Catalog, text: str, table: list[Block], under_ordering: bool) -> Iterator[Listed]:
    rows = [[_clean(text[start:end]) for start, end in cells(text, block)] for block in table]
    spans = [(block.start, block.end) for block in table]
    if not all(rows):
        return
    for row, span in zip(rows, spans, strict=True):
        names_columns = row is rows[0] or _NUMBER_HEADER.fullmatch(row[0])
        if names_columns and len(row) > 2 and all(_number_cell(catalog, cell) for cell in row[1:]):
            yield from _of_columns(rows, spans, row, span, under_ordering)
            return
    header = rows[0]
    if under_ordering and _number_cell(catalog, header[0]):  # a table with no header, or one that a page's end cut
        header = ["Part number", *[""] * len(header)]
    elif any(_number_cell(catalog, cell) for cell in header):
        return  # it begins "Part number | AX-400", and lists one part's fields
    yield from _of_rows(catalog, header, list(zip(rows, spans, strict=True)), under_ordering)


def _of_rows(
    catalog: Catalog, header: list[str], rows: list[tuple[list[str], Span]], under_ordering: bool
) -> Iterator[Listed]:
    own = [index for index, label in enumerate(header) if not _FOREIGN.search(label)]
    numbered = [index for index in own if _NUMBER_HEADER.fullmatch(header[index])]
    first_cells = [row[0] for row, _ in rows[1:]]
    is_named_so = under_ordering or _PRODUCT_HEADER.fullmatch(header[0])
    if not numbered and 0 in own and is_named_so and all(_number_cell(catalog, cell) for cell in first_cells):
        numbered = [0]
    for row, span in rows:
        numbers = (_number_cell(catalog, row[index]) for index in numbered if index < len(row))
        if model := next(filter(None, numbers), None):
            said = [
                _cell(header[index], row[index], span) for index in own if index < len(row) and index not in numbered
            ]
            yield Listed(model, span, said, under_ordering)


def _of_columns(
    rows: list[list[str]], spans: list[Span], numbers: list[str], span: Span, under_ordering: bool
) -> Iterator[Listed]:
    """A table with a column for each number."""
    for column, model in enumerate(numbers[1:], 1):
        said = []
        for row, row_span in zip(rows, spans, strict=True):
            if row is not numbers and column < len(row) and not _FOREIGN.search(row[0]):
                said.append(_cell(row[0], row[column], row_span))
        yield Listed(model.replace("- ", "-"), span, said, under_ordering)


def _aligned_header(catalog: Catalog, words: str) -> list[str]:
    """The labels of a table that is laid out with spaces."""
    line = heading_text(words.partition("\n")[0])
    if not _ALIGNED_HEADER.match(line) or line.endswith("."):
        return []
    first_words = [line[start:end] for start, end in tokens(line)][:3]
    return [] if any(_is_number(catalog, word) for word in first_words) else _GAP.split(line)


def _of_lines(catalog: Catalog, text: str, block: Block, header: list[str]) -> Iterator[Listed]:
    """Lines that begin with a number. Where a PDF's lines were joined, a number of the same series parts them."""
    words = text[block.start : block.end]
    places: list[Span] = []
    for start, end in tokens(words):
        before = words[:start].rpartition("\n")[2]
        begins_a_line = not re.search(r"\w", before) or (not places and bool(_ALIGNED_HEADER.match(before)))
        is_of_series = bool(places) and words[start:end].partition("-")[0] == words[slice(*places[0])].partition("-")[0]
        if (begins_a_line or (is_of_series and "\n" not in words)) and _is_number(catalog, words[start:end]):
            places.append((start, end))
    for (start, end), (following, _) in pairwise([*places, (len(words), 0)]):
        rest = words[end:following].rstrip()
        span = (block.start + start, block.start + end + len(rest))
        values = _GAP.split(rest.strip(" \t:-–"))
        labels = header[1:] if len(header) == len(values) + 1 else [""] * len(values)
        said = [_cell(label, _clean(value), span) for label, value in zip(labels, values, strict=True)]
        yield Listed(words[start:end], span, [cell for cell in said if not _FOREIGN.search(cell.label)], False)
