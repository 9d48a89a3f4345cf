"""What an import would add, in sentences, for the user to hold against the file."""

from collections import defaultdict

from fabrickb.ingest.imports.draft import FKB, Draft
from fabrickb.kb.base.wording import listing
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.sentences import host_sentence, part_sentence


def preview(draft: Draft, catalog: Catalog) -> list[str]:
    """`catalog` holds the import. A host's listings come in one sentence."""
    sentences = []
    for node in (*draft.records["Part"], *draft.records["Variant"], *draft.records["Host"]):
        id = str(node).rpartition(":")[2]
        if id in catalog.parts:
            sentences.append(part_sentence(catalog.parts[id], catalog.concepts))
        elif id in catalog.hosts:
            sentences.append(host_sentence(catalog.hosts[id], catalog.concepts))
    written = set(map(str, draft.records["Correction"]))
    for corrections in catalog.corrections.values():
        sentences += [str(correction) for correction in corrections if correction.iri in written]
    listed = defaultdict(list)
    for node in draft.records["Qualification"]:
        part = draft.text(node, "partName")
        if minimums := sorted(map(str, draft.values(node, FKB.minFirmware))):
            part += f" from {listing(minimums, 'or')}"
        if draft.text(node, "condition"):
            part += " (with a condition)"
        listed[draft.text(node, "hostName")].append(part)
    for host, parts in listed.items():
        sentences.append(f"Listed for {host}: {listing(parts, most=100)}.")
    return sentences
