"""A form as it was filled in, with what is wrong with it."""

from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel, ValidationError
from starlette.datastructures import ImmutableMultiDict, UploadFile

from fabrickb.api.shared.requests import complaint
from fabrickb.api.shared.responses import status_of, uploaded_name
from fabrickb.api.web.parameters import field_meant, is_tracker, names_hardware
from fabrickb.kb.base.errors import BadInput, FabricKBError
from fabrickb.kb.base.paging import Paging
from fabrickb.kb.browse.facets import unpaged

M = TypeVar("M", bound=BaseModel)
P = TypeVar("P", bound=Paging)
PAGE_SIZE = 50
_MESSAGES = {
    "missing": "Fill this in.",
    "extra_forbidden": "This page has no such field. Remove it from the address.",
    "float_parsing": "Give a number alone, such as 2.5.",
    "int_parsing": "Give a whole number.",
}


class Form:
    """`values` holds the fields that are not blank. `errors` is by field; `problem` is of the form as a whole."""

    def __init__(self, sent: ImmutableMultiDict[str, Any], hardware: Callable[[str], bool] | None = None) -> None:
        """`hardware` says if a text names a part or a host. It is given for a form that came in an address."""
        self._sent, self._hardware = sent, hardware
        self.not_passed_on = set(filter(is_tracker, sent))  # the page's links leave these parameters out
        self.unused: list[str] = []  # the page says that it does not know these
        self._meant: dict[str, str] = {}  # the field, by the name that was mistyped for it
        self.values = {name: given[-1] for name in sent if (given := self.all(name)) and not is_tracker(name)}
        self.errors: dict[str, str] = {}
        self.problem: str | None = None
        self.status = 200

    def all(self, name: str) -> list[str]:
        """A field's texts that are not blank. One of several lines keeps the indent of its first."""
        texts = []
        for sent in self._sent.getlist(name):
            if isinstance(sent, str) and sent.strip():
                text = sent.replace("\r\n", "\n")
                texts.append(text.rstrip() if "\n" in text.strip() else text.strip())
        return texts

    def pasted(self, name: str) -> str:
        """A field's text with its last line end, by which device output shows that it was not cut short."""
        text, sent = self.values.get(name, ""), self._sent.get(name)
        return f"{text}\n" if text and isinstance(sent, str) and sent[-1:].isspace() else text

    def has(self, name: str) -> bool:
        """Whether the field was sent, even blank."""
        return name in self._sent

    def under(self, prefix: str) -> dict[str, str]:
        """The values of the fields named "prefix.x", by x."""
        start = f"{prefix}."
        return {name.removeprefix(start): value for name, value in self.values.items() if name.startswith(start)}

    def upload(self, name: str) -> tuple[str, bytes] | None:
        file = self._sent.get(name)
        if not isinstance(file, UploadFile) or not file.filename:
            return None
        return uploaded_name(file), file.file.read()  # type: ignore[arg-type]

    def file(self, name: str) -> tuple[str, bytes]:
        if uploaded := self.upload(name):
            return uploaded
        raise BadInput("Choose a file first.")

    def read(self, model: type[M], values: Mapping[str, object] | None = None) -> M:
        """An unknown parameter of an address is left out, unless it looks like a field or names hardware."""
        values = dict(self.values if values is None else values)
        try:
            return model.model_validate(values)
        except ValidationError as error:
            unknown = [fault["loc"] for fault in error.errors() if fault["type"] == "extra_forbidden"]
        for name in (str(place[0]) for place in unknown if len(place) == 1):
            if meant := field_meant(name, list(model.model_fields)):
                self._meant[name] = meant
            elif self._hardware and name in self.values and not self._hardware(self.values[name]):
                del values[name]
                self.take(name)
                self.unused.append(name[:40])
        return model.model_validate(values)

    def take(self, name: str) -> str | None:
        """Takes out a parameter that is for this view of the page alone."""
        self.not_passed_on.add(name)
        return self.values.pop(name, None)

    def page(self, model: type[P], lists: Mapping[str, list[str]] | None = None, **defaults: object) -> P:
        return self.read(model, {"limit": PAGE_SIZE, **defaults, **self.values, **(lists or {})})

    def page_or_export(self, model: type[P], lists: Mapping[str, list[str]] | None = None, limit: int = PAGE_SIZE) -> P:
        """As CSV, a list is whole."""
        wanted = self.page(model, lists, limit=limit)
        return unpaged(wanted) if wanted.format == "csv" else wanted

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Keeps an error that the user can mend, so that the page shows it with what they typed."""
        try:
            yield
        except ValidationError as error:
            if not self._only_opened(all(fault["type"] == "missing" for fault in error.errors())):
                self._keep_faults(error)
        except FabricKBError as error:
            if not self._only_opened():
                self.status, self.problem = status_of(error), str(error)

    def _only_opened(self, lacks_fields: bool = False) -> bool:
        """Whether an unknown parameter was all that made the form look filled in."""
        return bool(self.unused) and (lacks_fields or not self.values)

    def _keep_faults(self, error: ValidationError) -> None:
        self.status = 422
        for fault in error.errors():
            name = ".".join(map(str, fault["loc"]))
            message = _MESSAGES.get(fault["type"]) or complaint(fault)
            message = message.replace("Input should", "This should").replace("String should", "This should")
            if name in self._meant:
                message = f"This page has no such field. Did you mean {self._meant[name]}?"
            if name:
                self.errors.setdefault(name[:80], message)
            else:
                self.problem = message

    def has_error_under(self, prefix: str) -> bool:
        return any(name.startswith(prefix) for name in self.errors)

    @property
    def failed(self) -> bool:
        return self.status != 200


async def _filled(request: Request) -> AsyncIterator[Form]:
    if request.method != "POST":
        request.state.query = Form(request.query_params, partial(names_hardware, request.app.state.knowledge.snapshot))
        yield request.state.query
        return
    async with request.form(max_part_size=request.app.state.knowledge.settings.max_request_bytes) as sent:
        yield Form(sent)


def unused_parameters(request: Request) -> list[str]:
    return request.state.query.unused if hasattr(request.state, "query") else []


FilledForm = Annotated[Form, Depends(_filled)]
