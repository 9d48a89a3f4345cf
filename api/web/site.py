"""The routers of all pages."""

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

_PAGES = (assets, home, checks, devices, reviews, catalog, concepts, documents, curation, query, plans, reference)
ROUTERS = [module.router for module in (*_PAGES, bids, ontology, sources, imports, signing_in)]
