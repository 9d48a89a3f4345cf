"""Routes for search, questions, claims and conflicts."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from fabrickb.api.gate.routes import allow
from fabrickb.api.shared.requests import AskBody
from fabrickb.api.shared.responses import ALSO_CSV, Knowledge, json, listed, run_with_models
from fabrickb.kb.answers.model import Answer
from fabrickb.kb.base.paging import Page, Paging, paged
from fabrickb.kb.browse.filters import ClaimFilter, SearchFilter
from fabrickb.kb.documents.claims.conflicts import Conflict
from fabrickb.kb.documents.claims.model import Claim
from fabrickb.kb.graph.pages import is_own_page
from fabrickb.kb.search.search import Hit, SearchResult

router = APIRouter(prefix="/v1", tags=["knowledge"])


@router.post("/ask", response_model=Answer)
@allow("read", load="questions")
async def ask(body: AskBody, request: Request, knowledge: Knowledge) -> Response:
    """A short, cited answer to a question."""
    return json(await run_with_models(request, lambda: knowledge.answerer.ask(body.question, context=body.context)))


@router.get("/search", response_model=SearchResult, responses=ALSO_CSV)
@allow("read", load="questions")
async def search(wanted: Annotated[SearchFilter, Query()], request: Request, knowledge: Knowledge) -> Response:
    """Passages, concepts, parts and hosts, by keywords and by meaning."""
    found = await run_with_models(
        request, lambda: knowledge.search.search(wanted.q, wanted.kind, wanted.limit, wanted.offset)
    )
    if root_path := knowledge.settings.root_path:  # a table's cells do not get it on the way out, as JSON does
        hits = [replace(hit, url=f"{root_path}{hit.url}") if is_own_page(hit.url) else hit for hit in found.items]
        found = replace(found, items=hits)
    return listed(found, Hit, wanted, request)


@router.get("/claims", response_model=Page[Claim], responses=ALSO_CSV)
@allow("read", load="requests")
def list_claims(wanted: Annotated[ClaimFilter, Query()], request: Request, knowledge: Knowledge) -> Response:
    """What sources assert. A claim is not a fact, and changes no verdict."""
    claims = knowledge.claim_index.claims(wanted.source, wanted.subject, wanted.property, wanted.status)
    return listed(paged(claims, wanted.limit, wanted.offset), Claim, wanted, request)


@router.get("/conflicts", response_model=Page[Conflict], responses=ALSO_CSV)
@allow("read", load="requests")
def list_conflicts(wanted: Annotated[Paging, Query()], request: Request, knowledge: Knowledge) -> Response:
    """Claims that cannot all hold, grouped."""
    return listed(paged(knowledge.claim_index.conflicts(), wanted.limit, wanted.offset), Conflict, wanted, request)
