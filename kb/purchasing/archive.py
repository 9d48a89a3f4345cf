"""Stored reviews, each with its file so that it can be run again. They never reach the graph or the search index.

A review exists only for the caller who made it, and for administrators. The revisions of a file have one owner,
and the newest of them is current.
"""

import zlib
from functools import cache
from typing import Any

import orjson
from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, delete, func, true, update
from sqlmodel import Session, col, select

from fabrickb.kb.base.callers import CALLER
from fabrickb.kb.base.errors import BadInput, NotFound
from fabrickb.kb.base.paging import Page
from fabrickb.kb.base.wording import shorten
from fabrickb.kb.purchasing.buyer_file import ReviewOptions
from fabrickb.kb.purchasing.model import Review, ReviewRecord
from fabrickb.kb.purchasing.revisions import ReviewChanges, changes
from fabrickb.kb.store.audit import record
from fabrickb.kb.store.database import Database
from fabrickb.kb.store.tables import ReviewRow

_RECORD = ("id", "name", "verdict", "summary", "file_sha256", "kb_version", "reviewed_at", "revises", "superseded_by")
_RECORD_AND_OWNER = (*_RECORD, "owner")


@cache
def _reviews() -> TypeAdapter[Review]:
    return TypeAdapter(Review)


class Archive:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, review: Review, file: bytes, options: ReviewOptions) -> None:
        packed = {"result": zlib.compress(orjson.dumps(review), 1), "file": zlib.compress(file, 1)}
        values: dict[str, Any] = {name: getattr(review, name) for name in _RECORD} | packed
        values |= {"options": orjson.dumps(options).decode(), "owner": CALLER.get().name}
        with self._database.writing() as session:
            if review.revises:
                earlier = _row(session, review.revises)
                values["owner"] = earlier.owner
                _supersede(session, earlier.superseded_by or earlier.id, review.id)
            position = session.exec(select(func.max(ReviewRow.position))).one() or 0
            session.add(ReviewRow(**values, position=position + 1))
            record(session, "review.add", review.id)
        review.owner = values["owner"]

    def get(self, id: str) -> Review:
        with self._database.reading() as session:
            row = _row(session, id)
        review = _reviews().validate_json(zlib.decompress(row.result))
        review.revises, review.superseded_by = row.revises, row.superseded_by  # they change after a review is stored
        review.owner = row.owner
        return review

    def changes(self, review: Review, since: str | None = None) -> ReviewChanges:
        """What changed since another review; by default, since the one that this revises."""
        earlier = since or review.revises
        if earlier is None:
            raise BadInput(f"Review {review.id} revises no other. Give the id of one to compare it with, as since.")
        return changes(self.get(earlier), review)

    def file(self, id: str) -> tuple[str, bytes, ReviewOptions]:
        with self._database.reading() as session:
            row = _row(session, id)
            return row.name, zlib.decompress(row.file), ReviewOptions(**orjson.loads(row.options))

    def records(self, limit: int | None = None, offset: int = 0) -> Page[ReviewRecord]:
        """The newest first. With no limit, all of them."""
        columns = [getattr(ReviewRow, name) for name in _RECORD_AND_OWNER]
        query = select(*columns).order_by(col(ReviewRow.position).desc())
        with self._database.reading() as session:
            rows = session.execute(query.where(_visible()).limit(limit).offset(offset)).mappings()
            items = [ReviewRecord(**row) for row in rows]
            return Page(items, session.exec(select(func.count()).select_from(ReviewRow).where(_visible())).one())

    def delete(self, id: str) -> ReviewRecord:
        with self._database.writing() as session:
            row = _row(session, id)
            session.execute(delete(ReviewRow).where(col(ReviewRow.id) == id))
            _close_gap(session, row)
            record(session, "review.delete", id)
            return ReviewRecord(**{name: getattr(row, name) for name in _RECORD_AND_OWNER})


def _supersede(session: Session, current: str, newer: str) -> None:
    revisions = (col(ReviewRow.id) == current) | (col(ReviewRow.superseded_by) == current)
    session.execute(update(ReviewRow).where(revisions).values(superseded_by=newer))


def _close_gap(session: Session, deleted: ReviewRow) -> None:
    """What revised a deleted review now revises the one before it. If it was current, the newest one left is."""
    session.execute(update(ReviewRow).where(col(ReviewRow.revises) == deleted.id).values(revises=deleted.revises))
    superseded = select(ReviewRow.id).where(ReviewRow.superseded_by == deleted.id)
    if newest := session.exec(superseded.order_by(col(ReviewRow.position).desc())).first():
        session.execute(update(ReviewRow).where(col(ReviewRow.id) == newest).values(superseded_by=None))
        _supersede(session, deleted.id, newest)


def _visible() -> ColumnElement[bool]:
    caller = CALLER.get()
    return true() if caller.may("admin") else col(ReviewRow.owner) == caller.name


def _row(session: Session, id: str) -> ReviewRow:
    row = session.exec(select(ReviewRow).where(ReviewRow.id == id, _visible())).first()
    if row is None:
        raise NotFound(f"No review has the id {shorten(id, 40)!r}. List the reviews to see those there are.")
    return row
