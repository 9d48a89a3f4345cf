"""Reads FABRICKB_DATABASE_URL. No message repeats any of it, since it may hold a password."""

import re
from urllib.parse import unquote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from fabrickb.kb.base.errors import BadInput

# "postgresql://me:secret@" "h1:5432,h2:5433" "/db?sslmode=require"; the first part is read as SQLAlchemy reads it
_POSTGRESQL = re.compile(r"(postgres(?:ql)?(?:\+\w+)?://(?:[^:/]*(?::[^@]*)?@)?)([^/?]*)(.*)", re.DOTALL)
_HOST = re.compile(r"(?:\[([^\]]+)\]|([^:\[\]\s]+))(?::(\d{1,5}))?")  # "db1", "db1:5432", "[::1]:5432"
_VALUE = re.compile(r"(?<=[?&])\w+=[^&]*")  # "user=me@example"
_FORMS = "FABRICKB_DATABASE_URL must be postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:///FILE."
SEVERAL_HOSTS = (
    "In FABRICKB_DATABASE_URL, write several hosts as postgresql://USER@HOST:PORT,HOST:PORT/DATABASE, or as "
    "postgresql://USER@/DATABASE?host=HOST,HOST&port=PORT,PORT."
)


def read_address(address: str) -> URL:
    if parts := _POSTGRESQL.fullmatch(address):
        return _postgresql(*parts.groups()).set(drivername="postgresql+psycopg")
    url = _parsed(address)
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise BadInput(_FORMS)
    return url


def _postgresql(start: str, hosts: str, rest: str) -> URL:
    """SQLAlchemy takes several hosts only in the query, and with a port for each."""
    # A stray @ makes part of a password the host or the database, which the driver's messages would show.
    if "@" in hosts + _VALUE.sub("", rest) or "password=" in start:
        raise BadInput("In FABRICKB_DATABASE_URL, write a password's @ as %40, or put the password in PGPASSWORD.")
    if "," in hosts:
        url = _parsed(start + rest)
        return _with_a_port_each(url.update_query_dict(_listed(hosts) | dict(url.query)))
    return _with_a_port_each(_parsed(start + hosts + rest))


def _listed(hosts: str) -> dict[str, str]:
    names, ports = [], []
    for host in hosts.split(","):
        parts = _HOST.fullmatch(host)
        if parts is None:
            raise BadInput(SEVERAL_HOSTS)
        names.append(unquote(parts[1] or parts[2]))
        ports.append(parts[3] or "")
    return {"host": ",".join(names), "port": ",".join(ports)}


def _with_a_port_each(url: URL) -> URL:
    """As in libpq, one port serves for all the hosts."""
    hosts, ports = url.query.get("host"), url.query.get("port", str(url.port or ""))
    if not (isinstance(hosts, str) and isinstance(ports, str) and "," in hosts + ports):
        return url
    count = hosts.count(",") + 1
    listed = ports.split(",") if "," in ports else [ports] * count
    holds_ports = any(host.count(":") == 1 for host in hosts.split(","))  # an IPv6 address has more colons
    if holds_ports or len(listed) != count:
        raise BadInput(SEVERAL_HOSTS)
    return url.update_query_dict({"port": ",".join(listed)})


def _parsed(address: str) -> URL:
    try:
        return make_url(address)
    except (ArgumentError, ValueError):
        raise BadInput(_FORMS) from None
