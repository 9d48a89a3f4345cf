"""Reads the cells of one row as names, figures and dates, or says why they cannot be."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache

from fabrickb.ingest.formats.encoding import TERMINAL_CODE
from fabrickb.ingest.imports.entries import Entry, Problems
from fabrickb.kb.base.wording import listing, shorten
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.catalog.standards import Rate
from fabrickb.kb.text.figures import AmbiguousFigure, Units, read_figure
from fabrickb.kb.text.lexicon import Lexicon, tidy
from fabrickb.kb.text.protocols import read_protocols

LARGEST = 1_000_000  # figure
LONGEST = 500  # characters of a cell

_EMPTY = re.compile(r"-*|n/a|none|null|~|unknown|tbd|\?+|any|all|\*", re.IGNORECASE)  # "-", "n/a", "tbd"
# ", ", " and ", "/"; not the comma of "1,6T"
_BETWEEN = re.compile(r"\s*(?:,(?!\d ?[Tt])|[;|&]|/(?!s\b)|\s\+\s|\band\b)\s*")
_FLAGS = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_TIME = re.compile(r"[T ]\d\d?:\d\d.*")  # "T09:30:00"
_DATES = "%Y %m %d|%Y%m%d|%d %m %Y|%m %d %Y|%d %b %Y|%d %B %Y|%b %d %Y|%B %d %Y|%d %b %y|%d %m %y|%m %d %y".split("|")


class Vocabulary:
    """The graph's concepts of each type, by their names."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._lexicons: dict[str, Lexicon] = {}
        self._notations = {(kind, c.notation): c for c in catalog.concepts.values() if c.notation for kind in c.types}
        self.rates: dict[str, Rate] = {}  # by their folded labels
        for rate in catalog.standards.rates.values():
            self.rates.setdefault(fold(rate.label).replace("×", "X"), rate)

    def of_type(self, kind: str) -> list[Concept]:
        return [
            concept
            for concept in self.catalog.concepts.values()
            if kind in concept.types and not concept.id.startswith("own-")
        ]

    def named(self, kind: str, text: str) -> Concept | None:
        if kind not in self._lexicons:
            self._lexicons[kind] = Lexicon(self.of_type(kind))
        return self._notations.get((kind, text.lower())) or self._lexicons[kind].lookup(text)


class Row:
    def __init__(self, entry: Entry, defaults: Mapping[str, str], words: Vocabulary, problems: Problems) -> None:
        self.entry, self.words, self.catalog, self.problems = entry, words, words.catalog, problems
        self.cells = {name: cleaned(value) for name, value in defaults.items()}
        self.cells |= {name: text for name, value in entry.cells.items() if (text := cleaned(value))}

    def error(self, column: str, message: str) -> None:
        self.problems.error(self.entry.at(column), message)

    def refuse(self, column: str, wanted: str, value: str | None = None) -> None:
        self.error(column, f"{shorten(value or self.cells[column], 40)!r} is not {wanted}.")

    def text(self, column: str) -> str | None:
        text = self.cells.get(column, "")
        if len(text) > LONGEST:
            self.error(column, f"It can have at most {LONGEST} characters.")
        return None if _EMPTY.fullmatch(text) else text[:LONGEST]

    def items(self, column: str) -> list[str]:
        return list(dict.fromkeys(filter(None, _BETWEEN.split(self.text(column) or ""))))

    def figure(self, column: str, units: Units) -> float | None:
        text = self.text(column)
        if text is None:
            return None
        try:
            value = read_figure(text, units)
        except AmbiguousFigure as error:
            self.error(column, str(error))
            return None
        if value is None:
            self.refuse(column, f"a number{f', such as 2.5 {next(iter(units))}' if units else ''}")
        elif value > LARGEST:
            self.error(column, f"It can be at most {LARGEST:,}.")
            return None
        return value

    def whole(self, column: str, least: int = 1) -> int | None:
        value = self.figure(column, {})
        if value is not None and (value % 1 or value < least):
            self.refuse(column, f"a whole number of {least} or more")
            return None
        return None if value is None else int(value)

    def flag(self, column: str) -> bool | None:
        text = self.text(column)
        if text and text.lower() not in _FLAGS:
            self.refuse(column, "yes or no")
        return _FLAGS.get((text or "").lower()) or None

    def concept(self, column: str, *kinds: str) -> Concept | None:
        text = self.text(column)
        found = next(filter(None, (self.words.named(kind, text) for kind in kinds)), None) if text else None
        if text and not found:
            names = [concept.notation or concept.label for kind in kinds for concept in self.words.of_type(kind)]
            self.refuse(column, f"one of {listing(names, 'or', 20)}")
        return found

    def protocols(self, column: str) -> tuple[str, ...]:
        text = self.text(column)
        found = read_protocols(text) if text else ()
        if found is None:
            self.refuse(column, "infiniband, ethernet or both")
        return found or ()

    def day(self, column: str) -> date | None:
        text = self.text(column)
        if text is None:
            return None
        spaced, days = re.sub(r"[\s,./-]+", " ", _TIME.sub("", text)), set[date]()  # "31.03.2026" is "31 03 2026"
        for form in _DATES:
            with suppress(ValueError):
                if not (form.startswith("%m") and "." in text) and (" " in spaced or len(spaced) == 8):
                    days.add(datetime.strptime(spaced, form).date())
        if len(days) == 1:
            return days.pop()
        self.error(
            column, f"{shorten(text, 40)!r} {'can be two days' if days else 'is no date'}. Write it as 2026-03-31."
        )
        return None


def cleaned(value: str) -> str:
    """One printable line, without the marks by which spreadsheets keep a cell as text."""
    return _cleaned(value[: 4 * LONGEST])


@lru_cache(256)  # most cells repeat the one above
def _cleaned(value: str) -> str:
    text = "".join(filter(str.isprintable, tidy(TERMINAL_CODE.sub("", value)))).strip()
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text.removeprefix("'")
