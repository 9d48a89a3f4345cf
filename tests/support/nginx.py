"""An nginx of the tests' own on loopback, with a self-signed certificate."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def program():
    return shutil.which("openssl") and (shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin"))


@contextmanager
def running(folder, server_block, port):
    """The block finds the certificate and its key in `folder`, as cert.pem and key.pem."""
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -keyout key.pem -out cert.pem"
    subprocess.run([*certify.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=folder, check=True, capture_output=True)  # fmt: skip
    paths = "".join(f"{name}_temp_path {folder / name};" for name in _TEMPORARY)
    settings = f"daemon off; master_process off; pid {folder / 'pid'}; events {{}}"
    (folder / "nginx.conf").write_text(f"{settings} http {{ access_log off; {paths}\n{server_block} }}")
    with subprocess.Popen([program(), "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"]) as process:
        try:
            _wait_for(process, port)
            yield
        finally:
            process.terminate()


def _wait_for(process, port):
    deadline = time.monotonic() + 60
    while True:
        try:
            return socket.create_connection(("127.0.0.1", port)).close()
        except ConnectionRefusedError:
            assert process.poll() is None, "nginx did not start"
            assert time.monotonic() < deadline
            time.sleep(0.02)
