"""The pages that check a port or a link, and that find parts for one."""

from fastapi import Request, Response

from fabrickb.api.gate.routes import allow
from fabrickb.api.present.drawing import lay_out
from fabrickb.api.shared.requests import CheckBody, ConnectBody
from fabrickb.api.shared.responses import Knowledge
from fabrickb.api.web.examples import CHECKS, CONNECTIONS
from fabrickb.api.web.forms import FilledForm
from fabrickb.api.web.next_steps import after_check, after_connect
from fabrickb.api.web.rendering import render
from fabrickb.api.web.routing import page_router

router = page_router()


@router.get("/check")
@allow("read", load="requests")
def check(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    asked = result = layout = steps = None
    with form.attempt():
        if form.values.keys() - {"host", "fiber"}:  # these alone only fill in the form
            asked, snapshot = form.read(CheckBody).request(), knowledge.snapshot
            result = snapshot.checker.check(asked)
            layout, steps = lay_out(snapshot.catalog, asked, result), after_check(snapshot, asked, result)
    found = {"asked": asked, "result": result, "layout": layout, "steps": steps}
    return render(request, "check.html", form.status, form=form, examples=CHECKS, **found)


@router.get("/connect")
@allow("read", load="requests")
def connect(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    result = steps = None
    with form.attempt():
        if form.has("length_m") or form.values.keys() - {"host", "far_host", "protocol"}:  # else it is to be filled in
            asked, snapshot = form.read(ConnectBody).request(), knowledge.snapshot
            result = snapshot.checker.connect(asked)
            steps = after_connect(snapshot, asked, result)
    return render(request, "connect.html", form.status, form=form, result=result, steps=steps, examples=CONNECTIONS)
