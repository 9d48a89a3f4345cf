"""A PgBouncer of the tests' own, on loopback, in transaction mode."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

from .ports import free_port

# Every session is wiped after every transaction, so that code which counts on one fails each time, and not by chance.
_CONFIGURATION = """
[databases]
* = host=127.0.0.1 port={server_port} user=fabrickb
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_round_robin = 1
server_reset_query = DISCARD ALL
server_reset_query_always = 1
server_login_retry = 1
"""


def program():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


@contextmanager
def pooling(server_port, folder):
    """Gives the port on which it passes connections to that server."""
    port, configuration, log = free_port(), folder / "pgbouncer.ini", folder / "pgbouncer.log"
    configuration.write_text(_CONFIGURATION.format(server_port=server_port, port=port))
    user = ["--user", "nobody"] if os.geteuid() == 0 else []  # it refuses to run as root
    with log.open("wb") as output, subprocess.Popen([program(), *user, configuration], stderr=output) as process:
        try:
            while not _listens(port):
                assert process.poll() is None, log.read_text()
                time.sleep(0.02)
            yield port
        finally:
            process.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
