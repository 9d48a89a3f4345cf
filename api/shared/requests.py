"""What users send, validated alike for the routes, the pages, the agents' tools and the command line."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from fabrickb.kb.base.errors import BadInput
from fabrickb.kb.base.paging import MAX_LIMIT
from fabrickb.kb.compatibility.results import CheckRequest, Protocol
from fabrickb.kb.compatibility.suggest.connect import ConnectRequest
from fabrickb.kb.documents.claims.decided import Action
from fabrickb.kb.documents.model import Details, Rank
from fabrickb.kb.imports.model import ImportOptions, Table, TemplateFormat
from fabrickb.kb.purchasing.buyer_file import ReviewOptions
from fabrickb.kb.text.protocols import read_protocol

M = TypeVar("M", bound=BaseModel)


def _protocol(value: object) -> object:
    if not isinstance(value, str):
        return value
    return read_protocol(value) or value.strip() or None


def _number_or_blank(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("a number is needed, not true or false")
    return None if value == "" else value


Name = Annotated[str, Field(min_length=1, max_length=500)]
OptionalName = Annotated[str | None, Field(max_length=500)]
ProtocolName = Annotated[Protocol | None, BeforeValidator(_protocol)]
Positive = Annotated[float, Field(gt=0, le=1e7, allow_inf_nan=False)]
OptionalPositive = Annotated[Positive | None, BeforeValidator(_number_or_blank)]


class Body(BaseModel):
    # A misspelt field must not be dropped in silence: the check would then judge less than was asked.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)


class _CheckContext(Body):
    """All that a check takes but the module."""

    host: OptionalName = Field(default=None, description="A model, an order number or a family")
    protocol: ProtocolName = Field(default=None, description="By default, the host's")
    port: OptionalName = None
    rate_gbps: OptionalPositive = None
    firmware: OptionalName = None
    far_module: OptionalName = None
    far_host: OptionalName = None
    far_port: OptionalName = None
    far_firmware: OptionalName = None
    fiber: OptionalName = None
    second_fiber: OptionalName = Field(default=None, description="The fiber in the other port of a twin-port module")
    length_m: OptionalPositive = None

    @model_validator(mode="after")
    def _details_have_their_host(self) -> Self:
        if not self.host and (self.port or self.firmware):
            raise ValueError("port and firmware need a host")
        if not self.far_host and (self.far_port or self.far_firmware):
            raise ValueError("far_port and far_firmware need a far_host")
        return self


class CheckBody(_CheckContext):
    module: Name = Field(description="A part number, an order number, an optical standard or a description")

    def request(self) -> CheckRequest:
        return CheckRequest(**{name: value for name, value in self.__dict__.items() if value})


class CheckBatchBody(Body):
    checks: list[CheckBody] = Field(max_length=MAX_LIMIT)
    alternatives: bool = Field(default=True, description="With false, no parts are offered for a check that fails")


class DumpCheckBody(_CheckContext):
    text: Annotated[str, StringConstraints(strip_whitespace=False)] = Field(description="Pasted device output")
    select: OptionalName = Field(default=None, description="The port, part number or place (#2) of one of several")
    heat_sink: Literal["finned", "flat"] | None = Field(default=None, description="The memory does not show it")

    def request(self) -> CheckRequest:
        given = self.model_dump(include=set(_CheckContext.model_fields))
        return CheckRequest("", **{name: value for name, value in given.items() if value})


class ConnectBody(Body):
    host: Name
    far_host: Name
    length_m: Annotated[Positive, BeforeValidator(_number_or_blank)]
    protocol: ProtocolName = None
    rate_gbps: OptionalPositive = None
    limit: int = Field(default=5, ge=1, le=100)

    def request(self) -> ConnectRequest:
        return ConnectRequest(**self.__dict__)


class IdentifyBody(Body):
    model_config = ConfigDict(str_strip_whitespace=False)

    text: str = Field(description="A description, or pasted device output")


class AskBody(Body):
    question: str = Field(min_length=1, max_length=2000)
    context: str | None = Field(
        default=None, max_length=4000, description="The `context` of the answer before, if this may be a follow-up"
    )


_FORMS = {
    "date": "Give a year, a month or a day, as 2026, 2026-03 or 2026-03-31.",
    "url": "Give a whole web address, as https://example.com/sheet.pdf.",
    "q": "Give at least one word.",
}


class DecisionBody(Body):
    action: Action
    by: Name = Field(description="Who decides")
    note: OptionalName = None
    corrections: dict[
        str, Annotated[str, Field(max_length=200)] | Annotated[float, Field(allow_inf_nan=False)] | None
    ] = {}
    reading: OptionalName = Field(default=None, description="The proposal's `reading`; refused if it has changed since")


class ProposalBody(Body):
    document: Annotated[str, Field(min_length=1, max_length=1000)] = Field(description="The document's id or name")
    model: Name = Field(description="The part's number")


def complaint(error: Mapping[str, Any]) -> str:
    """A validation error in words. A pattern is never shown."""
    if error["type"] == "string_pattern_mismatch":
        return _FORMS.get(str(error["loc"][-1]), "This is not in the form that the field takes.")
    return str(error["msg"]).removeprefix("Value error, ")


def faults(errors: Iterable[Mapping[str, Any]]) -> str:
    """Validation errors in one line, without the input that caused them."""
    messages = []
    for error in list(errors)[:5]:
        place = ".".join(str(step) for step in error["loc"] if step not in ("body", "query", "path"))
        message = "no such field" if error["type"] == "extra_forbidden" else complaint(error)
        messages.append(f"{place}: {message}" if place and error["type"] != "json_invalid" else message)
    return "; ".join(messages).encode("utf-8", "replace").decode()


def validated(model: type[M], /, **values: object) -> M:
    try:
        return model(**{name: value for name, value in values.items() if value is not None})
    except ValidationError as error:
        raise BadInput(faults(error.errors())) from error


class _Protocol(Body):
    protocol: ProtocolName = None


def pairs(name: str, given: list[str] | None, *, single: bool = False) -> dict[str, str]:
    """Reads the NAME=VALUE texts of the option or field `name`. An empty one is skipped.

    A later value replaces an earlier one, unless each name may have only a `single` one.
    """
    values: dict[str, str] = {}
    for text in filter(None, given or ()):
        key, equals, value = text.partition("=")
        if not equals:
            raise BadInput(f"{name} {text[:80]!r} needs the form NAME=VALUE.")
        if single and values.get(key.strip(), value.strip()) != value.strip():
            raise BadInput(f"{name}: {key.strip()[:80]} is given twice, with different values. Give one.")
        values[key.strip()] = value.strip()
    return values


class _SheetKind(Body):
    kind: Literal["quote", "schedule", "nodes", "other"]


def review_options(
    columns: list[str] | None, hosts: list[str] | None, protocol: str | None, kinds: list[str] | None = None
) -> ReviewOptions:
    """A kind is "quote" for the whole file, or "Optics=quote" for one sheet."""
    options = ReviewOptions(
        pairs("column", columns), pairs("host", hosts), validated(_Protocol, protocol=protocol).protocol
    )
    for given in filter(None, kinds or ()):
        sheet, _, kind = given.rpartition("=")
        options.kinds[sheet.strip()] = validated(_SheetKind, kind=kind.strip().lower()).kind
    return options


class _Table(Body):
    table: Table | None = None


def import_options(
    table: str | None,
    columns: list[str] | None,
    defaults: list[str] | None,
    *,
    replace: bool,
    dry_run: bool,
    maker: str | None = None,
    correction: bool = False,
) -> ImportOptions:
    named = validated(_Table, table=table or None).table
    return ImportOptions(
        named, pairs("column", columns), pairs("default", defaults), replace, dry_run, maker or None, correction
    )


class TemplateQuery(_Table):
    format: TemplateFormat = "xlsx"


class _Details(Body):
    title: OptionalName = None
    publisher: OptionalName = None
    # "2026", "2026-03" or "2026-03-31"
    date: str | None = Field(default=None, pattern=r"^\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?$")
    url: str | None = Field(default=None, max_length=2000, pattern=r"^https?://[^\s<>|\"]+$")  # "https://example.com/a"
    rank: Rank | None = None


def details(**given: str | None) -> Details:
    return Details(**validated(_Details, **{name: value or None for name, value in given.items()}).__dict__)
