"""The rows of a file in any format, and what is wrong with them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from fabrickb.kb.imports.model import ImportProblem, Table


class Place(NamedTuple):
    sheet: str | None = None
    row: int | None = None
    column: str | None = None


@dataclass
class Entry:
    table: Table
    place: Place
    cells: dict[str, str]  # by meaning
    headers: dict[str, str] = field(default_factory=dict)  # each meaning as the file spells it

    def at(self, column: str) -> Place:
        return Place(self.place.sheet, self.place.row, self.headers.get(column, column))


class Problems:
    """Each cell has at most one error, the first that was found."""

    def __init__(self) -> None:
        self._errors: dict[object, ImportProblem] = {}
        self._warnings: dict[ImportProblem, None] = {}

    def error(self, place: Place, message: str) -> None:
        self._errors.setdefault(place if place.column else (place, message), ImportProblem(*place, message))

    def warn(self, place: Place, message: str) -> None:
        self._warnings[ImportProblem(*place, message)] = None

    @property
    def errors(self) -> list[ImportProblem]:
        return sorted(self._errors.values(), key=lambda problem: (problem.sheet or "", problem.row or 0))

    @property
    def warnings(self) -> list[ImportProblem]:
        return list(self._warnings)
