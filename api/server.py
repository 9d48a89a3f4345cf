"""Runs the HTTP service, in one process or several."""

import logging
import math
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from fabrickb.api.app import create_app
from fabrickb.api.gate.logs import set_up_logs
from fabrickb.api.gate.metrics import WORKERS_FOLDER
from fabrickb.api.workers import Supervisor, Worker
from fabrickb.kb.access.loopback import is_loopback
from fabrickb.kb.base import memory
from fabrickb.kb.base.errors import BadInput
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.settings import Settings

MAX_HEAD_BYTES = 64 * 1024


def run(knowledge: KnowledgeBase, host: str, port: int, workers: int) -> None:
    """Whatever keeps the service from starting is reported here, in one line, before any worker starts."""
    if not is_loopback(host) and all(key.revoked_at for key in knowledge.keys.all()):
        raise BadInput(
            f"Other machines can reach {host or 'every address'}, so it needs a key: `fabrickb keys create`."
        )
    memory.use_one_heap()
    app, listener = create_app(knowledge), _listen(host, port)
    set_up_logs(knowledge.settings.log_level)
    address = f"[{host}]" if ":" in host else host
    logging.getLogger(__name__).info("Serving on http://%s:%d", address, listener.getsockname()[1])
    settings = knowledge.settings
    if workers == 1:
        _end_at_interrupt()
        return uvicorn.Server(_config(app, settings)).run([listener])
    knowledge.close()
    with tempfile.TemporaryDirectory() as folder:
        os.environ[WORKERS_FOLDER] = folder
        worker = Worker(Path(folder))
        config = _config(worker.app, settings)
        config.factory, config.workers = True, workers
        config.callback_notify, config.timeout_notify = worker.beat, -sys.maxsize  # even if the clock is set back
        return Supervisor(config, listener, Path(folder), settings).run()


def _config(app: FastAPI | Callable[[], FastAPI], settings: Settings) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        workers=1,
        http="h11",  # httptools is quicker, but drops the body of a request that offers "Upgrade: h2c"
        h11_max_incomplete_event_size=MAX_HEAD_BYTES,
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=settings.shutdown_timeout_s,
        timeout_worker_healthcheck=math.ceil(settings.worker_timeout_s),  # for a new worker, after SIGHUP
    )


def _end_at_interrupt() -> None:
    """After a clean stop, uvicorn raises the signal again. As an exception, it would wait for a job or a model."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise BadInput(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
