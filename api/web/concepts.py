"""The pages for concepts, comparisons and conflicts."""

from fastapi import Request, Response

from fabrickb.api.gate.routes import allow
from fabrickb.api.shared.responses import Knowledge
from fabrickb.api.web.addresses import address
from fabrickb.api.web.examples import COMPARISONS
from fabrickb.api.web.forms import FilledForm
from fabrickb.api.web.neighbours import neighbour_pictures
from fabrickb.api.web.next_steps import Step, catalog_lists, close_pages, missing_record
from fabrickb.api.web.rendering import render
from fabrickb.api.web.routing import page_router
from fabrickb.api.web.scales import claim_scale
from fabrickb.kb.base.errors import BadInput, NotFound
from fabrickb.kb.base.paging import Paging, paged
from fabrickb.kb.browse.facets import concept_types
from fabrickb.kb.browse.filters import ConceptFilter
from fabrickb.kb.browse.lookup import close_records
from fabrickb.kb.snapshot import Snapshot

router = page_router()
_MOST_COMPARED = 20
# The types of concept that describe parts or hosts
_OF_HARDWARE = {"connector", "fiber_grade", "fiber_mode", "form_factor", "generation", "heat_sink", "host_kind"}
_OF_HARDWARE |= {"optic_type", "optical_standard", "organisation", "part_kind", "polish", "protocol", "rate"}


@router.get("/concepts")
@allow("read", load="requests")
def list_concepts(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    wanted = found = None
    with form.attempt():
        found = knowledge.browser.concepts(wanted := form.page(ConceptFilter))
    steps = []
    if found and not found.total and (words := form.values.get("q")):
        steps = [*close_pages(knowledge.snapshot, words), Step("Search everything", address("/search", q=words))]
    shown = {"wanted": wanted, "found": found, "steps": steps, "types": concept_types(knowledge.snapshot)}
    return render(request, "concepts.html", form.status, form=form, **shown)


@router.get("/concepts/{id}")
@allow("read", load="requests")
def show_concept(id: str, request: Request, knowledge: Knowledge) -> Response:
    try:
        concept = knowledge.browser.concept(id)
    except NotFound as error:
        return missing_record(request, knowledge, id, error)
    claims = knowledge.claim_index.claims(subject=concept.id)
    lists = catalog_lists(knowledge, concept.label) if _OF_HARDWARE.intersection(concept.types) else []
    pictures = neighbour_pictures(concept)
    return render(request, "concept.html", concept=concept, claims=claims, pictures=pictures, lists=lists)


@router.get("/compare")
@allow("read", load="requests")
def compare(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    names, comparison = form.all("id"), None
    with form.attempt():
        if len(names) > _MOST_COMPARED:
            raise BadInput(f"Compare at most {_MOST_COMPARED} things at once.")
        if len(names) > 1:
            comparison = knowledge.browser.compare(names, knowledge.claim_index)
    steps = _other_names(knowledge.snapshot, names) if form.status == 404 else []
    shown = {"comparison": comparison, "steps": steps, "examples": COMPARISONS}
    return render(request, "compare.html", form.status, form=form, **shown)


def _other_names(snapshot: Snapshot, names: list[str]) -> list[Step]:
    """The same comparison with the first name that is not known corrected, or left out."""
    missing = next(name for name in names if not snapshot.entities.named(name))
    steps = []
    for entity in close_records(snapshot, missing):
        mended = [entity.label if name == missing else name for name in names]
        steps.append(Step(entity.label, address("/compare", id=mended)))
    others = [name for name in names if name != missing]
    return [*steps, Step("Leave it out", address("/compare", id=others))]


@router.get("/conflicts")
@allow("read", load="requests")
def list_conflicts(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    wanted = Paging()
    with form.attempt():
        wanted = form.page(Paging)
    with_figures_first = sorted(knowledge.claim_index.conflicts(), key=lambda conflict: conflict.claims[0].unit is None)
    found = paged(with_figures_first, wanted.limit, wanted.offset)
    return render(request, "conflicts.html", form.status, form=form, found=found, wanted=wanted, scale_of=claim_scale)
