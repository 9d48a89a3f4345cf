"""The commands that serve: over HTTP, and to an agent."""

import os
from typing import Annotated

import typer

from fabrickb.api.cli.common import opened
from fabrickb.api.runtime import polling
from fabrickb.kb.base import memory
from fabrickb.kb.base.processes import share_cores

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs keys.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Processes. Each loads the models.")] = 1,
    root_path: Annotated[str | None, typer.Option(help="The path under which a proxy serves it, such as /kb.")] = None,
) -> None:
    """Serve the HTTP API and the web pages."""
    share_cores(workers)
    with memory.importing():
        from fabrickb.api.server import run

    if root_path is not None:
        os.environ["FABRICKB_ROOT_PATH"] = root_path  # each worker reads the settings itself
    with opened() as knowledge:
        run(knowledge, host, port, workers)


@app.command()
def mcp() -> None:
    """Serve the MCP tools on standard input and output."""
    share_cores(1)
    import anyio

    from fabrickb.api.agents.server import serve_stdio

    with opened() as knowledge, polling({"facts": knowledge.refresh}):
        knowledge.search.warm_up()
        anyio.run(serve_stdio, knowledge)
