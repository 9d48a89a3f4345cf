"""Renders the templates. Everything that they print is escaped."""

from functools import cache, partial

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from fabrickb.api.present import words
from fabrickb.api.present.alternatives import alternative_use, fix_text
from fabrickb.api.present.cells import cell_text
from fabrickb.api.shared.privacy import cache_control
from fabrickb.api.web import addresses
from fabrickb.api.web.forms import unused_parameters
from fabrickb.api.web.plan_forms import with_captions
from fabrickb.api.web.static_files import static_address
from fabrickb.kb.base.callers import CALLER
from fabrickb.kb.base.wording import counted, listing, number, plain
from fabrickb.kb.documents.claims.wording import credit, figure

SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # with "no-referrer", our own forms would send no Origin
    "X-Content-Type-Options": "nosniff",
}


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=ChoiceLoader([PackageLoader("fabrickb.api.web"), PackageLoader("fabrickb.api.present")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    names = (words.words, words.label, words.described, alternative_use, fix_text, with_captions, listing, credit)
    figures = (words.dollars, words.exact_dollars, counted, words.moment, words.brief, number, figure, plain)
    templates.filters |= {function.__name__: function for function in (*names, *figures)}
    templates.filters["shown"] = partial(cell_text, spell_keywords=True)
    links = (addresses.address, addresses.same_page, addresses.check_address, addresses.record_address)
    others = (addresses.web_address, addresses.asked_address, static_address)
    templates.globals |= {function.__name__: function for function in (*links, *others)}
    return templates


def render(request: Request, template: str, status: int = 200, /, **context: object) -> Response:
    knowledge = request.app.state.knowledge
    common = {"request": request, "settings": knowledge.settings, "kb_version": knowledge.snapshot.version}
    common |= {"caller": CALLER.get(), "unused": unused_parameters(request)}
    page = _templates().get_template(template).render(common | context)
    return HTMLResponse(page.encode("utf-8", "replace"), status, page_headers(request))


def page_headers(request: Request) -> dict[str, str]:
    path = request.scope["path"]
    if (request.method, path) == ("POST", "/ask"):  # it shows pasted output, to which Back should return
        path = "/identify"
    signed_in = request.app.state.knowledge.keys.required
    return SECURITY_HEADERS | {"Cache-Control": cache_control(path, signed_in=signed_in)}
