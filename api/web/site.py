"""The routers of all pages, and the page for an address that has none."""

from fastapi import FastAPI, Request
from fastapi.responses import RedirectResponse
from starlette.types import Receive, Scope, Send

from fabrickb.api.web import (
    assets,
    bids,
    catalog,
    checks,
    concepts,
    curation,
    devices,
    documents,
    home,
    imports,
    ontology,
    plans,
    query,
    reference,
    reviews,
    signing_in,
    sources,
)
from fabrickb.api.web.addresses import asked_address
from fabrickb.api.web.routing import error_page, wants_page

_PAGES = (assets, home, checks, devices, reviews, catalog, concepts, documents, curation, query, plans, reference)
ROUTERS = [module.router for module in (*_PAGES, bids, ontology, sources, imports, signing_in)]


def show_missing_pages(app: FastAPI) -> None:
    otherwise = app.router.default

    async def no_route(scope: Scope, receive: Receive, send: Send) -> None:
        """A browser that asks for an address outside the API gets a page; any other client, the API's problem."""
        if scope["type"] == "http" and app.state.policies.methods_of(scope["path"].rstrip("/")):
            return await RedirectResponse(asked_address(scope, without_slash=True), 307)(scope, receive, send)
        if scope["type"] == "http" and wants_page(Request(scope)):
            return await error_page(Request(scope), 404, "There is no page at this address.")(scope, receive, send)
        return await otherwise(scope, receive, send)

    app.router.default = no_route
