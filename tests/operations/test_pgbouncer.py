from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest
from sqlalchemy import text
from sqlalchemy.exc import OperationalError

from fabrickb.kb.base.errors import Unavailable
from fabrickb.kb.settings import Settings
from fabrickb.kb.store.backups import back_up, restore
from fabrickb.kb.store.database import Database, raise_counter

pytestmark = pytest.mark.unmigrated


@pytest.fixture
def direct(postgresql):
    return postgresql.new_database()


@pytest.fixture
def settings(settings, direct, pooled):
    return settings.model_copy(update={"database_url": pooled(direct)})


def test_replicas_migrate_together_and_lose_no_write(settings):
    def count_to_twenty(_):
        with closing(Database(settings)) as database:
            for _ in range(20):
                with database.writing() as session:
                    raise_counter(session, "writes")

    with ThreadPoolExecutor(6) as replicas:  # more than the pooler has sessions
        list(replicas.map(count_to_twenty, range(6)))
    with closing(Database(settings)) as database:
        assert database.counter("writes") == 120


def test_uploads_are_stored_backed_up_and_restored(client, files, knowledge, tmp_path):
    for route, file in files.items():
        client.post(route, files=file).raise_for_status()
    before = {route: client.get(route).json() for route in files}
    saved = back_up(knowledge.database, tmp_path / "backup")
    client.delete(f"/v1/documents/{before['/v1/documents']['items'][0]['id']}").raise_for_status()
    assert restore(knowledge.database, tmp_path / "backup", replace=True) == saved
    assert (saved["document"], saved["review"], saved["imported_file"]) == (1, 1, 1)
    assert {route: client.get(route).json() for route in files} == before


def test_a_reader_sees_one_moment_and_a_writer_waits_only_so_long(settings):
    with closing(Database(settings)) as database:
        impatient = Database(settings.model_copy(update={"database_wait_s": 0.2}))
        with closing(impatient), database.reading() as reader:
            count = text("SELECT count(*) FROM counter")
            before = reader.scalar(count)
            with database.writing() as writer:
                raise_counter(writer, "writes")
                with pytest.raises(Unavailable, match="lock timeout"), impatient.writing():
                    pass
            assert (reader.scalar(count), database.counter("writes")) == (before, 1)


def test_options_in_the_address_are_refused_by_name_and_a_role_can_hold_them(settings, direct):
    with pytest.raises(Unavailable, match=r"unsupported startup parameter.*(options|search_path)"):
        Database(Settings(database_url=f"{settings.database_url}?options=-csearch_path%3Dkb"))
    with psycopg.connect(direct, autocommit=True) as owner:
        owner.execute(f"CREATE SCHEMA kb; ALTER ROLE fabrickb IN DATABASE {owner.info.dbname} SET search_path = kb")
    with closing(Database(settings)) as database, database.reading() as session:
        assert session.scalar(text("SELECT count(*) FROM kb.alembic_version")) == 1


def test_a_server_that_hangs_behind_the_pooler_is_given_up_when_connecting(settings, postgresql):
    with closing(Database(settings.model_copy(update={"database_timeout_s": 2}))) as database:
        database.engine.dispose()
        with postgresql.paused(), pytest.raises(OperationalError, match="FABRICKB_DATABASE_TIMEOUT_S"):
            database.engine.connect()
        assert database.counter("writes") == 0
