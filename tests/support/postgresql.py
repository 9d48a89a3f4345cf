"""A PostgreSQL server of the tests' own, on loopback."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg

from .ports import free_port


def programs():
    """The folder of the server's programs, or None."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


def _signal(processes, number):
    for pid in processes:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


class Server:
    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp())
        self._user = pwd.getpwnam("nobody") if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            os.chown(self._folder, self._user.pw_uid, self._user.pw_gid)
        self.port = free_port()
        self._run("initdb", "--username=fabrickb", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self._folder} -c fsync=off"  # only the server ever crashes
        self._run("pg_ctl", "start", "--wait", "--log", str(self._folder / "log"), "--options", options)

    def stop(self):
        """As a crash would."""
        if (self._folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--wait", "--mode", "immediate")

    @contextmanager
    def paused(self):
        """As a hung server is: its machine still acknowledges every packet."""
        main = int((self._folder / "data" / "postmaster.pid").read_text().split()[0])
        os.kill(main, signal.SIGSTOP)
        children = [each.pid for each in psutil.Process(main).children()]
        try:
            _signal(children, signal.SIGSTOP)
            yield
        finally:
            _signal([*children, main], signal.SIGCONT)

    def new_database(self, copy_of=None):
        """The address of an empty database, or of a copy of the one at another address.

        The server asks for no password; the one here must never be shown.
        """
        template = copy_of.rpartition("/")[2] if copy_of else "template1"
        name, server = f"d{uuid.uuid4().hex}", f"postgresql://fabrickb:hush-hush@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"{server}/{name}"

    def _run(self, program, *arguments):
        user = {"user": self._user.pw_uid, "group": self._user.pw_gid} if self._user else {}
        command = [programs() / program, "--pgdata", self._folder / "data", *arguments]
        subprocess.run(command, check=True, cwd=self._folder, stdout=subprocess.DEVNULL, **user)
