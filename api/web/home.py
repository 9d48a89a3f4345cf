"""The home page, its one box, and search."""

from functools import partial

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError

from fabrickb.api.gate.routes import allow
from fabrickb.api.present.drawing import lay_out
from fabrickb.api.shared.requests import AskBody
from fabrickb.api.shared.responses import Knowledge, run_with_models
from fabrickb.api.web.addresses import address, record_address
from fabrickb.api.web.devices import modules_page
from fabrickb.api.web.examples import DEVICE_OUTPUT, PART_NUMBERS, QUESTIONS
from fabrickb.api.web.forms import FilledForm, Form
from fabrickb.api.web.next_steps import after_check, catalog_lists, close_pages, respelt_questions
from fabrickb.api.web.rendering import render
from fabrickb.api.web.routing import page_router, see_other
from fabrickb.ingest.devices.identify import identify
from fabrickb.kb.base.errors import BadInput
from fabrickb.kb.browse.filters import SearchFilter
from fabrickb.kb.browse.lookup import hardware_named, label_of, list_with_stem, lists_modules
from fabrickb.kb.knowledge import KnowledgeBase

router = page_router()


@router.get("/")
@allow("read", load="requests")
def home(request: Request, form: FilledForm) -> Response:
    examples = {"questions": QUESTIONS, "part_numbers": PART_NUMBERS, "device_output": DEVICE_OUTPUT}
    return render(request, "home.html", form.status, form=form, **examples)


@router.post("/ask")
@allow("read", load="questions")
def submit_box(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    """Device output is answered here, so that it stays out of addresses. Anything else is sent to an address."""
    text = form.pasted("q")
    with form.attempt():
        found = identify(knowledge.snapshot, text)
        if lists_modules(text, found):
            return modules_page(request, form, text, found)
        return see_other("/ask", q=_question(form), context=_context(form))
    return home(request, form)


@router.get("/ask")
@allow("read", load="questions")
async def ask(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    with form.attempt():
        question, context = _question(form), _context(form)
        # In a follow-up, a name alone may be the detail that the last answer asked for.
        if not context and (key := hardware_named(knowledge.snapshot, question)):
            return see_other(record_address(key))
        return await run_with_models(request, lambda: _answer_page(request, form, knowledge, question, context))
    return await run_in_threadpool(home, request, form)


def _question(form: Form) -> str:
    try:
        return AskBody(question=" ".join(form.values.get("q", "").split())).question
    except ValidationError as error:
        if "q" not in form.values:
            raise BadInput("Type a question or a part number, or paste a device's output.") from error
        raise BadInput(
            "This is too long for a question, and no module was found in it. "
            "Ask in a sentence or two, or paste a command's whole output."
        ) from error


def _context(form: Form) -> str | None:
    try:
        return AskBody(question="?", context=form.values.get("context")).context
    except ValidationError as error:
        raise BadInput("The earlier question in this address cannot be read. Ask the whole question.") from error


def _answer_page(
    request: Request, form: Form, knowledge: KnowledgeBase, question: str, context: str | None
) -> Response:
    snapshot = knowledge.snapshot
    if not context and (listed := list_with_stem(snapshot, knowledge.browser.words, question)):
        return see_other(f"/{listed}", q=question)
    answer = knowledge.answerer.ask(question, context=context)
    link = address("/ask", q=question, context=context)
    if answer.read_as:
        question = form.values["q"] = answer.read_as  # the top box has no context, so it gets the whole question
    mentioned = {entity.key: entity.label for entity in snapshot.entities.find(question, prose=False)}
    asked, layout, steps = answer.check_request, None, []
    if asked and answer.check:
        layout, steps = lay_out(snapshot.catalog, asked, answer.check), after_check(snapshot, asked, answer.check)
    elif answer.verdict == "unknown" or not answer.answered:
        steps = respelt_questions(snapshot, question, answer.answer)
        steps = steps or catalog_lists(knowledge, question) or close_pages(snapshot, question)
    shown = {"answer": answer, "mentioned": mentioned, "asked": asked, "layout": layout, "link": link}
    return render(request, "answer.html", form=form, question=question, steps=steps, **shown)


@router.get("/search")
@allow("read", load="questions")
async def search(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    found = wanted = steps = None
    name_of = partial(label_of, knowledge.snapshot)
    with form.attempt():
        if "q" in form.values:
            wanted = form.read(SearchFilter)
            asked = wanted.q, wanted.kind, wanted.limit, wanted.offset
            found = await run_with_models(request, lambda: knowledge.search.search(*asked))
            steps = await run_in_threadpool(catalog_lists, knowledge, wanted.q)
    shown = {"found": found, "wanted": wanted, "steps": steps, "name_of": name_of}
    return render(request, "search.html", form.status, form=form, **shown)
