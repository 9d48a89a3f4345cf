"""Signing in. The browser keeps the key itself, in a cookie that no script can read, so replicas share no state."""

import re

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from fabrickb.api.gate.guard import KEY_COOKIE
from fabrickb.api.gate.routes import ANYONE, allow
from fabrickb.api.shared.responses import Knowledge
from fabrickb.api.web.forms import FilledForm
from fabrickb.api.web.rendering import render
from fabrickb.api.web.routing import page_router, see_other

router = page_router()
# "/reviews?limit=5", but not "//other.example" or "/../other"
_OWN_PAGE = re.compile(r"(?![^?#]*[/\\](?:\.|%2e){2}(?:[/\\?#]|$))/(?![/\\])[!-~]*", re.IGNORECASE | re.ASCII)


@router.get("/sign-in")
@allow(ANYONE, load="requests")
def sign_in_form(request: Request, knowledge: Knowledge, next: str = "/") -> Response:
    return sign_in_page(request, 200, next) if knowledge.keys.required else see_other("/")


@router.post("/sign-in")
@allow(ANYONE, load="requests")
def sign_in(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    key, wanted = form.values.get("key", ""), form.values.get("next", "")
    wanted = wanted if _OWN_PAGE.fullmatch(wanted) else "/"
    if knowledge.keys.caller(key) is None:
        return sign_in_page(request, 401, wanted, pasted=key)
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


def sign_in_page(
    request: Request, status: int, wanted: str, *, pasted: str | None = None, form_lost: bool = False
) -> Response:
    """Says why the key that was pasted, or else the one in the cookie, does not work."""
    keys, held = request.app.state.knowledge.keys, request.cookies.get(KEY_COOKIE)
    key = held if pasted is None else pasted
    refused = None
    if key is not None and keys.caller(key) is None:
        refused = {"pasted": pasted is not None, "revoked_at": keys.revoked_at(key)}
    return render(request, "sign_in.html", status, next=wanted, refused=refused, form_lost=form_lost)
