"""The facts that decisions make. They are written anew from the documents at each change, and so follow them."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from fabrickb.kb.documents.cache import CachedDocument
from fabrickb.kb.documents.claims.figures import POWER, REACH
from fabrickb.kb.documents.claims.index import corrected, graph_claim, stored_claim
from fabrickb.kb.documents.claims.model import Claim, Errata
from fabrickb.kb.documents.curation.claim_facts import ClaimedFigures, SourcedClaim, acceptance_turtle
from fabrickb.kb.documents.curation.decisions import Decided
from fabrickb.kb.documents.curation.evidence import HEAD, source_of, source_turtle
from fabrickb.kb.documents.curation.part_facts import part_turtle
from fabrickb.kb.documents.curation.part_fields import BadField
from fabrickb.kb.documents.curation.proposals import proposal_of
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.snapshots import ACCEPTED_CLAIMS, ACCEPTED_PARTS
from fabrickb.ontology.namespaces import PREFIXES

Texts = list[tuple[str, bytes]]


class CuratedFacts(NamedTuple):
    snapshot: Snapshot
    figures: ClaimedFigures
    unclaimed: Snapshot | None = None  # the facts without the claims, kept so that the next change can reuse them


def curated_facts(
    builtin: Snapshot, decided: Decided, imports: Texts, snapshot_of: Callable[[Texts], Snapshot]
) -> CuratedFacts:
    """Accepted parts and imports come first, since a claim may be on any of their parts."""
    parts = _parts(builtin, decided)
    claims = _claims(builtin, decided)
    base = builtin
    if (decided.proposals or imports) and any(claim.property in (POWER, REACH) for claim, _ in claims):
        base = snapshot_of(parts + imports)
    accepted = [SourcedClaim(corrected(base, claim, decided.decisions[claim.id]), source) for claim, source in claims]
    figures = ClaimedFigures(base.catalog, accepted)
    turtle = "".join(acceptance_turtle(claim) for claim, _ in accepted) + figures.turtle
    return CuratedFacts(snapshot_of(parts + _named(ACCEPTED_CLAIMS, turtle) + imports), figures, base)


def _named(name: str, turtle: str) -> Texts:
    return [(name, (HEAD + turtle).encode())] if turtle else []


def _parts(builtin: Snapshot, decided: Decided) -> Texts:
    """The documents that something was accepted from, and the accepted parts."""
    turtle = "".join(source_turtle(document) for _, document in sorted(decided.documents.items()))
    for row in decided.proposals:
        document = decided.documents[row.document_id]
        proposal = proposal_of(builtin.catalog, row, document, decided.decisions[row.id])
        with suppress(BadField):  # such a part is left out, and its proposal's notice says why
            turtle += part_turtle(builtin.catalog, proposal, document)
    return _named(ACCEPTED_PARTS, turtle)


def _claims(builtin: Snapshot, decided: Decided) -> list[tuple[Claim, str]]:
    """The accepted claims as they were read, each with its source."""
    errata, claims = Errata(builtin), []
    for row in decided.claims:
        document = decided.documents[row.document_id]
        held = CachedDocument(document, [], [], [], None)
        claims.append((stored_claim(builtin, errata, held, row), source_of(document)))
    for target, decision in sorted(decided.decisions.items()):
        node = builtin.triples.get(PREFIXES["claim"] + target)
        if node and decision.status == "accepted":
            claims.append((graph_claim(builtin, errata, node), f"<{node.nodes('source')[0].iri}>"))
    return claims
