"""Imports in the database. Each keeps the file as it came, beside the facts that were read from it."""

import threading
import zlib
from collections.abc import Mapping
from typing import NamedTuple

import orjson
from sqlalchemy.orm import defer
from sqlmodel import Session, col, select

from fabrickb.kb.base.errors import NotFound
from fabrickb.kb.base.wording import shorten
from fabrickb.kb.imports.model import Counts, Import
from fabrickb.kb.store import audit
from fabrickb.kb.store.database import FACTS, Database, raise_counter, read_counter
from fabrickb.kb.store.tables import CounterRow, ImportRow


class Rewrite(NamedTuple):
    """The Turtle of a stored import, and what it is to become along with a change to another."""

    old: bytes
    new: bytes


class Imports:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.turn = threading.Lock()  # without it, one process's imports would send each other back to the start
        self._texts: dict[tuple[str, str, str, int], bytes] = {}  # as `facts` last gave them

    def all(self) -> list[Import]:
        query = select(ImportRow).options(defer(ImportRow.file), defer(ImportRow.turtle))  # type: ignore[arg-type]
        with self._database.reading() as session:
            return sorted(map(_record, session.exec(query)), key=lambda each: each.name)

    def get(self, id_or_name: str) -> Import:
        with self._database.reading() as session:
            return _record(_row(session, id_or_name))

    def file(self, id_or_name: str) -> bytes:
        with self._database.reading() as session:
            return zlib.decompress(_row(session, id_or_name).file)

    def turtle(self, id_or_name: str) -> str:
        with self._database.reading() as session:
            return _row(session, id_or_name).turtle

    def facts(self) -> list[tuple[str, bytes]]:
        """The Turtle of every import, under its id. Only those that were written since the last call are fetched."""
        texts = {}
        with self._database.reading() as session:
            writes = dict(session.exec(select(CounterRow.name, CounterRow.value)).all())
            for id, sha256, time in session.exec(select(ImportRow.id, ImportRow.sha256, ImportRow.imported_at)).all():
                key = id, sha256, time, writes.get(_counter_of(id), 0)
                if text := self._texts.get(key) or _turtle(session, id):
                    texts[key] = text
        self._texts = texts
        return sorted((key[0], text) for key, text in texts.items())

    def put(self, record: Import, turtle: str, file: bytes, checked_at: int, rewrites: Mapping[str, Rewrite]) -> bool:
        """Adds or replaces an import, unless the facts have changed since the revision that it was checked against."""
        values = vars(record) | {"counts": orjson.dumps(record.counts).decode()}
        row = ImportRow(**values, turtle=turtle, file=zlib.compress(file))
        with self._database.writing() as session:
            if read_counter(session, FACTS) != checked_at:
                return False
            _rewrite(session, rewrites)
            session.merge(row)
            audit.record(session, "import.add", record.name)
            raise_counter(session, _counter_of(record.id))
            raise_counter(session, FACTS)
        return True

    def delete(self, id_or_name: str, rewrites: Mapping[str, Rewrite]) -> Import:
        with self._database.writing() as session:
            row = _row(session, id_or_name)
            _rewrite(session, rewrites)
            session.delete(row)
            audit.record(session, "import.delete", row.name)
            raise_counter(session, FACTS)
            return _record(row)


def _rewrite(session: Session, rewrites: Mapping[str, Rewrite]) -> None:
    """An import that another process has changed meanwhile is left as it is."""
    for id, rewrite in rewrites.items():
        row = session.get(ImportRow, id)
        if row and row.turtle.encode() == rewrite.old:
            row.turtle = rewrite.new.decode()
            raise_counter(session, _counter_of(id))


def _counter_of(id: str) -> str:
    """It counts an import's writes, since one file may be imported twice in a second with different options."""
    return f"import-{id}"


def _turtle(session: Session, id: str) -> bytes:
    """Empty if the import has just been deleted."""
    return (session.exec(select(ImportRow.turtle).where(col(ImportRow.id) == id)).first() or "").encode()


def _row(session: Session, key: str) -> ImportRow:
    row = None
    if key.isprintable():
        row = session.get(ImportRow, key) or session.exec(select(ImportRow).where(col(ImportRow.name) == key)).first()
    if row is None:
        raise NotFound(f"No import has the id or the name {shorten(key, 60)!r}. List the imports to see theirs.")
    return row


def _record(row: ImportRow) -> Import:
    return Import(row.id, row.name, row.format, row.sha256, row.imported_at, Counts(**orjson.loads(row.counts)))
