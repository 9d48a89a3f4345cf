"""The pages that read pasted device output, and check the module in it."""

from fastapi import Request, Response

from fabrickb.api.gate.routes import allow
from fabrickb.api.present.drawing import lay_out
from fabrickb.api.shared.requests import DumpCheckBody
from fabrickb.api.shared.responses import Knowledge
from fabrickb.api.web.examples import DEVICE_OUTPUT
from fabrickb.api.web.forms import FilledForm, Form
from fabrickb.api.web.next_steps import after_check
from fabrickb.api.web.rendering import render
from fabrickb.api.web.routing import page_router
from fabrickb.ingest.devices.identify import check_dump, file_text, identify
from fabrickb.kb.base.errors import BadInput, TooLarge
from fabrickb.kb.browse.modules import group_modules
from fabrickb.kb.text.identify import Identified

router = page_router()
_MOST_SHOWN = 100  # different modules


@router.get("/identify")
@allow("read", load="requests")
def identify_form(request: Request, form: FilledForm) -> Response:
    return modules_page(request, form, "", None)


@router.post("/identify")
@allow("read", load="tasks")
def identify_modules(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    text, found, file_name = form.pasted("text"), None, None
    with form.attempt():
        if uploaded := form.upload("file"):
            if len(uploaded[1]) > (most := knowledge.settings.max_request_bytes):
                raise TooLarge(f"The file is larger than {most:,} bytes (FABRICKB_MAX_REQUEST_BYTES). Split it.")
            text = file_text(knowledge.snapshot, uploaded[1], file_name := uploaded[0])
        if not text:
            raise BadInput("Paste a device's output, or choose a file.")
        found = identify(knowledge.snapshot, text)
    return modules_page(request, form, text, found, file_name)


def modules_page(
    request: Request, form: Form, text: str, found: Identified | None, file: str | None = None
) -> Response:
    form.values["text"] = text
    groups = group_modules(found.modules) if found else []
    return render(
        request,
        "identify.html",
        form.status,
        form=form,
        found=found,
        groups=groups,
        file=file,
        most=_MOST_SHOWN,
        example=DEVICE_OUTPUT,
    )


@router.post("/identify/check")
@allow("read", load="tasks")
def check_module(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    """Judges the module as the device read it, which may differ from the catalog's part of that number."""
    result = layout = steps = None
    snapshot, text = knowledge.snapshot, form.pasted("text")
    if text:
        form.values["text"] = text
    with form.attempt():
        body = form.read(DumpCheckBody)
        result = check_dump(snapshot, body.text, asked := body.request(), body.select, body.heat_sink)
        layout, steps = lay_out(snapshot.catalog, asked, result, result.module), after_check(snapshot, asked, result)
    modules = [module for module in identify(snapshot, text).modules if module.format]
    pasted = {name: form.values.get(name) for name in ("text", "select", "heat_sink")}
    shown = {"result": result, "layout": layout, "steps": steps, "pasted": pasted}
    groups = group_modules(modules)[:_MOST_SHOWN]
    return render(request, "device_check.html", form.status, form=form, groups=groups, **shown)
