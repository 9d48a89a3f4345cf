import socket
import traceback
from contextlib import closing

import psycopg
import pytest
from sqlalchemy import text

from fabrickb.kb.base.errors import BadInput, Unavailable
from fabrickb.kb.settings import Settings
from fabrickb.kb.store.database import Database, raise_counter
from fabrickb.kb.store.engines import engine_for

WRITABLE = "target_session_attrs=read-write"


@pytest.fixture
def down():
    """A port that is held, so that nothing else takes it, and that refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        (
            "postgresql://me:a%40b@h1:5432,h2:5433/kb",
            {"host": "h1,h2", "port": "5432,5433", "password": "a@b", "dbname": "kb"},
        ),
        ("postgres://h1,h2:5433", {"host": "h1,h2", "port": ",5433"}),
        ("postgresql://h1,h2/kb?port=6432", {"host": "h1,h2", "port": "6432,6432"}),
        ("postgresql://me@[::1]:5432,%2Frun%2Fpg/kb", {"host": "::1,/run/pg", "port": "5432,", "user": "me"}),
        ("postgresql:///kb?host=h1,h2&port=6432", {"host": "h1,h2", "port": "6432,6432"}),
        ("postgresql:///kb?host=h1,h2", {"host": "h1,h2", "port": ","}),
        ("postgresql:///kb?host=/run/pg", {"host": "/run/pg"}),
        ("postgresql+psycopg2://me@site:a,b/c?d@h1/kb", {"host": "h1", "user": "me@site", "password": "a,b/c?d"}),
        ("postgresql://h1/kb?user=me@site&password=a@b", {"host": "h1", "user": "me@site", "password": "a@b"}),
    ],
)
def test_the_driver_is_given_what_the_address_says(address, expected):
    engine = engine_for(Settings(database_url=address))  # it does not connect
    assert expected.items() <= engine.dialect.create_connect_args(engine.url)[1].items()


@pytest.mark.parametrize(
    ("address", "remedy"),
    [
        ("postgresql://me:hush@h1:x,h2/kb", "several hosts"),
        ("postgresql://me:hush,h2/kb", "several hosts"),
        ("postgresql://me:hush@h1,,h2/kb", "several hosts"),
        ("postgresql://me:hush@/kb?host=h1,h2&port=1,2,3", "several hosts"),
        ("postgresql://me:hush@/kb?host=h1:1&host=h2:2&port=3", "several hosts"),
        ("postgresql://me:hush@/kb?host=h1:1:2&host=h2:1:2", "several hosts"),
        ("postgresql://me:hush@/kb?host=h1:1,h2:2", "several hosts"),
        ("postgresql://me:a@hush,b@h1,h2/kb", "%40"),
        ("postgresql://me:a@hush?b@h1/kb", "%40"),
        ("postgresql://h1:1,h2:2/kb?password=a@hush", "%40"),
        ("postgresql://me:hush/kb", "must be"),
        ("mysql://me:hush@h1/kb", "must be"),
    ],
)
def test_a_faulty_address_is_refused_without_its_password(address, remedy):
    settings = Settings(database_url=address)
    with pytest.raises(BadInput, match=remedy) as refusal:
        engine_for(settings)
    assert "hush" not in "".join(traceback.format_exception(refusal.value)) + repr(settings)


@pytest.mark.parametrize(
    "form",
    [
        "127.0.0.1:{down},127.0.0.1:{up}/{name}?",
        "/{name}?host=127.0.0.1,127.0.0.1&port={down},{up}&",
        "/{name}?host=127.0.0.1:{down}&host=127.0.0.1:{up}&",
    ],
)
def test_the_next_host_is_used_when_the_first_is_down(form, down, postgresql):
    place = form.format(down=down, up=postgresql.port, name=postgresql.new_database().rpartition("/")[2])
    with closing(Database(Settings(database_url=f"postgresql://fabrickb:hush@{place}{WRITABLE}"))) as database:
        with database.writing() as session:
            raise_counter(session, "writes")
        assert database.counter("writes") == 1


def test_when_no_host_can_be_written_to_each_cause_is_named(down, postgresql):
    url = postgresql.new_database()
    with psycopg.connect(url, autocommit=True) as owner:
        owner.execute(f"ALTER DATABASE {owner.info.dbname} SET default_transaction_read_only = on")
    with pytest.raises(Unavailable, match=f"{down}.*refused.*{postgresql.port}.*read-only") as failure:
        Database(Settings(database_url=f"{url.replace('@', f'@127.0.0.1:{down},')}?{WRITABLE}"))
    assert "hush" not in "".join(traceback.format_exception(failure.value))


def test_a_statement_that_gets_no_answer_is_given_up(postgresql):
    """Only the override of psycopg's `wait` ends this one. It must pass before the cap on psycopg is raised."""
    settings = Settings(database_url=postgresql.new_database(), database_timeout_s=2)
    with closing(Database(settings)) as database:
        settings.database_wait_s = 0.1
        with pytest.raises(Unavailable, match="FABRICKB_DATABASE_TIMEOUT_S"), database.reading() as session:
            session.execute(text("SELECT pg_sleep(30)"))
        assert database.counter("writes") == 0
