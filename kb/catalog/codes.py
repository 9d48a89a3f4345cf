"""The tables that give meaning to a module's memory, and to what devices print of it."""

import re
from functools import lru_cache
from typing import NamedTuple

from fabrickb.kb.graph.provenance import Bibliography, Citation
from fabrickb.kb.graph.triples import Node, Triples

GENERIC = "listing"  # the format of a text that has the marks of no other


class Code(NamedTuple):
    label: str
    protocol: str | None
    gbps: float | None
    lanes: int | None
    table: str | None  # the table that this code selects for another field
    first_step: str | None  # of a status code that reports a fault


class Monitor(NamedTuple):
    """A quantity that a module measures of itself."""

    name: str
    label: str
    unit: str
    per_lane: bool
    doubtful_below: float | None
    doubtful_above: float | None
    first_step: str


class PrintedState(NamedTuple):
    """A state of a module or its port that a device prints in words."""

    label: str
    names: re.Pattern[str]
    healthy: re.Pattern[str]
    of_module: bool
    is_flag: bool
    first_step: str
    sources: tuple[Citation, ...]


class Bit(NamedTuple):
    page: int
    offset: int
    number: int


class MemoryField(NamedTuple):
    page: int
    offset: int
    size: int
    table: str | None
    flags: dict[int, str]
    attributes: dict[str, str]
    sums_from: int | None
    valid_if: Bit | None

    def scale(self, name: str) -> dict[int, float]:
        """An attribute that is written as "0: 0.1; 1: 1"."""
        pairs = (pair.split(":") for pair in self.attributes[name].split(";"))
        return {int(key): float(value) for key, value in pairs}


class MemoryMap(NamedTuple):
    name: str
    fields: dict[str, MemoryField]


class Codes:
    def __init__(self, triples: Triples, bibliography: Bibliography) -> None:
        self.tables = {node.id: _table(node) for node in triples.of_type("CodeTable")}
        self.sources = {node.id: bibliography.cited(node) for node in triples.of_type("CodeTable")}
        self.monitors = {monitor.name: monitor for monitor in map(_monitor, triples.of_type("Monitor"))}
        self._monitor_names = re.compile(
            "|".join(f"(?P<{name}>{pattern.pattern})" for name, pattern in _patterns(triples.of_type("Monitor")))
        )
        self._states = [_state(node, bibliography) for node in triples.of_type("PrintedState")]
        self.maps: dict[int, MemoryMap] = {}  # by the value of the first byte
        for node in triples.of_type("MemoryMap"):
            fields = {field.texts("label")[0]: _field(field) for field in node.nodes("field")}
            self.maps |= {int(key): MemoryMap(node.texts("label")[0], fields) for key in node.numbers("identifiedBy")}
        formats = triples.of_type("OutputFormat")
        self._formats = _patterns(formats)
        self._commands = {node.texts("notation")[0]: node.text("infinibandCommand") for node in formats}
        self._whole_output = {node.texts("notation")[0]: node.text("infinibandPortCommand") for node in formats}
        self._fields = _patterns(triples.of_type("OutputField"))
        self.field_named = lru_cache(4096)(self._field_named)

    def format_of(self, text: str) -> str:
        return next((name for name, pattern in self._formats if pattern.search(text)), GENERIC)

    def infiniband_command(self, format: str, *, port_runs_infiniband: bool = False) -> str:
        if port_runs_infiniband and (command := self._whole_output.get(format)):
            return command
        return self._commands.get(format) or self._commands[GENERIC] or ""

    def monitor_named(self, letters: str) -> str | None:
        """The monitor that a device means by a name, of which only the letters are given, in lower case."""
        match = self._monitor_names.fullmatch(letters)
        return match.lastgroup if match else None

    def state_named(self, letters: str) -> PrintedState | None:
        return next((state for state in self._states if state.names.fullmatch(letters)), None)

    def monitors_in(self, letters: str) -> list[str]:
        """The monitors that a table's heading names, from left to right."""
        return [match.lastgroup for match in self._monitor_names.finditer(letters) if match.lastgroup]

    def _field_named(self, name: str) -> str | None:
        """The field that a device means by a name, which is given in lower case and without spaces or signs."""
        return next((field for field, pattern in self._fields if pattern.fullmatch(name)), None)


def _patterns(nodes: list[Node]) -> list[tuple[str, re.Pattern[str]]]:
    return [(node.texts("notation")[0], re.compile(pattern)) for node in nodes for pattern in node.texts("pattern")]


def _table(node: Node) -> dict[int, Code]:
    return {
        int(value): Code(
            code.texts("label")[0],
            code.text("protocol"),
            code.number("gbps"),
            code.integer("lanes"),
            code.text("table"),
            code.text("firstStep"),
        )
        for code in node.nodes("code")
        for value in code.numbers("codeValue")
    }


def _field(node: Node) -> MemoryField:
    bits = node.nodes("validIf")
    return MemoryField(
        node.integer("page") or 0,
        node.integer("offset") or 0,
        node.integer("byteCount") or 1,
        node.text("table"),
        {int(flag.numbers("codeValue")[0]): flag.texts("label")[0] for flag in node.nodes("flag")},
        {attribute.texts("label")[0]: attribute.texts("value")[0] for attribute in node.nodes("attribute")},
        node.integer("sumsFrom"),
        _bit(bits[0]) if bits else None,
    )


def _bit(node: Node) -> Bit:
    return Bit(node.integer("page") or 0, node.integer("offset") or 0, node.integer("codeValue") or 0)


def _state(node: Node, bibliography: Bibliography) -> PrintedState:
    return PrintedState(
        node.texts("label")[0],
        re.compile(node.texts("pattern")[0]),
        re.compile(node.texts("healthyPattern")[0]),
        node.flag("ofModule"),
        node.flag("isFlag"),
        node.texts("firstStep")[0],
        bibliography.cited(node),
    )


def _monitor(node: Node) -> Monitor:
    return Monitor(
        node.texts("notation")[0],
        node.texts("label")[0],
        node.texts("unitSymbol")[0],
        node.flag("perLane"),
        node.number("doubtfulBelow"),
        node.number("doubtfulAbove"),
        node.texts("firstStep")[0],
    )
