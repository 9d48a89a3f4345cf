"""Signing in. The browser keeps the key itself, in a cookie that no script can read, so replicas share no state."""

import re

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException

from fabrickb.api.gate.guard import KEY_COOKIE
from fabrickb.api.gate.routes import ANYONE, allow
from fabrickb.api.shared.responses import Knowledge, http_problem
from fabrickb.api.web.addresses import asked_address
from fabrickb.api.web.forms import FilledForm
from fabrickb.api.web.rendering import render
from fabrickb.api.web.routing import error_page, page_router, see_other, wants_page

router = page_router()
# "/reviews?limit=5", but not "//other.example" or "/../other"
_OWN_PAGE = re.compile(r"(?![^?#]*[/\\](?:\.|%2e){2}(?:[/\\?#]|$))/(?![/\\])[!-~]*", re.IGNORECASE | re.ASCII)


@router.get("/sign-in")
@allow(ANYONE, load="requests")
def sign_in_form(request: Request, knowledge: Knowledge) -> Response:
    return render(request, "sign_in.html", next="/", refused=False) if knowledge.keys.required else see_other("/")


@router.post("/sign-in")
@allow(ANYONE, load="requests")
def sign_in(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    key, wanted = form.values.get("key", ""), form.values.get("next", "")
    wanted = wanted if _OWN_PAGE.fullmatch(wanted) else "/"
    if knowledge.keys.caller(key) is None:
        return render(request, "sign_in.html", 401, next=wanted, refused=True)
    response = RedirectResponse(wanted, 303)
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    path = knowledge.settings.root_path or "/"
    response.set_cookie(KEY_COOKIE, key.strip(), path=path, httponly=True, secure=secure, samesite="lax")
    return response


@router.post("/sign-out")
@allow(ANYONE, load="requests")
def sign_out(knowledge: Knowledge) -> Response:
    response = see_other("/sign-in")
    response.delete_cookie(KEY_COOKIE, path=knowledge.settings.root_path or "/")
    return response


def refusal(request: Request, error: HTTPException) -> Response:
    """For a request that reached no route: a page for a browser, and the API's problem for any other client."""
    if not wants_page(request):
        return http_problem(request, error)
    if error.status_code != 401:
        return error_page(request, error.status_code, error.detail, error.headers)
    wanted = asked_address(request.scope) if request.method == "GET" else "/"
    return render(request, "sign_in.html", 401, next=wanted, refused=False)
