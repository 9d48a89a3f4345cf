"""The planners' pages."""

from typing import Literal

from fastapi import Request, Response

from fabrickb.api.gate.routes import allow
from fabrickb.api.shared.designs import design_of, design_text
from fabrickb.api.shared.downloads import (
    bill_download,
    schedule_download,
)
from fabrickb.api.shared.responses import Knowledge
from fabrickb.api.web.cost_chart import cost_chart, gap_axis
from fabrickb.api.web.examples import PLANS
from fabrickb.api.web.forms import FilledForm, Form
from fabrickb.api.web.plan_forms import fields_of, groups, typed
from fabrickb.api.web.rendering import render
from fabrickb.api.web.routing import page_router, see_other
from fabrickb.api.web.topology import topology_layers
from fabrickb.ingest.planning.readiness import plan_roce
from fabrickb.ingest.planning.requests import with_network_fields
from fabrickb.kb.planning.bom import BomPlan, plan_bom
from fabrickb.kb.planning.bom_request import BomRequest, NetworkRequest
from fabrickb.kb.planning.checklists import checklists
from fabrickb.kb.planning.cost import CostOption, CostRequest, plan_cost
from fabrickb.kb.planning.fabric import FabricRequest, plan_fabric
from fabrickb.kb.planning.roce_request import AdapterSettings, RoceRequest, SwitchSettings
from fabrickb.kb.snapshot import Snapshot

router = page_router()
_SIDE_NETWORKS = ("storage", "in_band", "out_of_band")


@router.get("/plans")
@allow("read", load="requests")
def first_planner() -> Response:
    return see_other("/plans/fabric")


@router.get("/plans/fabric")
@allow("read", load="requests")
def choose_fabric(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    plan = None
    with form.attempt():
        if form.values:
            plan = plan_fabric(knowledge.snapshot, form.read(FabricRequest, typed(FabricRequest, form.values)))
    return _page(request, "fabric", form, plan=plan, fields=fields_of(FabricRequest))


@router.get("/plans/tco")
@allow("read", load="requests")
def cost_of_ownership(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    plan, options = None, groups(form, "options", CostOption)
    with form.attempt():
        if form.values:
            asked = form.read(CostRequest, typed(CostRequest, form.values) | {"options": options})
            plan = plan_cost(knowledge.snapshot, asked)
    return _page(
        request,
        "tco",
        form,
        plan=plan,
        chart=plan and cost_chart(plan),
        gap_axis=gap_axis,
        fields=fields_of(CostRequest),
        option_fields=fields_of(CostOption),
        options_given=len(options),
        presets=_preset_titles(knowledge.snapshot),
    )


@router.get("/plans/bom")
@allow("read", load="tasks")
def bill_of_materials(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    plan, design = None, ""
    with form.attempt():
        if form.values:
            asked = _bom_request(form)
            plan, design = plan_bom(knowledge.snapshot, asked), design_text(design_of(asked))
    return _bom_page(request, form, plan, design)


@router.get("/plans/bom/{file}")
@allow("read", load="tasks")
def bom_file(
    file: Literal[
        "bill.xlsx", "bill.csv", "schedule.xlsx", "schedule.csv", "netbox-cables.csv", "netbox-cables-cf.csv"
    ],
    request: Request,
    form: FilledForm,
    knowledge: Knowledge,
) -> Response:
    with form.attempt():
        asked = _bom_request(form)
        format: Literal["xlsx", "csv"] = "xlsx" if file.endswith(".xlsx") else "csv"
        if file.startswith("bill"):
            return bill_download(knowledge, asked, format)
        if file.startswith("netbox"):
            return schedule_download(knowledge, asked, "netbox_cf" if "-cf" in file else "netbox")
        return schedule_download(knowledge, asked, format)
    return _bom_page(request, form, None)


@router.get("/plans/roce")
@allow("read", load="requests")
def roce_form(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    return roce_readiness(request, form, knowledge)


@router.post("/plans/roce")
@allow("read", load="tasks")
def roce_readiness(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    """The form is posted, since a test's output is too long for an address."""
    plan, kinds = None, {"switches": SwitchSettings, "adapters": AdapterSettings}
    devices = {name: groups(form, name, model) for name, model in kinds.items()}
    with form.attempt():
        if form.values or request.method == "POST":
            plan = plan_roce(knowledge.snapshot, form.read(RoceRequest, typed(RoceRequest, form.values) | devices))
    settings = {name: (fields_of(model), len(devices[name])) for name, model in kinds.items()}
    return _page(request, "roce", form, plan=plan, fields=fields_of(RoceRequest), devices=settings)


@router.get("/plans/checklists")
@allow("read", load="requests")
def list_checklists(request: Request, knowledge: Knowledge) -> Response:
    return render(request, "plans/checklists.html", checklists=checklists(knowledge.snapshot))


def _preset_titles(snapshot: Snapshot) -> dict[str, str]:
    return {node.id: snapshot.bibliography.cited(node)[0].title for node in snapshot.triples.of_type("CostPreset")}


def _bom_request(form: Form) -> BomRequest:
    """A network is planned if its box is ticked, or if any of its fields is filled in."""
    fields = typed(
        BomRequest, {name: text for name, text in form.values.items() if name.partition(".")[0] not in _SIDE_NETWORKS}
    )
    fields["networks"] = ",".join(form.all("networks")) or []
    details = {role: typed(NetworkRequest, form.under(role)) for role in _SIDE_NETWORKS}
    return form.read(BomRequest, with_network_fields(fields, details))


def _bom_page(request: Request, form: Form, plan: BomPlan | None, design: str = "") -> Response:
    side = {name: field for name, field in fields_of(NetworkRequest).items() if name != "role"}
    words = ",".join(form.all("networks"))
    ticked = {
        role for role in _SIDE_NETWORKS if role in words or "all" in words or ("band" in role and "management" in words)
    }
    ticked |= {role for role in _SIDE_NETWORKS if form.under(role)}
    shown = {"fields": fields_of(BomRequest), "network_fields": side, "ticked": ticked, "design": design}
    return _page(request, "bom", form, plan=plan, sketch=plan and topology_layers(plan), **shown)


def _page(request: Request, planner: str, form: Form, **shown: object) -> Response:
    return render(
        request, f"plans/{planner}.html", form.status, form=form, planner=planner, examples=PLANS[planner], **shown
    )
