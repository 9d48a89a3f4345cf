"""JSON, CSV and RFC 9457 problem responses, and what every route depends on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated, Any, TypeVar

import orjson
from anyio import to_thread
from fastapi import Depends, FastAPI, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from fabrickb.api.present.tables import as_csv
from fabrickb.api.shared.requests import faults
from fabrickb.kb.base import errors
from fabrickb.kb.base.paging import Page, Paging
from fabrickb.kb.knowledge import KnowledgeBase

T = TypeVar("T")
PROBLEM_JSON = "application/problem+json"
_STATUSES = {
    errors.BadParameter: 422,
    errors.BadInput: 400,
    errors.NotFound: 404,
    errors.TooLarge: 413,
    errors.OverLimit: 422,
    errors.Unavailable: 503,
}


@dataclass
class Problem:
    """RFC 9457. `detail` names the cause and the remedy."""

    type: str
    title: str
    status: int
    detail: str


async def _knowledge(request: Request) -> KnowledgeBase:
    return request.app.state.knowledge  # type: ignore[no-any-return]


Knowledge = Annotated[KnowledgeBase, Depends(_knowledge)]
ALSO_CSV: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}}}


async def run_with_models(request: Request, work: Callable[[], T]) -> T:
    """Runs work that uses the models. Only a few run at once, so that a burst of them does not stall checks."""
    return await to_thread.run_sync(work, limiter=request.app.state.questions)


def json(result: object, status: int = 200) -> Response:
    return Response(orjson.dumps(result), status, media_type="application/json")


def listed(page: Page[Any], record_type: type, paging: Paging, request: Request) -> Response:
    """A page of a list as JSON, or as CSV if the query or the Accept header asks for that."""
    if paging.format == "json" and accepted(request)[:1] != ["text/csv"]:
        return json(page)
    return Response(as_csv(record_type, page.items), media_type="text/csv", headers={"X-Total-Count": str(page.total)})


def uploaded_name(file: UploadFile) -> str:
    """Some clients send a whole path."""
    return (file.filename or "").replace("\\", "/").rpartition("/")[2]


def accepted(request: Request) -> list[str]:
    """The media types of the Accept header, the preferred first."""
    offers = []
    for offer in request.headers.get("accept", "").split(","):
        media_type, *parameters = offer.split(";")
        if (weight := _weight(parameters)) > 0:
            offers.append((weight, media_type.strip().lower()))
    offers.sort(key=lambda offer: -offer[0])
    return [media_type for _, media_type in offers]


def _weight(parameters: list[str]) -> float:
    """The 0.8 of "text/csv;q=0.8"."""
    for parameter in parameters:
        if parameter.strip().startswith("q="):
            try:
                return float(parameter.strip().removeprefix("q="))
            except ValueError:
                return 0
    return 1


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    detail = detail.encode("utf-8", "replace").decode()
    body = orjson.dumps(Problem("about:blank", HTTPStatus(status).phrase, status, detail))
    retry = {"Retry-After": "5"} if status == 503 else {}
    return Response(body, status, {**retry, **(headers or {})}, PROBLEM_JSON)


def status_of(error: errors.FabricKBError) -> int:
    return next(status for kind, status in _STATUSES.items() if isinstance(error, kind))


def _schema_address(request: Request) -> str:
    return f"{request.app.state.knowledge.settings.root_path}/openapi.json"


def http_problem(request: Request, error: HTTPException) -> Response:
    if isinstance(error.__cause__, OSError):  # raised while the framework kept an upload on disk
        return problem(503, f"The upload could not be kept: {error.__cause__.strerror}. Nothing was stored.")
    where = f": {request.method} {request.scope['path'][:200]}. {_schema_address(request)} lists the routes"
    hint = where if error.status_code in (404, 405) else ""
    return problem(error.status_code, f"{error.detail.rstrip('.')}{hint}.", error.headers)


def report_problems(app: FastAPI) -> None:
    @app.exception_handler(errors.FabricKBError)
    async def _own_error(_: Request, error: errors.FabricKBError) -> Response:
        return problem(status_of(error), str(error))

    @app.exception_handler(RequestValidationError)
    async def _invalid(request: Request, error: RequestValidationError) -> Response:
        return problem(422, f"{faults(error.errors())}. {_schema_address(request)} describes the request.")

    @app.exception_handler(HTTPException)
    async def _http(request: Request, error: HTTPException) -> Response:
        return http_problem(request, error)

    @app.exception_handler(ClientDisconnect)
    async def _disconnected(_: Request, __: ClientDisconnect) -> Response:
        return problem(400, "The connection closed before the whole request was sent.")
