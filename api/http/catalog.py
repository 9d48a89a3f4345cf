"""Routes for parts, hosts and concepts."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from fabrickb.api.gate.routes import allow
from fabrickb.api.shared.responses import ALSO_CSV, Knowledge, json, listed
from fabrickb.kb.base.paging import Page
from fabrickb.kb.browse.browser import Comparison
from fabrickb.kb.browse.filters import (
    ConceptFilter,
    FittingHostFilter,
    FittingPartFilter,
    HostListFilter,
    PartListFilter,
)
from fabrickb.kb.browse.lists import host_list, part_list
from fabrickb.kb.browse.rows import FittingHost, FittingPart, ListedPart
from fabrickb.kb.catalog.concept_records import ConceptDetail, ConceptRecord
from fabrickb.kb.catalog.records import HostDetail, HostRecord, PartDetail

router = APIRouter(prefix="/v1", tags=["catalog"])


@router.get("/parts", response_model=Page[ListedPart], responses=ALSO_CSV)
@allow("read", load="requests")
def list_parts(wanted: Annotated[PartListFilter, Query()], request: Request, knowledge: Knowledge) -> Response:
    return listed(*part_list(knowledge.browser, wanted), wanted, request)


@router.get("/parts/{id}", response_model=PartDetail)
@allow("read", load="requests")
def get_part(id: str, knowledge: Knowledge) -> Response:
    """One part, by its id, its model or an order number."""
    return json(knowledge.browser.part(id))


@router.get("/parts/{id}/hosts", response_model=Page[FittingHost], responses=ALSO_CSV)
@allow("read", load="requests")
def hosts_for_part(
    id: str, wanted: Annotated[FittingHostFilter, Query()], request: Request, knowledge: Knowledge
) -> Response:
    """The hosts that take a part, each with its verdict."""
    return listed(knowledge.browser.hosts_for(id, wanted), FittingHost, wanted, request)


@router.get("/hosts", response_model=Page[HostRecord], responses=ALSO_CSV)
@allow("read", load="requests")
def list_hosts(wanted: Annotated[HostListFilter, Query()], request: Request, knowledge: Knowledge) -> Response:
    return listed(*host_list(knowledge.browser, wanted), wanted, request)


@router.get("/hosts/{id}", response_model=HostDetail)
@allow("read", load="requests")
def get_host(id: str, knowledge: Knowledge) -> Response:
    """One host, by its id, its model or an order number."""
    return json(knowledge.browser.host(id))


@router.get("/hosts/{id}/parts", response_model=Page[FittingPart], responses=ALSO_CSV)
@allow("read", load="requests")
def parts_for_host(
    id: str, wanted: Annotated[FittingPartFilter, Query()], request: Request, knowledge: Knowledge
) -> Response:
    """The parts that work in a host or a family, each with its verdict."""
    return listed(knowledge.browser.parts_for(id, wanted), FittingPart, wanted, request)


@router.get("/concepts", response_model=Page[ConceptRecord], responses=ALSO_CSV)
@allow("read", load="requests")
def list_concepts(wanted: Annotated[ConceptFilter, Query()], request: Request, knowledge: Knowledge) -> Response:
    return listed(knowledge.browser.concepts(wanted), ConceptRecord, wanted, request)


@router.get("/concepts/{id}", response_model=ConceptDetail)
@allow("read", load="requests")
def get_concept(id: str, knowledge: Knowledge) -> Response:
    """One concept, by its id, its label or an alias."""
    return json(knowledge.browser.concept(id))


@router.get("/compare", response_model=Comparison)
@allow("read", load="requests")
def compare(id: Annotated[list[str], Query(min_length=2, max_length=20)], knowledge: Knowledge) -> Response:
    """Concepts, parts or hosts side by side, with what sources claim of each and where they conflict."""
    return json(knowledge.browser.compare(id, knowledge.claim_index))
