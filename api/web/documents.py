"""The pages for users' documents."""

from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from fabrickb.api.gate.routes import allow
from fabrickb.api.shared.requests import ProposalBody, details
from fabrickb.api.shared.responses import Knowledge, run_with_models
from fabrickb.api.shared.uploads import ingest_or_queue
from fabrickb.api.web.addresses import address
from fabrickb.api.web.forms import PAGE_SIZE, FilledForm, Form
from fabrickb.api.web.rendering import render
from fabrickb.api.web.routing import page_router, see_other
from fabrickb.ingest.documents.jobs import Job
from fabrickb.ingest.documents.reader import SUFFIXES
from fabrickb.ingest.documents.starting import start_part, why_not_proposed
from fabrickb.kb.base.paging import Paging, paged
from fabrickb.kb.graph.pages import PASSAGES_PER_PAGE
from fabrickb.kb.knowledge import KnowledgeBase

router = page_router()
_DETAILS = ("title", "publisher", "date", "url", "rank")
_RELOAD_S = 2


@router.get("/documents")
@allow("read", load="requests")
def list_documents(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    wanted, deleted = Paging(limit=PAGE_SIZE), form.take("deleted")
    if request.method == "GET":
        with form.attempt():
            wanted = form.page(Paging)
    found = paged(knowledge.library.documents(), wanted.limit, wanted.offset)
    shown = {"found": found, "wanted": wanted, "deleted": deleted, "suffixes": SUFFIXES}
    return render(request, "documents.html", form.status, form=form, **shown)


@router.post("/documents")
@allow("curate", load="tasks")
async def add_document(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    with form.attempt():
        return await run_with_models(request, lambda: _add(request, form, knowledge))
    return await run_in_threadpool(list_documents, request, form, knowledge)


def _add(request: Request, form: Form, knowledge: KnowledgeBase) -> Response:
    name, data = form.file("file")
    given = details(**{field: form.values.get(field) for field in _DETAILS})
    outcome = ingest_or_queue(knowledge, request.app.state.jobs, name, data, given)
    if isinstance(outcome, Job):
        return see_other("/documents/jobs", outcome.id)
    return see_other("/documents", outcome.id, outcome=outcome.status)


@router.get("/documents/jobs/{id}")
@allow("read", load="requests")
def show_job(id: str, request: Request) -> Response:
    job = request.app.state.jobs.get(id)
    if job.status == "done":
        return see_other("/documents", job.document_id, outcome="added")
    response = render(request, "job.html", job=job)
    if job.status != "failed":
        response.headers["Refresh"] = str(_RELOAD_S)
    return response


@router.get("/documents/{id}/delete")
@allow("read", load="requests")
def confirm_deleting(id: str, request: Request, knowledge: Knowledge) -> Response:
    loss = "Its passages and claims go with it, and so do the parts and facts that were accepted from it."
    return render(
        request,
        "delete.html",
        section="knowledge",
        name=knowledge.library.get(id).name,
        loss=loss,
        back=address("/documents", id),
    )


@router.post("/documents/{id}/delete")
@allow("curate", load="tasks")
def delete_document(id: str, knowledge: Knowledge) -> Response:
    return see_other("/documents", deleted=knowledge.remove_document(id).name)


@router.get("/documents/{id}/propose")
@allow("read", load="requests")
def show_start_of_part(id: str, request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    document = knowledge.library.get(id)
    reasons = why_not_proposed(knowledge, document)
    return render(request, "propose.html", form.status, form=form, document=document, reasons=reasons)


@router.post("/documents/{id}/propose")
@allow("curate", load="tasks")
def start_proposal(id: str, request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    with form.attempt():
        body = form.read(ProposalBody, {**form.values, "document": id})
        return see_other("/curation/parts", start_part(knowledge, body.document, body.model).id)
    return show_start_of_part(id, request, form, knowledge)


@router.get("/documents/{id:path}")
@allow("read", load="requests")
def show_document(
    id: str, request: Request, form: FilledForm, knowledge: Knowledge, passage: Annotated[int, Query(ge=0)] = 0
) -> Response:
    """Shows the stretch of the text that holds `passage`, or the last stretch if the document has become shorter."""
    form.values.pop("passage", None)
    document, outcome, wanted = knowledge.library.get(id), form.take("outcome"), Paging()
    with form.attempt():
        wanted = form.page(Paging)
    claims = paged(knowledge.claim_index.claims(source=document.id), wanted.limit, wanted.offset)
    held = knowledge.documents.current().get(document.id)
    passages = held.passages if held else []
    first = max(0, min(passage, len(passages) - 1)) // PASSAGES_PER_PAGE * PASSAGES_PER_PAGE
    text = {"passages": passages[first : first + PASSAGES_PER_PAGE], "first": first, "stretch": PASSAGES_PER_PAGE}
    shown = {"document": held.document if held else document, "outcome": outcome, "claims": claims, "wanted": wanted}
    reasons = why_not_proposed(knowledge, document, of_datasheets_only=True) if outcome else []
    return render(request, "document.html", form.status, form=form, reasons=reasons, **shown, **text)
