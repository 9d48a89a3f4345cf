"""The `fabrickb` command."""

import io
import os
import sys

import typer

from fabrickb.api.cli import (
    access,
    bids,
    catalog,
    checks,
    curation,
    documents,
    imports,
    knowledge,
    operations,
    plans,
    reviews,
    serve,
)
from fabrickb.api.cli.common import BAD_USAGE, show
from fabrickb.kb.base import memory
from fabrickb.kb.base.errors import FabricKBError

app = typer.Typer(
    help="Does this module work in this port? Sourced answers on AI cluster networks.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (
    checks,
    reviews,
    bids,
    plans,
    knowledge,
    catalog,
    imports,
    documents,
    curation,
    serve,
    access,
    operations,
):
    app.add_typer(commands.app)


def main() -> None:
    memory.collect_less_often()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app()
    except FabricKBError as error:
        show(f"fabrickb: {error}", error=True)
        sys.exit(BAD_USAGE)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        memory.exempt_loaded_objects()  # or Python searches the whole catalog for garbage as it exits
