"""What every page route has in common: its security headers, and errors as pages."""

from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from fabrickb.api.shared.requests import faults
from fabrickb.api.shared.responses import accepted, status_of
from fabrickb.api.web.addresses import address
from fabrickb.api.web.forms import unused_parameters
from fabrickb.api.web.parameters import refuse_repeats
from fabrickb.api.web.rendering import page_headers, render
from fabrickb.kb.base.errors import FabricKBError
from fabrickb.kb.base.wording import listing


def page_router() -> APIRouter:
    return APIRouter(route_class=PageRoute, include_in_schema=False)


def see_other(*path: str, **query: object) -> Response:
    return RedirectResponse(address(*path, **query), 303)


def wants_page(request: Request) -> bool:
    """Whether a browser asks for an address outside the API, and so gets an error as a page."""
    return accepted(request)[:1] == ["text/html"] and not request.scope["path"].startswith("/v1/")


def error_page(request: Request, status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    response = render(request, "error.html", status, code=status, detail=detail)
    response.headers.update(headers or {})
    return response


class PageRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def as_page(request: Request) -> Response:
            try:
                refuse_repeats(request.scope["path"], request.query_params.multi_items())
                response = await handle(request)
            except Exception as error:
                return _failure(request, error)
            if "content-disposition" in response.headers and (unused := unused_parameters(request)):
                # A file has no place for the notice that a page shows.
                return error_page(request, 422, f"This file takes no {listing(unused)}. Remove that from the address.")
            for name, value in page_headers(request).items():
                response.headers.setdefault(name, value)  # a report to print has its own policy
            return response

        return as_page


def _failure(request: Request, error: Exception) -> Response:
    cause = error.__cause__ if isinstance(error, HTTPException) else error  # the framework wraps what reading raised
    if isinstance(cause, FabricKBError):
        return error_page(request, status_of(cause), str(cause))
    if isinstance(error, HTTPException):
        return error_page(request, error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return error_page(request, 422, f"{faults(error.errors())}.")
    if isinstance(error, ClientDisconnect):
        return error_page(request, 400, "The connection closed before the whole form was sent.")
    raise error  # the gate logs it, and tells the user under which id
