"""The replies to requests that reach no route."""

from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from fabrickb.api.shared.responses import http_problem
from fabrickb.api.web.addresses import asked_address
from fabrickb.api.web.routing import PageRoute, error_page, wants_page
from fabrickb.api.web.signing_in import sign_in_page
from fabrickb.api.web.site import ROUTERS

_PAGE_ROUTES = [route for router in ROUTERS for route in router.routes if isinstance(route, PageRoute)]


def refusal(request: Request, error: HTTPException) -> Response:
    """A redirect to what was meant; else a page for a browser, and the API's problem for any other client."""
    path, status = request.scope["path"], error.status_code
    if status == 404 and path.endswith("/") and request.app.state.policies.methods_of(path.rstrip("/")):
        return RedirectResponse(asked_address(request.scope, without_slash=True), 307)
    if status == 405 and request.method == "GET" and any(route.path_regex.match(path) for route in _PAGE_ROUTES):
        return _back_to_the_form(request)
    if not wants_page(request):
        return http_problem(request, error)
    if status == 401:
        return sign_in_page(request, 401, asked_address(request.scope), form_lost=request.method == "POST")
    detail = "There is no page at this address." if status == 404 else error.detail
    return error_page(request, status, detail, error.headers)


def refuse_unknown_addresses(app: FastAPI) -> None:
    async def no_route(scope: Scope, receive: Receive, send: Send) -> None:
        await refusal(Request(scope), HTTPException(404))(scope, receive, send)

    app.router.default = no_route


def _back_to_the_form(request: Request) -> Response:
    """A form that is posted to /reviews/1/columns is at /reviews/1#columns."""
    page, _, form = request.scope["raw_path"].decode("latin-1").rpartition("/")
    return RedirectResponse(f"{page}#{form}" if page else "/", 303)
