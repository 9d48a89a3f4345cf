"""Opens the database, brings it up to date, and hands out transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DataError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlmodel import Session

from fabrickb.kb.base.errors import BadInput, Unavailable
from fabrickb.kb.settings import Settings
from fabrickb.kb.store.engines import UNSTORABLE, engine_for
from fabrickb.kb.store.tables import CounterRow

_MIGRATIONS = files("fabrickb.kb.store.migrations")
FACTS, DOCUMENTS, KEYS = "facts", "documents", "keys"  # counters


def revisions() -> list[str]:
    """The schema versions that this release knows, oldest first. A migration's file name begins with its own."""
    return sorted(file.name[1:5] for file in (_MIGRATIONS / "versions").iterdir() if file.name.startswith("v0"))


class Database:
    def __init__(self, settings: Settings) -> None:
        self.engine = engine_for(settings)
        url = self.engine.url
        self._place = url.database or url.query.get("dbname", "server")  # the rest of the address may hold a password
        with self._failures():
            self._migrate()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._failures(), Session(self.engine, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction, which no other writer overlaps. It is committed if the block ends without an error."""
        with self._failures(), self._locked() as connection, Session(connection, expire_on_commit=False) as session:
            yield session
            session.flush()

    def counter(self, name: str) -> int:
        with self.reading() as session:
            return read_counter(session, name)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _locked(self) -> Iterator[Connection]:
        with self.engine.connect().execution_options(writes=True) as connection, connection.begin():
            yield connection

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (DataError, UnicodeEncodeError) as error:
            raise BadInput(UNSTORABLE) from error
        except PoolTimeout as error:
            raise Unavailable("The database is busy (FABRICKB_DATABASE_WAIT_S). Try again.") from error
        except DBAPIError as error:
            cause = (str(error.orig) or type(error.orig).__name__).splitlines()[0].rstrip(".")
            raise Unavailable(f"The database {self._place} cannot be used: {cause}. Nothing stored is lost.") from error

    def _migrate(self) -> None:
        with self.engine.connect() as connection:
            if self._version(connection) == revisions()[-1]:
                return
        from alembic import command  # most runs need no migration, and start sooner without it
        from alembic.config import Config

        with self._locked() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")

    def _version(self, connection: Connection) -> str | None:
        if not inspect(connection).has_table("alembic_version"):
            return None
        version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if version is not None and version not in revisions():
            raise Unavailable(
                f"The database {self._place} has schema {version}, from a newer release. "
                "It was left untouched; upgrade fabrickb to open it."
            )
        return version


def read_counter(session: Session, name: str) -> int:
    row = session.get(CounterRow, name)
    return row.value if row else 0


def raise_counter(session: Session, name: str) -> None:
    row = session.get(CounterRow, name) or CounterRow(name=name, value=0)
    row.value += 1
    session.add(row)
