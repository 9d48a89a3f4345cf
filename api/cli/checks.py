"""The commands check, connect and identify."""

from pathlib import Path
from typing import Annotated

import typer

from fabrickb.api.cli.check_text import show_check, show_modules, show_part_sets
from fabrickb.api.cli.common import Json, opened, show_json
from fabrickb.api.shared.requests import CheckBody, ConnectBody, DumpCheckBody, validated
from fabrickb.ingest.formats.files import read_file
from fabrickb.kb.base.errors import BadInput
from fabrickb.kb.compatibility.results import CheckResult
from fabrickb.kb.knowledge import KnowledgeBase

app = typer.Typer()
EXIT_CODES = {"compatible": 0, "incompatible": 1, "conditional": 3, "unknown": 3}
Protocol = Annotated[str | None, typer.Option(help="infiniband or ethernet. By default, the host's.")]
Rate = Annotated[float | None, typer.Option("--rate", help="The speed of the link, in Gb/s.")]


@app.command()
def check(
    module: Annotated[
        str | None, typer.Argument(help="A part number, an order number, an optical standard or a description.")
    ] = None,
    host: Annotated[str | None, typer.Argument(help="A model, an order number or a family.")] = None,
    protocol: Protocol = None,
    port: Annotated[str | None, typer.Option(help="The cage's number.")] = None,
    rate_gbps: Rate = None,
    firmware: Annotated[str | None, typer.Option(help="The host's firmware version.")] = None,
    far_module: Annotated[str | None, typer.Option(help="The transceiver at the other end.")] = None,
    far_host: Annotated[str | None, typer.Option(help="The host at the other end.")] = None,
    far_port: Annotated[str | None, typer.Option(help="The cage at the other end.")] = None,
    far_firmware: Annotated[str | None, typer.Option(help="The far host's firmware version.")] = None,
    fiber: Annotated[str | None, typer.Option(help="A part number or a description.")] = None,
    second_fiber: Annotated[str | None, typer.Option(help="The fiber in a twin-port module's other port.")] = None,
    length_m: Annotated[float | None, typer.Option("--length", help="The length of the link, in metres.")] = None,
    from_dump: Annotated[
        Path | None,
        typer.Option(help="Take the module from this device output, and give only HOST; - for standard input."),
    ] = None,
    select: Annotated[str | None, typer.Option(help="One module's port, part number or place, as '#2'.")] = None,
    heat_sink: Annotated[str | None, typer.Option(help="finned or flat, which a dump does not show.")] = None,
    json: Json = False,
) -> None:
    """Does this module work in this port, or on this link? Exits 0 if so, 1 if not, and 3 for anything between."""
    given = {name: value for name, value in locals().items() if name in CheckBody.model_fields}
    if from_dump:
        if module and host:
            raise BadInput("With --from-dump, the dump is the module. Give only the host.")
        given |= {"module": None, "host": module, "select": select, "heat_sink": heat_sink}
        result = _check_dump(from_dump, given)
    elif select or heat_sink or module is None:
        raise BadInput("Give a MODULE, or --from-dump FILE. --select and --heat-sink go with --from-dump.")
    else:
        body = validated(CheckBody, **given)
        with opened() as knowledge:
            result = knowledge.snapshot.checker.check(body.request())
    if json:
        show_json(result)
    else:
        show_check(result)
    raise typer.Exit(EXIT_CODES[result.verdict])


def _check_dump(file: Path, given: dict[str, object]) -> CheckResult:
    from fabrickb.ingest.devices.identify import check_dump

    with opened() as knowledge:
        body = validated(DumpCheckBody, text=_dump_text(knowledge, file), **given)
        return check_dump(knowledge.snapshot, body.text, body.request(), body.select, body.heat_sink)


def _dump_text(knowledge: KnowledgeBase, file: Path) -> str:
    from fabrickb.ingest.devices.identify import file_text

    name = "The input" if str(file) == "-" else str(file)
    return file_text(knowledge.snapshot, read_file(file, knowledge.settings), name)


@app.command()
def connect(
    host: str,
    far_host: str,
    length_m: Annotated[float, typer.Option("--length", help="The distance to cover, in metres.")],
    protocol: Protocol = None,
    rate_gbps: Rate = None,
    limit: Annotated[int, typer.Option(help="How many sets to show.")] = 5,
    json: Json = False,
) -> None:
    """What to buy to link two hosts, best first. Exits 3 if nothing is known to."""
    body = validated(
        ConnectBody, **{name: value for name, value in locals().items() if name in ConnectBody.model_fields}
    )
    with opened() as knowledge:
        result = knowledge.snapshot.checker.connect(body.request())
    if json:
        show_json(result)
    else:
        show_part_sets(result)
    raise typer.Exit(0 if result.items else 3)


@app.command()
def identify(
    file: Annotated[Path, typer.Argument(help="Descriptions, device output or a binary EEPROM; - for standard input.")],
    json: Json = False,
) -> None:
    """What a text states of the modules in it."""
    from fabrickb.ingest.devices.identify import identify

    with opened() as knowledge:
        result = identify(knowledge.snapshot, _dump_text(knowledge, file))
    if json:
        show_json(result)
    else:
        show_modules(result)
