"""API keys. Only a key's hash is stored; the key is 256 random bits, so a slow hash would add nothing."""

import hashlib
import re
import secrets
import threading
from dataclasses import dataclass

from sqlmodel import col, select

from fabrickb.kb.base.callers import ROLES, Caller, Role
from fabrickb.kb.base.clock import timestamp
from fabrickb.kb.base.errors import BadInput, NotFound
from fabrickb.kb.base.wording import shorten
from fabrickb.kb.store.audit import record
from fabrickb.kb.store.database import KEYS, Database, raise_counter
from fabrickb.kb.store.tables import KeyRow


@dataclass
class Key:
    id: str
    name: str
    roles: list[Role]
    created_at: str
    revoked_at: str | None


@dataclass
class NewKey(Key):
    key: str


class Keys:
    """Requests are admitted from memory, so that checks go on while the database is away."""

    def __init__(self, database: Database) -> None:
        self._database, self._lock = database, threading.Lock()
        self._revision: int | None = None
        self._callers: dict[str, Caller] = {}
        self._revoked: dict[str, str] = {}  # when, by the key's hash
        self.required = False  # stays true when the last key is revoked
        self.refresh()

    def refresh(self) -> None:
        with self._lock:
            revision = self._database.counter(KEYS)
            if revision != self._revision:
                rows = self._rows()
                self._callers = {
                    row.sha256: Caller(row.name, frozenset(_key(row).roles), row.id)
                    for row in rows
                    if not row.revoked_at
                }
                self._revoked = {row.sha256: row.revoked_at for row in rows if row.revoked_at}
                self.required, self._revision = self.required or bool(rows), revision

    def caller(self, key: str) -> Caller | None:
        return self._callers.get(_hash(key))

    def revoked_at(self, key: str) -> str | None:
        return self._revoked.get(_hash(key))

    def all(self) -> list[Key]:
        return [_key(row) for row in self._rows()]

    def create(self, name: str, roles: list[str]) -> NewKey:
        """Keys of one name are one owner, so a key can be replaced without losing its reviews."""
        if not re.fullmatch(r"\w[\w.@+ -]{0,79}", name):
            raise BadInput("A key's name is 1 to 80 letters, digits, spaces or . @ + - _ and begins with no sign.")
        if unknown := [role for role in roles if role not in ROLES]:
            raise BadInput(f"There is no role {shorten(unknown[0], 40)!r}. The roles are {', '.join(ROLES)}.")
        id, held = secrets.token_hex(4), " ".join(role for role in ROLES if role in ("read", *roles))
        key = f"fkb_{id}_{secrets.token_hex(32)}"
        row = KeyRow(id=id, name=name.strip(), roles=held, sha256=_hash(key), created_at=timestamp())
        with self._database.writing() as session:
            session.add(row)
            record(session, "key.create", id)
            raise_counter(session, KEYS)
        self.refresh()
        return NewKey(**vars(_key(row)), key=key)

    def revoke(self, id_or_name: str) -> list[Key]:
        """Revokes one key, or every key of a name."""
        with self._database.writing() as session:
            rows = [row for row in session.exec(select(KeyRow)) if id_or_name in (row.id, row.name)]
            if not rows:
                raise NotFound("No key has that id or name. `fabrickb keys list` shows those there are.")
            for row in (each for each in rows if not each.revoked_at):
                row.revoked_at = timestamp()
                record(session, "key.revoke", row.id)
            raise_counter(session, KEYS)
        self.refresh()
        return [_key(row) for row in rows]

    def _rows(self) -> list[KeyRow]:
        with self._database.reading() as session:
            return list(session.exec(select(KeyRow).order_by(col(KeyRow.created_at), col(KeyRow.id))))


def _key(row: KeyRow) -> Key:
    return Key(row.id, row.name, [role for role in ROLES if role in row.roles.split()], row.created_at, row.revoked_at)


def _hash(key: str) -> str:
    return hashlib.sha256(key.strip().encode("utf-8", "replace")).hexdigest()
